// Package disksort sorts more values than should be held in memory, by way of a temporary file.
package disksort

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"slices"
)

// Sorter takes values that gob can encode. It makes no file while they fit in Memory.
type Sorter[T any] struct {
	Compare func(a, b T) int
	Memory  int    // in bytes, as given to Add
	Dir     string // of the file; the default is the system's temporary folder

	held  []T
	bytes int
	file  *os.File
	ends  []int64 // of the sorted runs in the file
}

// Add takes a value of about size bytes.
func (s *Sorter[T]) Add(value T, size int) error {
	s.held, s.bytes = append(s.held, value), s.bytes+size
	if s.bytes < s.Memory {
		return nil
	}
	return s.writeRun()
}

func (s *Sorter[T]) writeRun() (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp(s.Dir, "tickhold-sort-*")
		if err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a kill leaves nothing; Windows refuses until Close
	}
	slices.SortFunc(s.held, s.Compare)
	out := bufio.NewWriter(s.file)
	encoder := gob.NewEncoder(out)
	for i := range s.held {
		if err := encoder.Encode(&s.held[i]); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	clear(s.held)
	s.held, s.bytes, s.ends = s.held[:0], 0, append(s.ends, end)
	return err
}

// run is a sorted part of the file, and its next value.
type run[T any] struct {
	rest *gob.Decoder
	next T
}

// Each visits the values in order. Call it once, after the last Add.
func (s *Sorter[T]) Each(visit func(T) error) error {
	if s.file != nil {
		return s.merge(visit)
	}
	slices.SortFunc(s.held, s.Compare)
	for _, value := range s.held {
		if err := visit(value); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter[T]) merge(visit func(T) error) error {
	var runs []*run[T] // by their next value
	advance := func(rest *gob.Decoder) error {
		r := &run[T]{rest: rest}
		err := rest.Decode(&r.next)
		if errors.Is(err, io.EOF) {
			return nil
		}
		i, _ := slices.BinarySearchFunc(runs, r, func(a, b *run[T]) int { return s.Compare(a.next, b.next) })
		runs = slices.Insert(runs, i, r)
		return err
	}
	err := s.writeRun()
	s.held = nil
	for i, start := 0, int64(0); i < len(s.ends) && err == nil; i++ {
		err = advance(gob.NewDecoder(io.NewSectionReader(s.file, start, s.ends[i]-start)))
		start = s.ends[i]
	}
	for len(runs) > 0 && err == nil {
		first := runs[0]
		runs = slices.Delete(runs, 0, 1)
		err = visit(first.next)
		if err == nil {
			err = advance(first.rest)
		}
	}
	return err
}

// Close removes the file, if there is one.
func (s *Sorter[T]) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing more is wanted of it
		_ = os.Remove(s.file.Name())
	}
}
