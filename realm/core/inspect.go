package core

// Occupied counts, by kind, what the core keeps for characters. With nobody about it is soon empty,
// so it shows leaks. Call it on the core's owner, or in a realm that is stepped by hand.
func (c *Core) Occupied() map[string]int {
	counts := map[string]int{}
	add := func(kind string, count int) {
		if count != 0 {
			counts[kind] += count
		}
	}
	add("visits", len(c.visits))
	add("selects", len(c.bySession))
	add("parties", len(c.parties))
	add("queued logins", len(c.queued))
	add("tickets", len(c.tickets))
	add("private maps", max(len(c.instances), len(c.byKey))+len(c.opening))
	add("characters", int(c.inWorld.Load()))
	for _, s := range c.servers {
		add("seats", int(s.seats.Load()))
		add("admissions", s.admitted)
		add("places in a queue", int(s.waiting.Load()))
	}
	for _, h := range c.maps {
		if h.Instance != "" || h.Copy > h.limits.Prewarm || h.closing || h.seats != 0 {
			add("maps", 1)
		}
	}
	return counts
}
