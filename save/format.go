package save

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
)

// Format says how values of one type are kept in one section, as JSON.
type Format[T any] struct {
	Name    string
	Version uint32
	// Migrate reads data that an older version wrote. Without it such data is an error.
	Migrate func(from uint32, data []byte) (T, error)
	// Decoded, if set, may change each value that Decode has read.
	Decoded func(*T)
}

// Encode makes the section for a value. A panic in the type's own encoder becomes an error.
func (f Format[T]) Encode(value T) (section Section, err error) { return f.encode(&value) }

// encode saves a copy of the value, which can be large.
func (f Format[T]) encode(value *T) (section Section, err error) {
	defer f.explain(&err)
	data, err := json.Marshal(value)
	if err != nil {
		return Section{}, err
	}
	return Section{Name: f.Name, Version: f.Version, Data: data}, nil
}

// Decode reads the value from a record, and says whether the record has the section.
func (f Format[T]) Decode(record Record) (value T, found bool, err error) {
	defer f.explain(&err)
	section, found := record.Section(f.Name)
	switch {
	case !found:
	case section.Version == f.Version:
		err = json.Unmarshal(section.Data, &value)
	case section.Version > f.Version:
		err = fmt.Errorf("%w: it has version %d, and this build reads %d", ErrNewerFormat, section.Version, f.Version)
	case f.Migrate == nil:
		err = fmt.Errorf("no migration from version %d to %d", section.Version, f.Version)
	default:
		value, err = f.Migrate(section.Version, section.Data)
	}
	if found && err == nil && f.Decoded != nil {
		f.Decoded(&value)
	}
	return value, found, err
}

// explain is deferred: it turns a panic into an error, and names the section.
func (f Format[T]) explain(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
	}
	if *err != nil {
		*err = fmt.Errorf("section %q: %w", f.Name, *err)
	}
}
