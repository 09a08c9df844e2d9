package save

import (
	"context"
	"time"
)

// Key names a record, such as "character/3f9c…".
type Key string

// Version names one state of a record. The empty version means that it does not exist.
type Version string

// BootID names one run of one node. The empty id means nobody.
type BootID string

// Section is one named part of a record, with the version of its own format.
type Section struct {
	Name    string
	Version uint32
	Data    []byte
}

// Record is one stored thing and the parcels that wait for it.
type Record struct {
	Key      Key
	Version  Version
	Holder   BootID
	Sections []Section // sorted by name
	Parcels  []Parcel  // oldest first
}

// Amount is a count of one item or currency.
type Amount struct {
	Of    string
	Count int64
}

// Parcel carries value from one record to another, exactly once.
type Parcel struct {
	ID       string
	From, To Key
	Kind     string   // picks the handler
	Value    []Amount // what an audit counts
	Body     []byte
	Deadline int64 // of an offer, in Unix milliseconds; 0 for none
}

// Tally is how much of one item or currency was made and destroyed.
type Tally struct {
	Of              string
	Made, Destroyed int64
}

// Name is a realm-wide unique name and the record that it means.
type Name struct {
	Name string
	Key  Key
}

// NewRecord is a record that a commit creates, at rest.
type NewRecord struct {
	Key      Key
	Sections []Section
}

// Commit is the store's one write. All of it happens or none.
type Commit struct {
	Key       Key
	Expect    Version // empty creates the record
	Version   Version
	Holder    BootID
	Sections  []Section // those that changed
	Consume   []string  // ids of parcels that must still be waiting
	Send      []Parcel
	Tallies   []Tally
	Create    []NewRecord
	Names     []Name // must be free
	FreeNames []Name // each is freed if it still means that record
}

// Outcome is how a commit ended.
type Outcome uint8

// The outcomes of a commit.
const (
	Committed Outcome = iota
	Refused           // the version differs, or a consumed parcel is gone
	NameTaken         // nothing was written, and custody is kept
)

// Result is the reply to a commit.
type Result struct {
	Outcome     Outcome
	ParcelsWait bool
}

// Store keeps records. An error means that the outcome is unknown, and every
// call is safe to repeat.
type Store interface {
	// Read returns a record for each key; one that does not exist has no version.
	Read(ctx context.Context, keys []Key) ([]Record, error)
	// Lookup returns the record that each name means, or the empty key.
	Lookup(ctx context.Context, names []string) ([]Key, error)
	// Commit applies each commit on its own, in order.
	Commit(ctx context.Context, commits []Commit) ([]Result, error)
	// Lease says that a node is alive for the next ttl. A ttl of 0 gives the lease up.
	Lease(ctx context.Context, node BootID, ttl time.Duration) error
	// Alive says whether a node has a lease.
	Alive(ctx context.Context, node BootID) (bool, error)
	Close() error
}
