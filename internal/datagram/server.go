package datagram

import (
	"encoding/binary"
	"time"

	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/gateway/wire"
)

// challengePause bounds what a client can have sent to an address that is not its own.
const challengePause = 50 * time.Millisecond

// Server is the server's end of a link, from the client's [datagramapi.UseDatagrams] on.
type Server struct {
	link
	offer  *datagramapi.DatagramOffer // until it is sent
	random func() uint64

	challenged   Address
	challenge    uint64 // 0 once it has been echoed
	challengedAt Time
	challengeDue bool
}

// Open readies a Server, which its host may embed. It fills in the offer's keys. No client may be able to guess what random returns.
func (s *Server) Open(host Host, offer datagramapi.DatagramOffer, random func() uint64) {
	var keys []byte
	for len(keys) < 2*keysSize {
		keys = binary.LittleEndian.AppendUint64(keys, random())
	}
	offer.ClientKeys, offer.ServerKeys = keys[:keysSize], keys[keysSize:]
	*s = Server{
		link:  link{host: host, id: offer.Link, sealing: newSeal(offer.ServerKeys), opening: newSeal(offer.ClientKeys), ackAt: Never},
		offer: &offer, random: random, challengedAt: -challengePause,
	}
}

// Receive takes the connection's next bytes. It returns how many whole pieces they brought, and how many of those
// had nothing of the stream. After an error the connection is of no further use.
func (s *Server) Receive(data []byte, now Time) (whole, idle int, err error) {
	err = s.cutFrames(data, maxPiece, func(piece wire.Frame, _ []byte) error {
		whole++
		if piece.Op != pieceStream {
			idle++
		}
		return s.takePiece(piece, now)
	})
	return whole, idle, err
}

// ReceiveDatagram overwrites a datagram. One that it refuses has no effect.
func (s *Server) ReceiveDatagram(from *Address, datagram []byte, now Time) (accepted bool) {
	kind, word, ok := s.open(datagram, now)
	known := s.reachable && *from == s.peer
	switch {
	case !ok || kind > kindEcho || kind == kindChallenge:
		return false
	case kind == kindEcho:
		s.takeEcho(from, word, now)
	case kind == kindKnock || !known || !s.up && now >= s.retryAt:
		s.askForEcho(from, now)
	}
	return true
}

// askForEcho keeps an address's challenge, so that a slow echo still counts.
func (s *Server) askForEcho(from *Address, now Time) {
	if now < s.challengedAt+challengePause {
		return
	}
	if s.challenge == 0 || *from != s.challenged {
		s.challenged, s.challenge = *from, s.random()|1
	}
	s.challengedAt, s.challengeDue = now, true
}

func (s *Server) takeEcho(from *Address, echo uint64, now Time) {
	if s.challenge != 0 && echo == s.challenge && *from == s.challenged {
		s.peer, s.reachable = *from, true
		s.challenge, s.challengeDue = 0, false
		s.takeUp(now)
	}
}

// Probe has the next flush ask for a sign of life over the connection, which datagrams leave silent.
func (s *Server) Probe() { s.probe = true }

// Next returns when Flush next has work.
func (s *Server) Next() Time {
	if s.offer != nil || s.challengeDue {
		return 0
	}
	return s.next()
}

// Flush sends the datagrams that are due, and appends what the connection is to carry. If last is set, that is all that the peer lacks.
func (s *Server) Flush(dst []byte, now Time, last bool) []byte {
	if s.offer != nil {
		dst, _ = wire.Append(dst, *s.offer) // it always encodes
		s.offer = nil
	}
	if s.challengeDue {
		s.challengeDue = false
		dst = s.sendWord(dst, &s.challenged, kindChallenge, s.challenge)
	}
	return s.flush(dst, now, last)
}
