package datagram

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/packed"
)

// A piece is what a link's connection carries. It is framed as a message is, with its kind for an opcode.
const (
	pieceStream = 1 + iota // an offset, and bytes of the stream
	pieceAside             // whole frames that are outside the stream
	pieceProbe
	pieceProbeAnswer

	maxPiece       = 64 << 10
	maxPieceStream = 32 << 10
)

// pieces is a link's state for its connection.
type pieces struct {
	partial       []byte // the start of a piece whose end has not arrived
	carriedIn     uint64 // where the last piece of the peer's stream ended
	aside         []byte // whole pieces that wait for the flush
	probe, answer bool   // are due
}

// cutFrames hands each whole frame or piece to take, with its bytes, until that fails.
func (p *pieces) cutFrames(data []byte, limit int, take func(frame wire.Frame, raw []byte) error) error {
	buffered := len(p.partial) > 0
	if buffered {
		p.partial = append(p.partial, data...)
		data = p.partial
	}
	for {
		frame, size, err := wire.CutFrame(data, limit)
		if err == nil && size > 0 {
			err = take(frame, data[:size])
		}
		if err != nil {
			p.partial = nil
			return err
		}
		if size == 0 {
			break
		}
		data = data[size:]
	}
	if !buffered || len(data) != len(p.partial) {
		p.partial = append([]byte(nil), data...)
	}
	return nil
}

// takePiece deals with all kinds but pieceAside, which only a client is sent.
func (l *link) takePiece(piece wire.Frame, now Time) error {
	switch piece.Op {
	case pieceStream:
		offset, size := binary.Uvarint(piece.Body)
		if size <= 0 || size == len(piece.Body) || offset < l.carriedIn || offset > l.in.received {
			return errors.New("a piece is empty, or out of its place in the stream")
		}
		s := span{offset, piece.Body[size:]}
		l.carriedIn = s.end()
		if l.up {
			l.ackAt = min(l.ackAt, now+promptAck)
		}
		l.in.add(s, l.host)
	case pieceProbe:
		l.answer = true
	case pieceProbeAnswer:
	default:
		return fmt.Errorf("a piece is of the unknown kind %d", piece.Op)
	}
	return nil
}

// carry appends the pieces that bring the connection up to an offset.
func (l *link) carry(dst []byte, to uint64) []byte {
	out := &l.out
	if to <= out.carried {
		return dst
	}
	for part := range slices.Chunk(out.between(out.carried, to), maxPieceStream) {
		var room [binary.MaxVarintLen64]byte
		offset := binary.AppendUvarint(room[:0], out.carried)
		dst = binary.AppendUvarint(dst, uint64(len(offset)+len(part)))
		dst = binary.LittleEndian.AppendUint16(dst, pieceStream)
		dst = append(append(dst, offset...), part...)
		out.carried += uint64(len(part))
	}
	return dst
}

func (p *pieces) hasOtherPieces() bool { return p.probe || p.answer || len(p.aside) > 0 }

func (p *pieces) appendOtherPieces(dst []byte) []byte {
	if !p.hasOtherPieces() {
		return dst
	}
	if p.probe {
		dst = packed.AppendFrame(dst, pieceProbe, nil)
	}
	if p.answer {
		dst = packed.AppendFrame(dst, pieceProbeAnswer, nil)
	}
	dst = append(dst, p.aside...)
	p.probe, p.answer, p.aside = false, false, nil
	return dst
}
