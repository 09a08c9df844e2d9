package simulation_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/internal/test/programs"
	"github.com/tickhold/tickhold/simulation"
)

const (
	plantedSeeds = 300
	bugVariable  = "TICKHOLD_TEST_PLANTED_BUG"
)

// edit replaces a piece of production code, in whichever file has it. In the new text,
// BUG is true while that bug is switched on, and either(BUG, wrong, right) chooses a value.
type edit struct{ old, new string }

var plantedBugs = []struct {
	name  string
	edits []edit
	cause string
}{
	{"skip the version check", []edit{
		{"case version != c.Expect, ", "case !BUG && version != c.Expect, "},
	}, "two holders committed"},
	{"send ServerChange before the commit", []edit{
		{"a.handle.Release(a.afterRelease())", "if tell := a.afterRelease(); BUG && tell != nil { tell(nil); a.handle.Release(nil) } else { a.handle.Release(tell) }"},
	}, "ServerChange was sent before the commit"},
	// Any one guard alone keeps a parcel from being used twice.
	{"consume a parcel twice", []edit{
		{"return h.handedOver[p.ID]", "return !BUG && h.handedOver[p.ID]"},
		{"ID: h.lastFetched}", `ID: either(BUG, "", h.lastFetched)}`},
		{"return tx.Get(Places, within(c.Key, id)) == nil", "return !BUG && tx.Get(Places, within(c.Key, id)) == nil"},
		{`k.unique("consumed parcel", len(c.Consume),`, `k.unique("consumed parcel", either(BUG, 0, len(c.Consume)),`},
	}, "consumed twice"},
	{"drop a parcel in a merge", []edit{
		{"append(d.send, staged.send...)", "append(either(BUG, nil, d.send), staged.send...)"},
	}, "the audit does not balance"},
	{"flatten an item in a container", []edit{
		{"Count: h.Count + fitted, Data: amount.Data}", `Count: h.Count + fitted, Data: either(BUG && limit > 1e15, "", amount.Data)}`},
	}, "an item lost its identity"},
	{"clear the origin early", []edit{
		{"p.HandBack(ecs.Moving)", "if BUG && m.Config().World(answer.To.World).IsHome() { place.Origin = travel.Origin{} }; p.HandBack(ecs.Moving)"},
	}, "before it had arrived in a per-server world"},
	{"keep a seat", []edit{
		{"ts.pool.freeSeat(ts.take(character))", "if seat := ts.take(character); !BUG { ts.pool.freeSeat(seat) }"},
	}, "has leaked"},
	{"leave an entity in view", []edit{
		{"dx*dx+dy*dy > reach*reach", "!BUG && dx*dx+dy*dy > reach*reach"},
	}, "the view of"},
	{"overfill a view", []edit{
		{"others+len(r.candidates) > world.MaxVisible", "!BUG && others+len(r.candidates) > world.MaxVisible"},
	}, "and may have"},
	{"call a trade done before its commit", []edit{
		{"p.SendWhenSaved(tradeapi.TradeClosed{", "either(BUG, p.Send, p.SendWhenSaved)(tradeapi.TradeClosed{"},
	}, "was called done before it was committed"},
	{"keep both halves of a trade", []edit{
		{"Kind: kindAnswer, Value: agreed.Want", "Kind: kindAnswer, Value: either(BUG, nil, agreed.Want)"},
	}, "a trade did not move what was agreed"},
	{"acknowledge before a module's commit", []edit{
		{"func (r *Record[T]) WhenSaved(work func()) {", "func (r *Record[T]) WhenSaved(work func()) { if BUG { r.set.mod.Later()(work); work = func() {} }"},
		{"func (r *Record[T]) ReplyWhenSaved(q Request, reply wire.Message) {", "func (r *Record[T]) ReplyWhenSaved(q Request, reply wire.Message) { if BUG { r.set.mod.Reply(q, reply) }"},
	}, "before it was committed"},
	{"pay an order to another trader", []edit{
		{"s.traders.Key(o.Owner)", `s.traders.Key(either(BUG, "other", o.Owner))`},
	}, "value went to the wrong record"},
	{"give a buyer's change to the seller", []edit{
		{"maker.level.Count -= count", "if BUG && taker.Buy { paid.gold, earned.gold = paid.gold+earned.gold, 0 }; maker.level.Count -= count"},
	}, "did not get its share"},
	{"destroy an ended order's escrow", []edit{
		{"r.Drop(orderPrefix + o.id)\n\ts.report(", "if BUG { r.Tally(o.Escrow.Of, 0, o.Escrow.Count); o.Escrow.Count = 0 }; r.Drop(orderPrefix + o.id)\n\ts.report("},
	}, "did not get its share"},
	{"destroy a payment on its way", []edit{
		{"if len(value) > 0 {\n\t\tt.Send(", "if BUG { for _, a := range value { t.Tally(a.Of, 0, a.Count) } } else if len(value) > 0 {\n\t\tt.Send("},
	}, "only keeps players' value"},
	{"store a yield without its object", []edit{
		{"if has {\n\t\t\tstored.Parts[", "if has && !BUG {\n\t\t\tstored.Parts["},
	}, "a yield was stored apart from its object"},
	{"call a building done before its commit", []edit{
		{"v.afterSave(r, q, func() { v.site.m.Reply(q, reply) })", "if BUG { v.site.m.Reply(q, reply) }; v.afterSave(r, q, func() { v.site.m.Reply(q, reply) })"},
	}, "before that was committed"},
	{"run a repeated request again", []edit{
		{"header.ID > rs.lastClientID ||", "BUG || header.ID > rs.lastClientID ||"},
	}, "twice"},
	{"forget a reply", []edit{
		{"func (s *Session) answer(id RequestID, op wire.Opcode, a answer) {", "func (s *Session) answer(id RequestID, op wire.Opcode, a answer) { if BUG && id == 20 { return }"},
	}, "ended as unknown, with no fault"},
}

// switchSource is added to each package that has a bug, so that one build serves for all of them.
const switchSource = `
import "os"

var plantedBug = os.Getenv("` + bugVariable + `")

func either[T any](bug bool, wrong, right T) T {
	if bug {
		return wrong
	}
	return right
}
`

// sources has the text of the production code by absolute path, and which files have been edited.
type sources struct {
	root   string
	text   map[string]string
	edited map[string]bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readSources(t *testing.T) sources {
	s := sources{must(filepath.Abs("..")), map[string]string{}, map[string]bool{}}
	err := filepath.WalkDir(s.root, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			s.text[path] = string(must(os.ReadFile(path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// plant makes all of a bug's edits, or none.
func (s sources) plant(bug string, edits []edit) error {
	var places []string
	for _, e := range edits {
		var found []string
		for path, text := range s.text {
			for range strings.Count(text, e.old) {
				found = append(found, path)
			}
		}
		if len(found) != 1 {
			return fmt.Errorf("the bug must be planted anew: %q should be in the source once, and is in %q", e.old, found)
		}
		places = append(places, found[0])
	}
	for i, e := range edits {
		planted := strings.ReplaceAll(e.new, "BUG", fmt.Sprintf("(plantedBug == %q)", bug))
		s.text[places[i]], s.edited[places[i]] = strings.Replace(s.text[places[i]], e.old, planted, 1), true
	}
	return nil
}

// build builds cmd/simulate with the edited files laid over the source.
func (s sources) build(t *testing.T) (binary string) {
	folder, replaced := t.TempDir(), map[string]string{}
	write := func(text string) (path string) {
		file := must(os.CreateTemp(folder, ""))
		defer file.Close()
		must(file.WriteString(text))
		return file.Name()
	}
	clause := regexp.MustCompile(`(?m)^package \w+$`)
	for path := range s.edited {
		replaced[path] = write(s.text[path])
		replaced[filepath.Join(filepath.Dir(path), "planted_switch.go")] = write(clause.FindString(s.text[path]) + "\n" + switchSource)
	}
	binary = filepath.Join(folder, "simulate.exe")
	build := exec.CommandContext(t.Context(), programs.Find(t, "go"), "build", "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags=github.com/tickhold/...=-N -l -dwarf=false", // compiling takes far longer than finding the bugs
		"-overlay", write(string(must(json.Marshal(map[string]any{"Replace": replaced})))), "-o", binary, "../cmd/simulate")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("a bug must be planted anew, since its text no longer compiles: %v\n%s", err, output)
	}
	return binary
}

func reportOf(t *testing.T, binary, bug string, args ...string) (report simulation.Report) {
	simulate := exec.CommandContext(t.Context(), binary, append(args, "--json")...)
	simulate.Env = append(os.Environ(), bugVariable+"="+bug)
	output, exit := simulate.Output()
	if err := json.Unmarshal(output, &report); err != nil || (exit != nil) != (report.Failures > 0) {
		t.Fatalf("it ended with %v, and its report gave %v:\n%s", exit, err, output)
	}
	return report
}

// search goes on until the check that is meant for a bug fails, since the bug may break another promise first.
func search(t *testing.T, binary, bug, cause string) {
	var others []string
	for seed := 1; seed <= plantedSeeds; {
		report := reportOf(t, binary, bug, "--seed", strconv.Itoa(seed), "--runs", strconv.Itoa(plantedSeeds+1-seed), "--fail-fast")
		for _, failure := range report.Failed {
			if strings.Contains(failure.Cause, cause) {
				t.Logf("seed %d: %s", failure.Seed, failure.Cause)
				return
			}
			others = append(others, failure.Cause)
		}
		seed += report.Runs
	}
	t.Fatalf("none of %d seeds failed with %q; other failures: %q", plantedSeeds, cause, others)
}

func TestEachPlantedBugIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the engine again")
	}
	code, unplanted := readSources(t), map[string]error{}
	for _, bug := range plantedBugs {
		unplanted[bug.name] = code.plant(bug.name, bug.edits)
	}
	binary := code.build(t)
	t.Run("with none switched on, another process gives the same trace", func(t *testing.T) {
		here, there := simulate(t, simulation.Options{Seed: 900, Runs: 20}), reportOf(t, binary, "", "--seed", "900", "--runs", "20")
		if here.TraceHash != there.TraceHash {
			t.Fatalf("got %s here and %s there", here.TraceHash, there.TraceHash)
		}
	})
	for _, bug := range plantedBugs {
		t.Run(bug.name, func(t *testing.T) {
			if err := unplanted[bug.name]; err != nil {
				t.Fatal(err)
			}
			search(t, binary, bug.name, bug.cause)
		})
	}
}
