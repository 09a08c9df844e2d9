package sessions

import (
	"bytes"
	"net/netip"
	"testing"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
)

type idleLink struct{}

func (idleLink) Wake() {}

func TestAWriteThatOutgrowsItsBufferTakesASpareAndReturnsIt(t *testing.T) {
	g, err := New(Options{Settings: configs.Defaults().Gateway, Clock: &owner.ManualClock{}, Table: &messages.Table{}}, NewAssets(nil, nil))
	if err != nil {
		t.Fatal(err)
	}
	for i := range 3 * spareOutboxes {
		c, err := g.Open(idleLink{}, Peer{Addr: netip.IPv6Loopback()})
		if err != nil {
			t.Fatal(err)
		}
		first, second := bytes.Repeat([]byte{byte(i)}, 2*leastOutbox), bytes.Repeat([]byte{^byte(i)}, i%2*spareOutbox)
		c.write(first, nil, atOnce)
		if len(g.spares) != spareOutboxes-1 {
			t.Fatalf("%d spares are left while one is in use", len(g.spares))
		}
		c.write(second, nil, atOnce)
		if i%3 == 0 {
			c.Close()
		} else if sent, _ := c.Flush(nil, 0); !bytes.Equal(sent, append(first, second...)) {
			t.Fatalf("connection %d was sent other bytes", i)
		}
	}
}
