package storage

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickhold/tickhold/internal/itemdata"
)

// Limits on what is stored.
const (
	MaxNameBytes    = 1024     // of a key, name, id, kind, item or channel
	MaxSectionBytes = 16 << 20 // of a section, a parcel's body or a post
)

// A page of one record's parcels ends with the one that reaches either limit.
const (
	PageParcels = 1024
	PageBytes   = 1 << 20
)

// A batch of commits ends with the one that reaches either limit. They are large, because bbolt pays two syncs a batch.
const (
	BatchSize  = 1024
	BatchBytes = 8 << 20
)

// LeaseTTL is the longest that a node counts as alive after it last said so.
const LeaseTTL = 6 * time.Second

// CheckCommit says why no store could keep a commit, with [ErrInvalid], or returns nil.
func CheckCommit(c *Commit) error {
	var k checker
	k.name("key", string(c.Key))
	k.name("version", string(c.Version))
	k.sections(c.Sections)
	if c.Erase && c.Expect == "" {
		k.err = errors.New("it is erased by the commit that creates it")
	}
	k.unique("consumed parcel", len(c.Consume), func(i int) string { return c.Consume[i] })
	k.unique("parcel id", len(c.Send), func(i int) string { return c.Send[i].ID })
	for i := range c.Send {
		k.parcel(&c.Send[i])
	}
	for _, tally := range c.Tallies {
		k.name("tallied item", tally.Of)
	}
	k.unique("key", len(c.Create), func(i int) string { return string(c.Create[i].Key) })
	for _, record := range c.Create {
		if record.Key == c.Key {
			k.twice("key", string(c.Key))
		}
		k.sections(record.Sections)
	}
	k.unique("name", len(c.Names), func(i int) string { return c.Names[i].Name })
	for _, name := range c.Names {
		k.name("named key", string(name.Key))
	}
	for _, name := range c.FreeNames {
		k.name("freed name", name.Name)
	}
	if k.err != nil {
		return fmt.Errorf("%w: record %.64q: %w", ErrInvalid, c.Key, k.err)
	}
	return nil
}

// CheckPosts says why a store would not publish the posts, with [ErrInvalid], or returns nil.
func CheckPosts(posts []Post) error {
	var k checker
	for _, post := range posts {
		k.name("channel", post.Channel)
		k.size(post.Channel, post.Data)
	}
	return k.invalid()
}

// CheckHold says why a store would not give a node the leases, with [ErrInvalid], or returns nil.
func CheckHold(names []string, node BootID) error {
	var k checker
	k.name("node", string(node))
	for _, name := range names {
		k.name("lease name", name)
	}
	return k.invalid()
}

// checker keeps one of the faults that it is shown.
type checker struct{ err error }

func (k *checker) invalid() error {
	if k.err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrInvalid, k.err)
}

func (k *checker) name(what, name string) {
	switch {
	case name == "":
		k.err = fmt.Errorf("a %s is empty", what)
	case len(name) > MaxNameBytes:
		k.err = fmt.Errorf("%s %.64q is longer than %d bytes", what, name, MaxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsRune(name, 0):
		k.err = fmt.Errorf("%s %.64q has a NUL or is not UTF-8", what, name)
	}
}

func (k *checker) unique(what string, count int, nameAt func(int) string) {
	seen := map[string]bool{} // on the stack, while there are few
	for i := range count {
		name := nameAt(i)
		k.name(what, name)
		if seen[name] {
			k.twice(what, name)
		}
		seen[name] = true
	}
}

func (k *checker) twice(what, name string) { k.err = fmt.Errorf("%s %.64q appears twice", what, name) }

func (k *checker) size(name string, data []byte) {
	if len(data) > MaxSectionBytes {
		k.err = fmt.Errorf("%.64q has %d bytes, and the limit is %d", name, len(data), MaxSectionBytes)
	}
}

func (k *checker) sections(sections []Section) {
	for _, section := range sections {
		k.name("section name", section.Name)
		k.size(section.Name, section.Data)
	}
}

func (k *checker) parcel(p *Parcel) {
	k.name("parcel addressee", string(p.To))
	if p.Kind != "" {
		k.name("parcel kind", p.Kind)
	}
	k.size(p.ID, p.Body)
	for _, amount := range p.Value {
		k.name("parcel item", amount.Of)
		if len(amount.Data) > itemdata.MaxBytes || !utf8.ValidString(amount.Data) {
			k.err = fmt.Errorf("the data of %.64q is longer than %d bytes or is not UTF-8", amount.Of, itemdata.MaxBytes)
		}
		if amount.Count < 0 {
			k.err = errors.New("a parcel carries a negative amount")
		}
	}
}

// CommitSize is about how many bytes a commit sends.
func CommitSize(c *Commit) (bytes int) {
	for _, section := range c.Sections {
		bytes += len(section.Data) + 64
	}
	for i := range c.Send {
		bytes += len(c.Send[i].Body) + 128
		for _, amount := range c.Send[i].Value {
			bytes += len(amount.Data)
		}
	}
	for _, record := range c.Create {
		for _, section := range record.Sections {
			bytes += len(section.Data)
		}
	}
	return bytes
}
