package cluster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
)

// errInterrupted does not say that nothing happened: the node may have died between its commit and its answer.
var errInterrupted = wire.Refusal("interrupted", "The server was interrupted. Check whether that went through before you try again.")

// forwarded is a client's request that has gone to a module on another node, which has said nothing to that client since.
// Requests have no ids and some have no answer, so one counts as dealt with once its node has outlived it by a heartbeat.
type forwarded struct {
	node    save.BootID
	request wire.Opcode
	at      owner.Time
}

// noteRequest needs the lock.
func (c *Cluster) noteRequest(to save.BootID, packet *realm.Packet) {
	if by := packet.Awaited.By; by.Node == c.options.Node && by.Session != 0 {
		c.forwarded[by.Session] = append(c.forwarded[by.Session], forwarded{to, packet.Awaited.Request, c.options.Clock.Now()})
	}
}

func (c *Cluster) noteAnswers(p *post) {
	c.mu.Lock()
	defer c.mu.Unlock()
	answered := func(session uint64) {
		if requests := c.forwarded[session]; requests != nil {
			c.forwarded[session] = slices.DeleteFunc(requests, func(f forwarded) bool { return f.node == p.From })
		}
	}
	for i := range p.Packets {
		for _, session := range p.Packets[i].Sessions {
			answered(session)
		}
		if by := p.Packets[i].Awaited.By; by.Node == c.options.Node {
			answered(by.Session) // it is passed on to a map here
		}
	}
}

// refuseOrphans ends the requests whose node has gone.
func (c *Cluster) refuseOrphans() {
	orphans := map[uint64][]wire.Opcode{}
	c.mu.Lock()
	for session, requests := range c.forwarded {
		requests = slices.DeleteFunc(requests, func(f forwarded) bool {
			to := c.peers[f.node]
			if to == nil {
				orphans[session] = append(orphans[session], f.request)
			}
			return to == nil || to.heardAt.Sub(f.at) > beatInterval
		})
		if c.forwarded[session] = requests; len(requests) == 0 {
			delete(c.forwarded, session)
		}
	}
	c.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(orphans)) {
		if s := c.realm.Gateway.Session(id); s != nil {
			for _, request := range orphans[id] {
				s.Refuse(request, errInterrupted)
			}
		}
	}
}
