package owner

import "container/heap"

// Due appends the tasks whose deadline has come, for a caller that chooses their order itself.
func (s *Scheduler) Due(list []*Task) []*Task {
	now := s.clock.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queue.next() > now {
		return list
	}
	for _, t := range s.queue {
		if t.deadline <= now {
			list = append(list, t)
		}
	}
	return list
}

// Run steps a task that [Scheduler.Due] has just listed, on the caller's goroutine.
func (t *Task) Run() {
	s := t.scheduler
	s.mu.Lock()
	// Ahead of every other, so that it is the next.
	t.deadline = 0
	heap.Fix(&s.queue, t.index)
	s.mu.Unlock()
	s.RunNext()
}

// Name returns the name that the owner was added under.
func (t *Task) Name() string { return t.name }

// Owner returns what the task runs.
func (t *Task) Owner() Owner { return t.owner }
