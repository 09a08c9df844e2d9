package configs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/memo"
)

func (k checker) worlds() {
	seen, prewarmed, worlds := map[string]string{}, 0, newAtlas(k.cfg.Worlds)
	checked := checkedObjects{warned: map[string]bool{}}
	for _, w := range k.cfg.Worlds {
		at := k.entryName("worlds", w.Name, seen)
		k.pace(at, w.Pace)
		k.persistence(at, w)
		k.objects(w, &checked)
		prewarmed += w.Prewarm
		if w.Kind != KindOpen && w.Prewarm > 0 {
			k.Faultf(at+".prewarm", "an instance opens when it is entered; expected 0")
		} else {
			k.related(w.Prewarm <= w.MaxCopies, setting{at + ".prewarm", w.Prewarm}, "at most", setting{at + ".max_copies", w.MaxCopies})
		}
		switch {
		case w.hasGround():
			k.startsFromCode(w)
			for i := range w.Layout.Gates {
				if gate := &w.Layout.Gates[i]; !gate.To.Return {
					k.gate(w, gate, worlds)
				}
			}
		case w.Map == "":
			k.Faultf(at+".map", "missing; expected a Tiled map, or a Layout with a Terrain from the game's code")
		}
	}
	if prewarmed > k.cfg.Maps.MaxOpen {
		k.Faultf("maps.max_open", "expected at least the %d maps that the worlds prewarm, got %d", prewarmed, k.cfg.Maps.MaxOpen)
	}
}

func (k checker) persistence(at string, w *World) {
	if !w.Persistent {
		return
	}
	if w.MaxCopies > 1 {
		k.Faultf(at+".max_copies", "a persistent world has no copies; expected 1, or persistent = false, got %d", w.MaxCopies)
	}
	if w.IsHome() && w.hasGround() && len(w.Layout.Starts) == 0 {
		k.Faultf(at+".persistent", "a character that comes from another server arrives at a start, and %s has none; expected an object of class start in its map", w.Name)
	}
}

// checkedObjects keeps worlds on one file from repeating its warnings and its work.
type checkedObjects struct {
	warned   map[string]bool
	wrongIDs memo.BySlice[layout.Object, []layout.Object]
}

// objects waits until now to warn of a map, because features declare their classes after it has loaded.
func (k checker) objects(w *World, checked *checkedObjects) {
	if w.Layout == nil {
		return
	}
	warnings, faults := engine.Of(w.Layout).Declare(slices.Concat(w.Conventions.ObjectClasses, k.cfg.classes))
	for _, warning := range warnings {
		if !checked.warned[warning] {
			checked.warned[warning] = true
			k.report.warnings = append(k.report.warnings, warning)
		}
	}
	for _, fault := range faults {
		k.report.add(fault)
	}
	for _, o := range checked.wrongIDs.Get(w.Layout.Objects, withWrongIDs) {
		k.Faultf("worlds."+w.Name, "an object of the class %s has the id %d; expected one above 0 that no other has", quote(o.Class), o.ID)
	}
}

func withWrongIDs(objects []layout.Object) (wrong []layout.Object) {
	seen := map[int]bool{}
	for _, o := range objects {
		if o.ID <= 0 || seen[o.ID] {
			wrong = append(wrong, o)
		}
		seen[o.ID] = true
	}
	return wrong
}

func (w *World) hasGround() bool { return w.Layout != nil && w.Layout.Terrain != nil }

// startsFromCode does for a game's own layout what loading does for a Tiled map.
func (k checker) startsFromCode(w *World) {
	for _, start := range w.Layout.Starts {
		if w.Map == "" && !w.Layout.Terrain.Passable(start.At) {
			k.Faultf("worlds."+w.Name, "the arrival point %s at (%v, %v) is not passable", quote(start.Name), start.At.X, start.At.Y)
		}
	}
}

func (k checker) worldNames() []string {
	names := make([]string, len(k.cfg.Worlds))
	for i, w := range k.cfg.Worlds {
		names[i] = w.Name
	}
	return names
}

func (k checker) gate(from *World, g *layout.Gate, worlds atlas) {
	fault := func(format string, args ...any) {
		source := cmp.Or(g.Source, "world "+from.Name+": gate "+quote(g.Name))
		k.report.add(fmt.Errorf("%s: %s", source, fmt.Sprintf(format, args...)))
	}
	matches := worlds.destinations(from, g.To.World)
	if len(matches) == 0 {
		fault("dest_map %s is no world and no world's map%s", quote(g.To.World), hint(stem(g.To.World), k.worldNames()))
		return
	}
	to := matches[0]
	if len(matches) > 1 {
		fault("dest_map %s is the map of both %s and %s; expected a world's name", quote(g.To.World), to.Name, matches[1].Name)
		return
	}
	g.To.World = to.Name
	switch {
	case !to.hasGround(): // already reported
	case g.To.Start != "":
		if problem := resolveStart(to, &g.To.Start); problem != "" {
			fault("dest_name: %s", problem)
		}
	case !to.Layout.Terrain.Passable(g.To.At):
		fault("dest_x and dest_y (%d, %d) are blocked or outside world %s", int(g.To.At.X), int(g.To.At.Y), to.Name)
	}
}

// resolveStart rewrites *name as the world spells it. An empty name means the first.
func resolveStart(w *World, name *string) (problem string) {
	starts := w.Layout.Starts
	if len(starts) == 0 {
		return fmt.Sprintf("world %s has no arrival point; expected an object of class start in its map", w.Name)
	}
	if *name == "" {
		*name = starts[0].Name
		return ""
	}
	names := make([]string, len(starts))
	for i, start := range starts {
		if strings.EqualFold(start.Name, *name) {
			*name = start.Name
			return ""
		}
		names[i] = start.Name
	}
	return fmt.Sprintf("world %s has no arrival point %s%s", w.Name, quote(*name), hint(*name, names))
}

// place checks the world and start keys below at, and returns the world if there is one.
func (k checker) place(at, world string, start *string) *World {
	w := k.cfg.World(world)
	switch {
	case world == "": // already reported as missing
	case w == nil:
		k.Faultf(at+".world", "there is no world %s%s", quote(world), hint(world, k.worldNames()))
	case w.Kind != KindOpen:
		k.Faultf(at+".world", "%s is an instance, which is entered by a gate; expected an open world", w.Name)
	case w.hasGround():
		if problem := resolveStart(w, start); problem != "" {
			k.Faultf(at+".start", "%s", problem)
		}
	}
	return w
}

var colorPattern = regexp.MustCompile(`^#[0-9A-Fa-f]{6}$`)

func (k checker) factions() {
	if len(k.cfg.Factions) == 0 {
		k.Faultf("factions", "there is none, so nobody could make a character; expected a [factions.NAME] table")
	}
	seen := map[string]string{}
	for _, f := range k.cfg.Factions {
		at := k.entryName("factions", f.Name, seen)
		if !colorPattern.MatchString(f.Color) {
			k.Faultf(at+".color", `expected a colour such as "#3f7fd0", got %s`, quote(f.Color))
		}
		named := map[string]bool{}
		for i := range f.Starts {
			p, at := &f.Starts[i], at+".starts."+strconv.Itoa(i)
			if named[p.Name] {
				k.Faultf(at+".name", "this faction already has a start called %s", quote(p.Name))
			}
			named[p.Name] = true
			if w := k.place(at, p.World, &p.Start); w != nil && w.Hosting == Global {
				k.Faultf(at+".world", "%s is global, and a start must be open when its host is not; expected a per-server world", w.Name)
			} else if w != nil && w.Held {
				k.Warnf("worlds."+w.Name+".held", "world %s is held, so new %s characters that start at %s cannot enter", w.Name, f.Name, quote(p.Name))
			}
		}
	}
}

func (k checker) warps() {
	seen := map[string]string{}
	for i := range k.cfg.Warps {
		w := &k.cfg.Warps[i]
		k.place(k.entryName("warps", w.Name, seen), w.World, &w.Start)
	}
}
