package simulation_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/internal/programs"
	"github.com/tickhold/tickhold/simulation"
)

const plantedSeeds = 300

// edit replaces one piece of a production file, in a build of its own.
type edit struct{ file, old, new string }

var plantedBugs = []struct {
	name  string
	edits []edit
	cause string
}{
	{"skip the version check", []edit{
		{"save/internal/tables/commit.go", "case version != c.Expect, ", "case "},
	}, "two holders committed"},
	{"send ServerChange before the commit", []edit{
		{"realm/account/account.go", "a.handle.Release(a.farewell())", "if tell := a.farewell(); tell != nil { tell(nil) }; a.handle.Release(nil)"},
	}, "ServerChange was sent before the commit"},
	// Either guard alone keeps a parcel from being used twice.
	{"consume a parcel twice", []edit{
		{"save/parcels.go", "return h.handedOver[p.ID]", "return false"},
		{"save/parcels.go", "Parcel{To: h.key, ID: h.lastFetched}", "Parcel{To: h.key}"},
		{"save/internal/tables/commit.go", "return tx.Get(Places, within(c.Key, id)) == nil", "return false"},
		{"save/limits.go", `k.unique("consumed parcel", id)`, `k.name("consumed parcel", id)`},
	}, "consumed twice"},
	{"drop a parcel in a merge", []edit{
		{"save/delta.go", "d.send = append(d.send, staged.send...)", "d.send = append(d.send[:0], staged.send...)"},
	}, "the audit does not balance"},
	{"clear the origin early", []edit{
		{"systems/positions/travel.go", "p.HandBack(ecs.Moving)", "if m.Config().World(answer.To.World).IsHome() { place.Origin = Origin{} }; p.HandBack(ecs.Moving)"},
	}, "before it had arrived in a per-server world"},
	{"keep a seat", []edit{
		{"realm/core/tickets.go", "{ c.freeSeat(c.takeTicket(character)) }", "{ c.takeTicket(character) }"},
	}, "has leaked"},
	{"leave an entity in view", []edit{
		{"systems/replication/choose.go", "dx*dx+dy*dy > reach*reach", "dx*dx+dy*dy > 1e9*reach"},
	}, "the view of"},
}

// buildWith builds cmd/simulate with the edits laid over the source.
func buildWith(t *testing.T, edits []edit) (binary string) {
	folder, replaced := t.TempDir(), map[string]string{}
	write := func(path string, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, e := range edits {
		original, _ := filepath.Abs(filepath.Join("..", e.file))
		from := original
		if replaced[original] != "" {
			from = replaced[original]
		}
		source, err := os.ReadFile(from)
		if count := strings.Count(string(source), e.old); count != 1 {
			t.Fatalf("%s has %q %d times, so the bug must be planted anew (error: %v)", e.file, e.old, count, err)
		}
		replaced[original] = filepath.Join(folder, strings.ReplaceAll(e.file, "/", "_"))
		write(replaced[original], []byte(strings.Replace(string(source), e.old, e.new, 1)))
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replaced})
	write(filepath.Join(folder, "overlay.json"), overlay)
	binary = filepath.Join(folder, "simulate.exe")
	build := exec.CommandContext(t.Context(), programs.Find(t, "go"), "build", "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags=github.com/tickhold/...=-N -l -dwarf=false", // compiling takes far longer than finding the bug
		"-overlay", filepath.Join(folder, "overlay.json"), "-o", binary, "../cmd/simulate")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building: %v\n%s", err, output)
	}
	return binary
}

func reportOf(t *testing.T, binary string, args ...string) (report simulation.Report) {
	output, exit := exec.CommandContext(t.Context(), binary, append(args, "--json")...).Output()
	if err := json.Unmarshal(output, &report); err != nil || (exit != nil) != (report.Failures > 0) {
		t.Fatalf("it ended with %v, and its report gave %v:\n%s", exit, err, output)
	}
	return report
}

func TestEachPlantedBugIsCaught(t *testing.T) {
	for _, bug := range plantedBugs {
		t.Run(bug.name, func(t *testing.T) {
			// A bug may break another promise first, so the search goes on until the check that is meant for it fails.
			binary, others := buildWith(t, bug.edits), []string{}
			for seed := 1; seed <= plantedSeeds; {
				report := reportOf(t, binary, "--seed", strconv.Itoa(seed), "--runs", strconv.Itoa(plantedSeeds+1-seed), "--fail-fast")
				for _, failure := range report.Failed {
					if strings.Contains(failure.Cause, bug.cause) {
						t.Logf("seed %d: %s", failure.Seed, failure.Cause)
						return
					}
					others = append(others, failure.Cause)
				}
				seed += report.Runs
			}
			t.Fatalf("none of %d seeds failed with %q; other failures: %q", plantedSeeds, bug.cause, others)
		})
	}
}

func TestAnotherProcessGivesTheSameTrace(t *testing.T) {
	here, there := simulate(t, simulation.Options{Seed: 900, Runs: 20}), reportOf(t, buildWith(t, nil), "--seed", "900", "--runs", "20")
	if here.TraceHash != there.TraceHash {
		t.Fatalf("got %s here and %s there", here.TraceHash, there.TraceHash)
	}
}
