// This game is Tickhold's command line with one rule of its own: characters spend stamina to sprint.
package main

import (
	"embed"
	"io/fs"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/cmd/cli"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/positions"
)

//go:embed tickhold.toml content web
var files embed.FS

var features = tickhold.BuiltIn().With(
	tickhold.Feature{Name: "sprint", Map: installSprint},
)

func main() {
	web, _ := fs.Sub(files, "web") // fails only for a malformed name
	cli.Main(cli.Game{Name: "game", Features: features, Files: files, Web: web})
}

const (
	fullStamina   = 100
	sprintCost    = 70 // enough that one sprint ends before the next can start
	sprintFactor  = 1.8
	sprintTime    = 3 * time.Second
	restPerSecond = 10
)

// Stamina is a component. It is saved with the character, and sent to its player alone.
type Stamina struct{ Points float32 }

// Sprint is the message with which a client asks to sprint.
type Sprint struct{}

// Spec gives the message its opcode, sends it to the player's map, and limits it to two a second.
func (Sprint) Spec() wire.Spec {
	return wire.Spec{Op: wire.FirstGameOpcode, Tag: wire.World, Rate: 2}
}

var errTired = wire.Refusal("tired", "You are out of breath.")

func installSprint(r *ecs.Rules) {
	stamina := ecs.NewComponent[Stamina](r).Replicate(ecs.OwnerOnly)
	ecs.SaveComponent(stamina, ecs.SectionSpec[Stamina]{Name: "stamina", Version: 1, Default: Stamina{fullStamina}})
	r.Publish("stamina", fullStamina)

	speed := positions.Install(r).NewSpeedSource()
	slowDown := ecs.NewTimer(r, "sprint", func(m *ecs.Map, e ecs.Entity, _ uint64) { speed.Scale(m, e, 1) })

	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, _ *Sprint) error {
		own := stamina.Get(m, p.Entity)
		if own.Points < sprintCost {
			return errTired
		}
		own.Points -= sprintCost
		speed.Scale(m, p.Entity, sprintFactor)
		slowDown.After(m, p.Entity, sprintTime, 0)
		return nil
	})

	// With Parks set, a map where everyone is rested need not tick.
	r.System(ecs.System{Name: "rest", Phase: ecs.Updates, Parks: true, Run: func(m *ecs.Map) {
		gain := restPerSecond * float32(m.World.Tick.Seconds())
		stamina.Each(m, func(_ ecs.Entity, s *Stamina) {
			if s.Points < fullStamina {
				s.Points = min(s.Points+gain, fullStamina)
				m.KeepAwake()
			}
		})
	}})
}
