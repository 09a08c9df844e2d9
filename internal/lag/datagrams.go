package lag

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/owner"
)

// maxDatagrams bounds those on their way in one direction. More are lost, as at a router.
const maxDatagrams = 1024

// Datagrams are those on their way in one direction. Unlike a stream's bytes they get lost for good, and overtake each other.
type Datagrams struct {
	flights []flight // by due
}

type flight struct {
	due     owner.Time
	address datagram.Address
	bytes   []byte
}

// Put sets a copy of a datagram on its way over a network. The address is the client's.
func (d *Datagrams) Put(address *datagram.Address, data []byte, now owner.Time, over Network, random *rand.Rand) {
	if random.Float64() < over.Loss || len(d.flights) == maxDatagrams {
		return
	}
	due := now.Add(over.RoundTrip/2 + time.Duration(random.Int64N(int64(over.Jitter)+1)))
	at := len(d.flights)
	for at > 0 && d.flights[at-1].due > due {
		at--
	}
	d.flights = slices.Insert(d.flights, at, flight{due, *address, bytes.Clone(data)})
}

// Next returns when one next arrives, or Never.
func (d *Datagrams) Next() owner.Time {
	if len(d.flights) == 0 {
		return owner.Never
	}
	return d.flights[0].due
}

// Deliver hands over those that have arrived by a time.
func (d *Datagrams) Deliver(by owner.Time, to func(*datagram.Address, []byte)) {
	for len(d.flights) > 0 && d.flights[0].due <= by {
		arrived := d.flights[0]
		d.flights = d.flights[1:]
		to(&arrived.address, arrived.bytes)
	}
}
