package sessions

// leastRegionRoom is what a client that gets snapshots is sent of regions in a round, however large those are.
const leastRegionRoom = 2 << 10

// TakesRegions says whether the client has asked for regions in its Hello.
func (s *Session) TakesRegions() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn != nil && s.conn.takesRegions
}

// RegionRoom returns how many bytes of regions to send now: none while the client is away or behind.
// They fill at most half of what it takes to skip snapshots, so they keep no entity from being seen.
func (s *Session) RegionRoom() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == nil || s.resumed || s.conn.behind() {
		return 0
	}
	return max(s.gateway.Limits().SkipBacklog/2-s.conn.unsent(), leastRegionRoom)
}

// WriteRegions queues a copy of some frames, and then a page. That is not copied in the tick, so it must never change.
func (s *Session) WriteRegions(frames, page []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == nil || s.resumed {
		return
	}
	if len(frames) > 0 {
		s.conn.write(frames, nil, atOnce)
	}
	if len(page) > 0 {
		s.conn.sendShared(page)
	}
}
