package replication

import (
	"encoding/binary"
	"slices"

	"github.com/tickhold/tickhold/internal/snapshots"
)

// brief is all that a viewer usually needs of an entity at one round: an update of up to seven
// bytes, under a byte that holds 1 + its length. Zero means that the viewer must take a closer look.
type brief uint64

const (
	briefBytes       = 7
	irregular  brief = 0
)

func briefOf(record []byte) brief {
	b := brief(len(record)+1) << (8 * briefBytes)
	for i, value := range record {
		b |= brief(value) << (8 * i & 63)
	}
	return b
}

// size is that of the update, or -1 for an irregular brief.
func (b brief) size() int { return int(b>>(8*briefBytes)) - 1 }

// code is a brief in one byte, so that those of a whole map stay in the nearest cache. A walker's update fits.
type code uint8

const (
	irregularCode code = iota
	seeBrief           // the entity has not changed, or its update is longer
	firstStep          // plus the update
)

func codeOf(record []byte) code {
	if len(record) == 1 && record[0] < snapshots.FirstSkip {
		return firstStep + code(record[0])
	}
	return seeBrief
}

// copying is how far one viewer's updates have been written.
type copying struct {
	read, kept int // entries of the view
	end        int // bytes
	gap        int // unchanged entities since the last update
}

// copyUpdates writes the updates of those that stay in a view, and takes the others out of it.
func (r *replicator) copyUpdates(v *viewer) {
	var c copying
	out := r.writer.Updates
	for {
		// No entry takes more than a brief, with its skip.
		room := (len(v.sees)-c.read+1)*8 + binary.MaxVarintLen32
		out = slices.Grow(out[:c.end], room)[:c.end+room]
		c = copyBriefs(c, out, v.sees, r.briefs, r.codes)
		if c.read == len(v.sees) {
			break
		}
		id := v.sees[c.read]
		if r.briefs[id] != irregular {
			c.end, c.gap = len(snapshots.AppendSkip(out[:c.end], c.gap)), 0
			continue
		}
		record, stays := r.lookCloser(v, id)
		c.read++
		if !stays {
			r.writer.Leave(c.read - 1)
			r.unwatch(v, id)
			r.unsettled = r.refreshEvery // a full view has room again
			continue
		}
		v.sees[c.kept], c.kept = id, c.kept+1
		if len(record) == 0 {
			c.gap++
			continue
		}
		out = out[:c.end]
		if c.gap > 0 {
			out = snapshots.AppendSkip(out, c.gap)
		}
		out = append(out, record...)
		c.end, c.gap = len(out), 0
	}
	v.sees, r.writer.Updates = v.sees[:c.kept], out[:c.end]
}

// copyBriefs is the hot loop: once for each entity in each view. Whether an entity has changed, and by
// how many bytes, cannot be predicted, so it branches on neither. It stops at an irregular entry or a long skip.
func copyBriefs(c copying, out []byte, sees []uint32, briefs []brief, codes []code) copying {
	read, end, gap := c.read, c.end, c.gap
	if gap == 0 {
		read, end = copyChanged(out, sees, briefs, codes, read, end)
	}
	for ; read < len(sees); read++ {
		b := briefs[sees[read]]
		if b == irregular {
			break
		}
		size := b.size()
		changed := -size >> 63 // all ones, or none
		skip := gap & changed
		if skip > snapshots.MaxShortSkip {
			break
		}
		out[end] = snapshots.ShortSkip(skip)
		end -= -skip >> 63
		binary.LittleEndian.PutUint64(out[end:end+8], uint64(b))
		end, gap = end+size, (gap+1)&^changed
	}
	if c.kept != c.read {
		copy(sees[c.kept:], sees[c.read:read])
	}
	return copying{read, c.kept + read - c.read, end, gap}
}

// copyChanged does less work for each entry until the first that is unchanged, which in a walking crowd is a long way.
func copyChanged(out []byte, sees []uint32, briefs []brief, codes []code, read, end int) (readTo, endsAt int) {
	for ; ; read++ {
		steps := copySteps(out[end:], sees[read:], codes)
		read, end = read+steps, end+steps
		if read == len(sees) {
			return read, end
		}
		b := briefs[sees[read]]
		if b.size() <= 0 {
			return read, end
		}
		binary.LittleEndian.PutUint64(out[end:end+8], uint64(b))
		end += b.size()
	}
}

// copySteps copies updates for as long as they take one byte, and counts them.
func copySteps(out []byte, sees []uint32, codes []code) int {
	out = out[:len(sees)]
	for i, id := range sees {
		if codes[id] < firstStep {
			return i
		}
		out[i] = byte(codes[id] - firstStep)
	}
	return len(sees)
}

// lookCloser returns the update of an irregular entry, and whether it stays in the view.
func (r *replicator) lookCloser(v *viewer, id uint32) (record []byte, stays bool) {
	if r.gone(v, id) {
		return nil, false
	}
	s := &r.slots[id]
	if s.recheck && s.entity != v.entity {
		world := r.m.World
		if r.places[v.slot].Distance(r.places[id]) > world.ViewRadius+world.ViewMargin || r.m.Hidden(v.entity, s.entity) {
			return nil, false
		}
	}
	return r.updates[s.from:s.to], true
}
