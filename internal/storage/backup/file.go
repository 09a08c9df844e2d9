package backup

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"regexp"
	"strconv"

	"github.com/tickhold/tickhold/save"
)

// Format is the version of the file that this build writes.
const Format = 2

// maxLine has room for the largest section or parcel, in base64.
const maxLine = 4 * save.MaxSectionBytes

var (
	header  = regexp.MustCompile(`^\x{FEFF}?\s*\{"tickhold_export":(\d{1,9})[,}]`)
	bom     = []byte("\uFEFF")
	newline = []byte("\n")
)

// trailer ends a file. It covers every line before it.
type trailer struct {
	Lines  int64  `json:"lines"`
	SHA256 string `json:"sha256"`
}

type line struct {
	Entry
	End *trailer `json:"end,omitempty"`
	// Lacks is beside the trailer, where a reader that does not know it passes over it.
	Lacks *Damage `json:"damage,omitempty"`
}

type digest struct {
	hash  hash.Hash
	lines int64
}

func (d *digest) add(text []byte) {
	d.hash.Write(text)
	d.hash.Write(newline)
	d.lines++
}

func (d *digest) trailer() trailer { return trailer{d.lines, hex.EncodeToString(d.hash.Sum(nil))} }

// write writes a file of the entries that fill gives. After an error the file has no trailer.
func write(to io.Writer, fill func(add func(Entry) error) error) (Summary, error) {
	var in inspector
	out, sum := bufio.NewWriterSize(to, 1<<16), digest{hash: sha256.New()}
	put := func(value any) error {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		if len(text) >= maxLine {
			return fmt.Errorf("the entry %.80s… has %d bytes, and the limit is %d", text, len(text), maxLine)
		}
		sum.add(text)
		_, err = out.Write(append(text, '\n'))
		return err
	}
	err := put(map[string]int{"tickhold_export": Format})
	if err == nil {
		err = fill(func(e Entry) error {
			if !in.sift(&e) {
				return nil
			}
			return put(e)
		})
	}
	if err == nil {
		err = put(line{End: new(sum.trailer()), Lacks: in.Damage})
	}
	if err == nil {
		err = out.Flush()
	}
	return in.Summary, err
}

// Sniff says why a file does not begin as an export that this build reads, or returns nil.
func Sniff(from *bufio.Reader) error {
	start, err := from.Peek(64)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	match := header.FindSubmatch(start)
	switch {
	case len(start) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(start, []byte("\x1f\x8b")), bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")):
		return errors.New("it is compressed; unpack it first")
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		return errors.New("it is UTF-16, and an export is UTF-8")
	case match == nil || match[1][0] == '0':
		return errors.New(`it is not a Tickhold export, which begins with {"tickhold_export":2}`)
	}
	if format, _ := strconv.Atoi(string(match[1])); format > Format {
		return fmt.Errorf("%w: it has format %d, and this build reads %d", save.ErrNewerFormat, format, Format)
	}
	return nil
}

// read shows visit each entry with the size of its line. Only a nil error says that they were all of the file, undamaged.
func read(from io.Reader, visit func(e Entry, size int) error) (Summary, error) {
	buffered := bufio.NewReader(from)
	if err := Sniff(buffered); err != nil {
		return Summary{}, err
	}
	var in inspector
	lines, sum, number, ended := bufio.NewScanner(buffered), digest{hash: sha256.New()}, 0, false
	lines.Buffer(make([]byte, 1<<16), maxLine+2)
	for lines.Scan() {
		number++
		// What a text transfer or an editor adds is no damage.
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), bom))
		if len(text) == 0 {
			continue
		}
		if sum.lines == 0 {
			sum.add(text)
			continue
		}
		l, err := parseLine(text)
		switch {
		case ended:
			err = errors.New("it follows the trailer")
		case err != nil:
		case l.End == nil:
			err = in.admit(&l.Entry)
		case *l.End != sum.trailer():
			err = fmt.Errorf("the %d lines before it are not the %d that its checksum was made of", sum.lines, l.End.Lines)
		default:
			ended, in.Damage = true, l.Lacks
			continue
		}
		if err != nil {
			// A failed read also leaves half a line, and is then the cause.
			return Summary{}, cmp.Or(lines.Err(), fmt.Errorf("it is damaged or cut short: line %d: %w", number, err))
		}
		sum.add(text)
		if err := visit(l.Entry, len(text)); err != nil {
			return Summary{}, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Summary{}, fmt.Errorf("it is damaged: line %d is longer than %d bytes", number+1, maxLine)
	case err != nil:
		return Summary{}, err
	case !ended:
		return Summary{}, fmt.Errorf("it is cut short: it ends after line %d, with no trailer", number)
	}
	return in.Summary, nil
}
