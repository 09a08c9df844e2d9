package client

import (
	"bytes"
	"sync/atomic"

	"github.com/tickhold/tickhold/gateway/wire"
)

type knownSchema struct {
	body   []byte
	schema wire.Schema
}

// latestSchema spares a process with many clients of one realm from decoding and keeping
// a schema for each, which would be most of what a login costs it.
var latestSchema atomic.Pointer[knownSchema]

func decodeSchema(body []byte) (wire.Schema, error) {
	if known := latestSchema.Load(); known != nil && bytes.Equal(known.body, body) {
		return known.schema, nil
	}
	schema, err := decode[wire.Schema](body)
	if err == nil {
		latestSchema.Store(&knownSchema{bytes.Clone(body), schema})
	}
	return schema, err
}
