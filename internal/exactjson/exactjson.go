// Package exactjson is a short cut for JSON of one known spelling, which is read by the million. It is several times quicker than
// encoding/json, and gives up at any space, escape or other surprise. The caller then decodes the text as usual.
package exactjson

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"unicode/utf8"
)

// Reader takes values off the front of a text, each after the exact characters that lead to it. Once one fails, nothing is left.
type Reader struct{ rest []byte }

// Read starts at the front of a text.
func Read(text []byte) Reader { return Reader{text} }

// Has says whether some characters come next.
func (r *Reader) Has(lead string) bool { return bytes.HasPrefix(r.rest, []byte(lead)) }

// EndsWith says whether all has gone well, and only these characters are left. Until then no value counts.
func (r *Reader) EndsWith(end string) bool { return string(r.rest) == end }

// String takes a string.
func (r *Reader) String(lead string) string {
	text := r.quoted(lead)
	for _, b := range text {
		r.require(b >= ' ' && b != '\\')
	}
	r.require(utf8.Valid(text))
	return string(text)
}

// Bytes takes a string in base64.
func (r *Reader) Bytes(lead string) []byte {
	text := r.quoted(lead)
	data, err := base64.StdEncoding.AppendDecode([]byte{}, text)
	// The decoder passes over line ends, which JSON forbids.
	r.require(err == nil && bytes.IndexByte(text, '\r') < 0 && bytes.IndexByte(text, '\n') < 0)
	return data
}

// Int takes a whole number.
func (r *Reader) Int(lead string) int64 {
	r.skip(lead)
	end := max(bytes.IndexAny(r.rest, ",}"), 0)
	digits := r.rest[:end]
	r.rest = r.rest[end:]
	number, err := strconv.ParseInt(string(digits), 10, 64)
	var usual [20]byte
	r.require(err == nil && bytes.Equal(digits, strconv.AppendInt(usual[:0], number, 10)))
	return number
}

func (r *Reader) quoted(lead string) (text []byte) {
	r.skip(lead)
	r.skip(`"`)
	text, r.rest, _ = bytes.Cut(r.rest, []byte(`"`))
	return text
}

func (r *Reader) skip(lead string) {
	r.require(r.Has(lead))
	r.rest = bytes.TrimPrefix(r.rest, []byte(lead))
}

func (r *Reader) require(holds bool) {
	if !holds {
		r.rest = nil
	}
}
