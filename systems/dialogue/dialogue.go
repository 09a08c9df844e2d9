// Package dialogue is the seam of dialogue trees, which writers keep in dialogues.toml.
//
// The server holds each conversation, and a client is sent only the text and the choices that its player may see.
// A game adds words for its writers with [Dialogues.AddCondition] and [Dialogues.AddRule], and reads what they
// have saved with [Dialogues.HasFlag]. It starts without inventory or progression, and warns of the content that then cannot work.
package dialogue

import (
	"strings"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/deals"
	"github.com/tickhold/tickhold/systems/creatures"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/systems/progression"
	"github.com/tickhold/tickhold/systems/talk"
)

// Dialogues is the seam.
type Dialogues struct {
	rules     *ecs.Rules
	deals     *deals.Seams
	talk      *talk.Talk
	creatures *creatures.Creatures
	// Each of these is nil if the game leaves it out.
	inventory   *inventory.Inventory
	progression *progression.Progression

	gameConditions map[string]func(*ecs.Map, *ecs.Player, ecs.Entity) bool
	gameRules      map[string]func(*ecs.Map, *ecs.Player, ecs.Entity) error
	trees          map[int]*tree // by species

	flags         *ecs.Section[flags]
	conversations ecs.State[conversations]
	rangeTimer    ecs.Timer
}

// Install returns the seam, and adds it to the rules on first use.
func Install(r *ecs.Rules) *Dialogues {
	return ecs.Once(r, func() *Dialogues {
		s := &Dialogues{
			rules:          r,
			deals:          deals.Of(r),
			talk:           talk.Install(r),
			creatures:      creatures.Install(r),
			gameConditions: map[string]func(*ecs.Map, *ecs.Player, ecs.Entity) bool{},
			gameRules:      map[string]func(*ecs.Map, *ecs.Player, ecs.Entity) error{},
			trees:          map[int]*tree{},
		}
		s.load(r)
		s.installFlags(r)
		s.installConversations(r)
		ecs.NewHook[deals.Asked](r).Add(s.judgePlainRequest)
		ecs.NewHook[talk.Talking](r).Add(s.standInForGreeting)
		return s
	})
}

// AddCondition gives writers a name to use in an `if`. Holds may be asked any number of times, so it changes nothing.
func (s *Dialogues) AddCondition(name string, holds func(m *ecs.Map, p *ecs.Player, speaker ecs.Entity) bool) {
	if isKeyword(strings.ToLower(name)) {
		s.rules.Fail("the dialogue condition %q has the name of a built-in word", name)
	}
	addNamed(s.rules, s.gameConditions, "condition", name, holds)
}

// AddRule gives writers a name to use as a choice's `rule`. Run refuses the choice by returning
// an error, such as a wire.Refusal, before it has changed anything. The conversation then stays where it is.
func (s *Dialogues) AddRule(name string, run func(m *ecs.Map, p *ecs.Player, speaker ecs.Entity) error) {
	addNamed(s.rules, s.gameRules, "rule", name, run)
}

func addNamed[F any](r *ecs.Rules, to map[string]F, kind, name string, function F) {
	name = strings.ToLower(name)
	if _, taken := to[name]; taken {
		r.Fail("there are two dialogue %ss called %q", kind, name)
	}
	if !isName(name) {
		r.Fail("the dialogue %s %q: %s", kind, name, nameAdvice)
	}
	to[name] = function
}
