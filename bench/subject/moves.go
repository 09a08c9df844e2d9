//go:build linux

package main

import (
	"reflect"
	"unsafe"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/packed"
)

var (
	moveLayout, _ = packed.LayoutOf(reflect.TypeFor[wire.Move]()) // a Move always has one
	opMove        = uint16(wire.OpOf[wire.Move]())
)

// moveEncoder does what wire.Append does, with no allocation.
type moveEncoder struct {
	move        wire.Move
	body, frame []byte
}

// encode returns a frame that is good until the next call.
func (e *moveEncoder) encode(move wire.Move) []byte {
	e.move = move
	e.body = moveLayout.Append(e.body[:0], unsafe.Pointer(&e.move))
	e.frame = packed.AppendFrame(e.frame[:0], opMove, e.body)
	return e.frame
}
