// Package datagram gives a connection's two streams a second carrier, sealed UDP datagrams. Every byte has an
// offset, and the receiver takes it from whichever carrier brings it first. docs/datagrams.md has the format.
//
// A [Server] and a [Client] are the two ends of a link. They have no socket and no clock. Call their methods on one
// goroutine at a time, and after each ask Next when to call Flush.
package datagram

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/inputapi"
	"github.com/tickhold/tickhold/gateway/regionapi"
	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/packed"
)

// Time counts from any start that the caller keeps to, and is not negative.
type Time = time.Duration

const (
	// Never is later than every deadline.
	Never Time = math.MaxInt64
	// MaxSize is that of a datagram. It crosses any network whole.
	MaxSize = 1200

	// An acknowledgement waits this long for a datagram to ride on, which at ten moves or snapshots a second it finds.
	lazyAck   = 120 * time.Millisecond
	promptAck = 10 * time.Millisecond

	// overdue is how long bytes may wait for their acknowledgement, even while earlier ones get theirs.
	overdue = 2 * time.Second

	// Datagrams that have been given up are tried again after a pause, which doubles unless they had worked for settled.
	firstRetry, longestRetry = time.Second, time.Minute
	settled                  = 30 * time.Second
)

// The first sealed byte of a datagram is its kind.
const (
	kindStream    = iota // an acknowledgement, an offset, and any bytes of the stream
	kindUrgent           // the same, to be acknowledged promptly
	kindKnock            // from the client: it wants a challenge. This and the rest have eight bytes
	kindChallenge        // from the server
	kindEcho             // from the client
)

// Address is a client's, in whatever form the server's transport likes.
type Address [48]byte

// Host is what owns one end of a link. It must not keep the bytes, nor call the link, except to write.
type Host interface {
	// Receive takes the next bytes of the peer's stream.
	Receive(stream []byte)
	// SendDatagram may lose it. A client ignores the address.
	SendDatagram(to *Address, datagram []byte)
}

// link is what the two ends have in common.
type link struct {
	host Host
	out  outgoing
	in   incoming

	id, number       uint32 // the number of the last datagram sent
	replays          replayWindow
	sealing, opening seal
	ackAt            Time
	up               bool // datagrams carry our stream
	reachable        bool // they may go to peer
	peer             Address

	pieces
	upSince, retryAt Time
	retryPause       time.Duration
	mark             uint64 // where our stream ended at markedAt
	markedAt         Time
}

// Up says whether datagrams carry what this end sends.
func (l *link) Up() bool { return l.up }

// Written returns the length of this end's stream.
func (l *link) Written() uint64 { return l.out.end() }

// Received returns how much of the peer's stream has been delivered.
func (l *link) Received() uint64 { return l.in.received }

// Backlog returns how many bytes that are not acknowledged count as unsent. A socket's send buffer hides a part too.
func (l *link) Backlog() int { return max(0, len(l.out.bytes)-reach) }

var (
	opMove, opInput        = wire.OpOf[wire.Move](), wire.OpOf[inputapi.MoveInput]()
	opRegion               = wire.OpOf[regionapi.RegionUpdate]()
	opAsset, opAnswerAhead = wire.OpOf[wire.Asset](), wire.OpOf[requestapi.AnswerHeader]()
)

// Write takes whole frames for the next flush. Assets go outside the stream, so that a download holds nothing up.
func (l *link) Write(frames []byte) {
	for len(frames) > 0 {
		frame, size, _ := wire.CutFrame(frames, len(frames)) // they are our own
		if frame.Op == opAnswerAhead {
			var more int
			frame, more, _ = wire.CutFrame(frames[size:], len(frames))
			size += more
		}
		if size == 0 {
			size = len(frames) // a test's broken frame
		}
		if op := frame.Op; op == opAsset && size <= maxPiece {
			l.aside = packed.AppendFrame(l.aside, pieceAside, frames[:size])
		} else {
			l.out.write(frames[:size], op != wire.OpSnapshot && op != opMove && op != opInput && op != opRegion)
		}
		frames = frames[size:]
	}
}

func (l *link) next() Time {
	if l.out.end() > l.out.flushed || l.hasOtherPieces() {
		return 0
	}
	return min(l.ackAt, l.out.next())
}

// flush sends the datagrams that are due, and appends the pieces. A last flush leaves nothing to datagrams.
func (l *link) flush(dst []byte, now Time, last bool) []byte {
	if l.out.acked >= l.mark {
		l.mark, l.markedAt = l.out.end(), now
	}
	if l.up && (last || l.out.hasStalled(now) || now >= l.markedAt+overdue || l.isWornOut()) {
		l.giveUp(now)
	}
	if l.up {
		chosen, carry := l.out.choose(now, l.replays.hasGap())
		for part := range slices.Chunk(chosen.bytes, maxPayload) {
			dst = l.sendSpan(dst, span{chosen.offset, part})
			chosen.offset += uint64(len(part))
		}
		dst = l.carry(dst, carry)
	} else {
		dst = l.carry(dst, l.out.end())
		l.out.acknowledge(l.out.end(), now)
	}
	if now >= l.ackAt {
		dst = l.sendSpan(dst, span{})
	}
	return l.appendOtherPieces(dst)
}

func (l *link) isWornOut() bool { return l.number == math.MaxUint32 }

func (l *link) takeUp(now Time) {
	if !l.up && now >= l.retryAt && !l.isWornOut() {
		l.up, l.upSince = true, now
	}
}

func (l *link) giveUp(now Time) {
	if now-l.upSince >= settled {
		l.retryPause = 0
	}
	l.retryPause = min(max(firstRetry, 2*l.retryPause), longestRetry)
	l.up, l.retryAt = false, now+l.retryPause
}

// sendSpan and sendWord seal in the room behind dst, which they return as it was.
func (l *link) sendSpan(dst []byte, s span) []byte {
	l.ackAt = Never
	if !l.reachable {
		return dst
	}
	kind := byte(kindStream)
	if l.out.wantsAck() {
		kind = kindUrgent
	}
	dst, datagram := l.begin(dst, kind)
	datagram = binary.AppendUvarint(datagram, l.in.received)
	datagram = binary.AppendUvarint(datagram, s.offset)
	l.send(&l.peer, append(datagram, s.bytes...))
	return dst
}

func (l *link) sendWord(dst []byte, to *Address, kind byte, word uint64) []byte {
	dst, datagram := l.begin(dst, kind)
	l.send(to, binary.LittleEndian.AppendUint64(datagram, word))
	return dst
}

func (l *link) begin(dst []byte, kind byte) (grown, datagram []byte) {
	dst = slices.Grow(dst, MaxSize)
	datagram = binary.LittleEndian.AppendUint32(dst[len(dst):], l.id)
	datagram = binary.LittleEndian.AppendUint32(datagram, l.number+1)
	return dst, append(datagram, kind)
}

// send never uses a number twice, which would give away both datagrams.
func (l *link) send(to *Address, datagram []byte) {
	if !l.isWornOut() {
		l.number++
		l.host.SendDatagram(to, l.sealing.close(datagram))
	}
}

// open overwrites a datagram, and takes what it has of the stream. It fails for one that is forged, cut or replayed.
func (l *link) open(datagram []byte, now Time) (kind byte, word uint64, ok bool) {
	if id, ok := LinkOf(datagram); !ok || id != l.id {
		return 0, 0, false
	}
	number := binary.LittleEndian.Uint32(datagram[4:])
	if !l.replays.isNew(number) {
		return 0, 0, false
	}
	body, ok := l.opening.open(datagram)
	if !ok {
		return 0, 0, false
	}
	l.replays.add(number)
	kind, body = body[0], body[1:]
	switch {
	case kind <= kindUrgent:
		return kind, 0, l.takeSpan(body, kind == kindUrgent, now)
	case len(body) == 8:
		return kind, binary.LittleEndian.Uint64(body), true
	}
	return 0, 0, false
}

func (l *link) takeSpan(body []byte, urgent bool, now Time) bool {
	acked, size := binary.Uvarint(body)
	if size <= 0 || acked > l.out.flushed {
		return false
	}
	offset, more := binary.Uvarint(body[size:])
	if more <= 0 || offset > math.MaxInt64 {
		return false
	}
	l.out.acknowledge(acked, now)
	s := span{offset, body[size+more:]}
	if len(s.bytes) == 0 {
		return true
	}
	delay := lazyAck
	if urgent || s.end() <= l.in.received {
		delay = promptAck
	}
	l.ackAt = min(l.ackAt, now+delay)
	l.in.add(s, l.host)
	return true
}
