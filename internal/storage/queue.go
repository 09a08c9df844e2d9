package storage

import (
	"log/slog"
	"time"

	"github.com/tickhold/tickhold/internal/owner"
)

// QueueOptions configures a save.Queue. Only Store is required.
type QueueOptions struct {
	Store Store
	Clock owner.Clock  // default: the system's
	Boot  BootID       // default: a random one
	Wake  func()       // called from any goroutine when Step has work; must not block
	Log   *slog.Logger // default: slog's
	// Resting has the prefixes of keys whose parcels wait for the next claim, at no cost meanwhile.
	// OnParcelsAtRest hears of such a key when it is sent a parcel, and while it has an expired offer.
	Resting []Key
	// Lease, if set, says that the caller renews the node's lease, and for how long. The queue then only replaces one that has run out.
	Lease time.Duration
	// Background, if set, runs each call to the store off Step's goroutine, so that calls for different records overlap.
	// Without it Step makes them one after another, which suits a store on the same machine.
	Background func(call func())
	// Gather lets a busy queue wait a moment for larger batches. It needs a clock that runs.
	Gather bool
}

// QueueStats describes a queue, for metrics.
type QueueStats struct {
	Depth    int           // unconfirmed commits
	Oldest   time.Duration // age of the oldest of them
	Loads    int           // keys and names in unanswered claims, creates, reads and lookups
	Held     int           // handles
	Latency  time.Duration // of recent calls to the store, on average
	Commits  uint64
	Refusals uint64
	Errors   uint64 // failed store calls, and saves that could not be encoded
}
