// Package snapshots writes the frames that keep a client's view up to date. wire.View reads them.
package snapshots

import (
	"encoding/binary"

	"github.com/tickhold/tickhold/internal/packed"
)

// Opcode is that of a snapshot's frame.
const Opcode = 0x0033

// MaxFrame is the longest body that a client must accept.
const MaxFrame = 4 << 20

// The first byte of a snapshot says which blocks follow.
const (
	HasFresh = 1 << iota
	HasLeaves
	HasEnters
	HasOwn
)

// The first byte of an update.
const (
	Reach     = 7 // of a one-byte change of step, each way
	Side      = 2*Reach + 1
	FirstSkip = Side * Side // codes up to longSkip pass over 1, 2, … entities
	LongSkip  = 0xF0
	longForm  = 0xF0 // plus at least one of:

	HasStep   = 1
	HasHeight = 2
	HasFacing = 4
	HasParts  = 8
)

// Pose is an entity's place as all its viewers know it. Step is its latest
// move: walkers repeat theirs, so the next one is sent as the difference.
type Pose struct {
	X, Y, Z      int32
	StepX, StepY int32
	Facing       uint8 // in 256ths of a turn, from +x towards +y
}

// Parts is a list of encoded components and events under construction.
type Parts struct {
	count int
	data  []byte
}

// Reset empties the list and keeps its memory.
func (p *Parts) Reset() { p.count, p.data = 0, p.data[:0] }

// Len returns the number of parts.
func (p *Parts) Len() int { return p.count }

// Add adds a component's new value, or an event, by its index in the schema.
func (p *Parts) Add(index int, value []byte) {
	p.header(index, len(value)+1)
	p.data = append(p.data, value...)
}

// Remove adds the removal of a component.
func (p *Parts) Remove(index int) { p.header(index, 0) }

func (p *Parts) header(index, size int) {
	p.count++
	p.data = binary.AppendUvarint(binary.AppendUvarint(p.data, uint64(index)), uint64(size))
}

// AppendTo appends the list as it travels.
func (p *Parts) AppendTo(dst []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(p.count)), p.data...)
}

// AppendEnter appends the record that creates an entity in a view.
func AppendEnter(dst []byte, id uint32, pose *Pose, parts *Parts) []byte {
	return parts.AppendTo(AppendPose(dst, id, pose))
}

// AppendPose appends the start of such a record, which a list of parts must follow.
func AppendPose(dst []byte, id uint32, pose *Pose) []byte {
	dst = binary.AppendUvarint(dst, uint64(id))
	for _, value := range [...]int32{pose.X, pose.Y, pose.Z, pose.StepX, pose.StepY} {
		dst = binary.AppendVarint(dst, int64(value))
	}
	return append(dst, pose.Facing)
}

// AppendUpdate moves the pose and appends the record that does the same in a
// view. It appends nothing when nothing has changed.
func (p *Pose) AppendUpdate(dst []byte, x, y, z int32, facing uint8, parts *Parts) []byte {
	stepX, stepY := x-p.X, y-p.Y
	var has byte
	if stepX != 0 || stepY != 0 {
		has = HasStep
	}
	if z != p.Z {
		has |= HasHeight
	}
	if facing != p.Facing {
		has |= HasFacing
	}
	if parts.count > 0 {
		has |= HasParts
	}
	if has == 0 {
		return dst
	}
	if column, row := uint32(stepX-p.StepX+Reach), uint32(stepY-p.StepY+Reach); has == HasStep && column < Side && row < Side {
		*p = Pose{x, y, z, stepX, stepY, facing}
		return append(dst, byte(row*Side+column))
	}
	dst = append(dst, longForm|has)
	if has&HasStep != 0 {
		dst = binary.AppendVarint(binary.AppendVarint(dst, int64(stepX)), int64(stepY))
		p.StepX, p.StepY = stepX, stepY
	}
	if has&HasHeight != 0 {
		dst = binary.AppendVarint(dst, int64(z-p.Z))
	}
	if has&HasFacing != 0 {
		dst = append(dst, facing)
	}
	if has&HasParts != 0 {
		dst = parts.AppendTo(dst)
	}
	p.X, p.Y, p.Z, p.Facing = x, y, z, facing
	return dst
}

// AppendSkip appends the record that passes over count unchanged entities.
func AppendSkip(dst []byte, count int) []byte {
	if count <= MaxShortSkip {
		return append(dst, ShortSkip(count))
	}
	return binary.AppendUvarint(append(dst, LongSkip), uint64(count))
}

// MaxShortSkip is the most entities that a skip record of one byte passes over.
const MaxShortSkip = LongSkip - FirstSkip

// ShortSkip returns the record that passes over 1 to [MaxShortSkip] entities.
func ShortSkip(count int) byte { return byte(FirstSkip + count - 1) }

// Writer assembles one viewer's snapshot, and is reused for the next.
type Writer struct {
	// Updates holds update and skip records for the entities that stay, in the view's order.
	Updates []byte
	// Own holds the parts of the viewer's entity that it alone may see.
	Own Parts

	leaves, enters, head   []byte
	leaveCount, enterCount int
	afterLeave             int
}

// Reset starts a new snapshot.
func (w *Writer) Reset() {
	w.Updates, w.leaves, w.enters = w.Updates[:0], w.leaves[:0], w.enters[:0]
	w.leaveCount, w.enterCount, w.afterLeave = 0, 0, 0
	w.Own.Reset()
}

// Leave removes the entity at an index of the view as it was. Indexes must rise.
func (w *Writer) Leave(index int) {
	w.leaves = binary.AppendUvarint(w.leaves, uint64(index-w.afterLeave))
	w.leaveCount++
	w.afterLeave = index + 1
}

// Enter adds a record from [AppendEnter]. The entity goes at the end of the view.
func (w *Writer) Enter(record []byte) {
	w.enters = append(w.enters, record...)
	w.enterCount++
}

// EnterBytes returns the size of the enter records so far.
func (w *Writer) EnterBytes() int { return len(w.enters) }

// Empty says whether the snapshot would change nothing.
func (w *Writer) Empty() bool {
	return len(w.Updates)+w.leaveCount+w.enterCount+w.Own.count == 0
}

// Finish returns the frame in two pieces, which last until the next Reset. A
// fresh snapshot replaces the view, and its time is in Unix milliseconds; any
// other counts milliseconds from the one before.
func (w *Writer) Finish(fresh bool, millis int64) (head, tail []byte) {
	const room = binary.MaxVarintLen32 + 2 // for the frame's header, which is written last
	head = binary.AppendUvarint(append(w.head[:0], make([]byte, room+1)...), uint64(millis))
	if fresh {
		head[room] |= HasFresh
	}
	if w.leaveCount > 0 {
		head[room] |= HasLeaves
		head = append(binary.AppendUvarint(head, uint64(w.leaveCount)), w.leaves...)
	}
	if w.enterCount > 0 {
		head[room] |= HasEnters
		head = append(binary.AppendUvarint(head, uint64(w.enterCount)), w.enters...)
	}
	if w.Own.count > 0 {
		head[room] |= HasOwn
		head = w.Own.AppendTo(head)
	}
	w.head = head
	var scratch [room]byte
	header := packed.AppendHeader(scratch[:0], Opcode, len(head)-room+len(w.Updates))
	head = head[room-len(header):]
	copy(head, header)
	return head, w.Updates
}
