// Package carried notes which chat channels a module carries. It stands apart
// from chat, so that carrying one does not make a feature need chat.
package carried

import "github.com/tickhold/tickhold/ecs"

type channels map[string]bool

// Channels returns the rules' set, which may change only while features are installed.
func Channels(r *ecs.Rules) map[string]bool {
	return *ecs.Once(r, func() *channels { return &channels{} })
}
