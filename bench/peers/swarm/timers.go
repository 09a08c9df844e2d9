//go:build linux

package swarm

import (
	"math"
	"time"
)

const (
	never      time.Duration = math.MaxInt64
	timerGrain               = 2 * time.Millisecond
)

var epoch = time.Now()

// Clock is the time since the program began. It costs half of what time.Now does.
func Clock() time.Duration { return time.Since(epoch) }

// WakeAt sets the bot's one timer, for Config.OnWake, to a time of [Clock].
func (b *Bot) WakeAt(at time.Duration) { b.swarm.wakeAt[b.Player] = at }

// wake looks through all timers, which is cheaper than a heap when each is set twenty times a second and seldom ends.
func (s *swarm) wake() {
	now := Clock()
	if s.OnWake == nil || now < s.woke+timerGrain {
		return
	}
	s.woke = now
	for player, at := range s.wakeAt {
		if at > now {
			continue
		}
		if b := &s.bots[player]; b.swarm != nil {
			s.wakeAt[player] = never
			s.OnWake(b)
		}
	}
}
