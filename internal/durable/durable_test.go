package durable_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickhold/tickhold/internal/durable"
)

func TestAFileIsWholeOrAsItWasAndNothingIsLeftBesideIt(t *testing.T) {
	dir, errCut := t.TempDir(), errors.New("cut short")
	path := filepath.Join(dir, "file")
	for _, step := range []struct {
		write         func(string, func(io.Writer) error) error
		text, holds   string
		fails, wanted error
	}{
		{write: durable.Create, text: "first", holds: "first"},
		{write: durable.Create, text: "second", holds: "first", wanted: os.ErrExist},
		{write: durable.Write, text: "third", holds: "first", fails: errCut, wanted: errCut},
		{write: durable.Write, text: "fourth", holds: "fourth"},
	} {
		err := step.write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, step.text)
			return errors.Join(err, step.fails)
		})
		data, _ := os.ReadFile(path)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, step.wanted) || string(data) != step.holds || len(files) != 1 {
			t.Fatalf("writing %q gave %v, and left %q in %v", step.text, err, data, files)
		}
	}
}
