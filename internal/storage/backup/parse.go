package backup

import (
	"encoding/json"

	"github.com/tickhold/tickhold/internal/exactjson"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/save"
)

// parseLine takes a short cut for records and sections that are spelled as an export spells them.
// They are nearly all of a file, and decoding them as any JSON would be most of an import's work.
func parseLine(text []byte) (line, error) {
	if section, ok := parseSection(text); ok {
		return line{Entry: Entry{Section: section}}, nil
	}
	if record, ok := parseRecord(text); ok {
		return line{Entry: Entry{Record: record}}, nil
	}
	var l line
	err := json.Unmarshal(text, &l)
	return l, err
}

func parseSection(text []byte) (*Section, bool) {
	r := exactjson.Read(text)
	key, name, version := r.String(`{"section":{"key":`), r.String(`,"name":`), r.Int(`,"version":`)
	section := &Section{Key: save.Key(key), Name: name, Version: uint32(version), Data: r.Bytes(`,"data":`)}
	return section, r.EndsWith("}}") && int64(section.Version) == version
}

func parseRecord(text []byte) (*Record, bool) {
	const holder = `,"holder":`
	r := exactjson.Read(text)
	record := &Record{Key: save.Key(r.String(`{"record":{"key":`)), Version: storage.Version(r.String(`,"version":`))}
	if r.Has(holder) {
		record.Holder = save.BootID(r.String(holder))
	}
	record.First = storage.Version(r.String(`,"first":`))
	return record, r.EndsWith("}}")
}
