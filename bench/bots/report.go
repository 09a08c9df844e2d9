package bots

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

const (
	maxCauses      = 20
	maxKinds       = 500
	longestLatency = 10 * time.Minute
)

// The names of the latencies.
const (
	login         = "login"
	firstSnapshot = "select_to_first_snapshot"
	roundTrip     = "round_trip"
	answer        = "request_to_answer"
	transfer      = "gate_to_first_snapshot"
	snapshotGap   = "snapshot_gap"
)

var latencyNames = []string{login, firstSnapshot, roundTrip, answer, snapshotGap, transfer}

// Report is the outcome of a run.
type Report struct {
	Players     int     `json:"players"`
	Seed        uint64  `json:"seed"`
	Seconds     float64 `json:"seconds"`
	Entered     int     `json:"entered"`     // bots that took control of a character
	Refused     int     `json:"refused"`     // bots that did not get that far, for any reason
	Dropped     int     `json:"dropped"`     // bots that entered, and then lost their session or could not log out
	Corrections int     `json:"corrections"` // moves that the server refused, and predictions that it put right
	Resumes     int     `json:"resumes"`     // connections that dropped and were resumed
	// OnDatagrams counts the bots that were using UDP when their play ended.
	OnDatagrams int `json:"on_datagrams"`
	// ServerChanges counts moves from one server to another, on the same node or not. NodeChanges counts the reconnects to another node.
	ServerChanges int `json:"server_changes"`
	NodeChanges   int `json:"node_changes"`
	// Moved counts the moves that the realm ordered, and Setbacks the arrivals with less experience than before.
	Moved    int `json:"moved"`
	Setbacks int `json:"setbacks"`
	// What fighting bots did. A kill counts for the bot that struck the last blow, and a sale is of one stack.
	Kills  int `json:"kills"`
	Loots  int `json:"loots"`
	Equips int `json:"equips"`
	Sales  int `json:"sales"`
	Deaths int `json:"deaths"`
	// Deeds counts what else succeeded, by kind. Refusals counts by request and code, and the other two by request.
	Deeds      map[string]int `json:"deeds"`
	Refusals   map[string]int `json:"refusals"`
	Unanswered map[string]int `json:"unanswered"`
	Unknown    map[string]int `json:"unknown_outcomes"`
	// Causes counts the refused and dropped bots by error.
	Causes    map[string]int     `json:"causes"`
	Latencies map[string]Latency `json:"latencies"`
}

// Latency sums up one kind of wait, in milliseconds.
type Latency struct {
	Count int64   `json:"count"`
	P50   float64 `json:"p50_ms"`
	P90   float64 `json:"p90_ms"`
	P99   float64 `json:"p99_ms"`
	Max   float64 `json:"max_ms"`
}

// Err is nil unless a bot failed, and then names the most common cause.
func (r Report) Err() error {
	if r.Refused+r.Dropped == 0 {
		return nil
	}
	causes := append(r.commonestFirst(), "unknown")
	return fmt.Errorf("%d of %d bots failed (seed %d), most often with %q", r.Refused+r.Dropped, r.Players, r.Seed, causes[0])
}

func (r Report) commonestFirst() []string {
	return slices.SortedFunc(maps.Keys(r.Causes), func(a, b string) int { return cmp.Or(r.Causes[b]-r.Causes[a], cmp.Compare(a, b)) })
}

// WriteTable writes the report for people.
func (r Report) WriteTable(w io.Writer) error {
	text := fmt.Appendf(nil, "%d bots in %.1f s: %d entered, %d refused, %d dropped, %d corrections, %d resumes\n\n",
		r.Players, r.Seconds, r.Entered, r.Refused, r.Dropped, r.Corrections, r.Resumes)
	if r.OnDatagrams > 0 {
		text = fmt.Appendf(text, "%d on datagrams\n\n", r.OnDatagrams)
	}
	if r.ServerChanges+r.NodeChanges > 0 {
		text = fmt.Appendf(text, "%d server changes, %d node changes\n\n", r.ServerChanges, r.NodeChanges)
	}
	if r.Moved+r.Setbacks > 0 {
		text = fmt.Appendf(text, "%d moved by the realm, %d setbacks\n\n", r.Moved, r.Setbacks)
	}
	if r.Kills+r.Loots+r.Deaths > 0 {
		text = fmt.Appendf(text, "%d kills, %d loots, %d equips, %d sales, %d deaths\n\n", r.Kills, r.Loots, r.Equips, r.Sales, r.Deaths)
	}
	text = appendCounts(appendCounts(appendCounts(text, "deeds", r.Deeds), "refusals", r.Refusals), "unanswered", r.Unanswered)
	text = appendCounts(text, "unknown outcomes", r.Unknown)
	text = fmt.Appendf(text, "%-24s %9s %9s %9s %9s %9s\n", "latency (ms)", "count", "p50", "p90", "p99", "max")
	for _, name := range latencyNames {
		l := r.Latencies[name]
		text = fmt.Appendf(text, "%-24s %9d %9.1f %9.1f %9.1f %9.1f\n", strings.ReplaceAll(name, "_", " "), l.Count, l.P50, l.P90, l.P99, l.Max)
	}
	for _, cause := range r.commonestFirst() {
		text = fmt.Appendf(text, "%d failed: %q\n", r.Causes[cause], cause)
	}
	_, err := w.Write(text)
	return err
}

func appendCounts(text []byte, title string, counts map[string]int) []byte {
	if len(counts) == 0 {
		return text
	}
	text = fmt.Appendln(text, title)
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		text = fmt.Appendf(text, "%9d %q\n", counts[kind], kind)
	}
	return fmt.Appendln(text)
}

// tally is the report while the bots are writing to it.
type tally struct {
	mu sync.Mutex
	Report
	micros map[string]*hdrhistogram.Histogram
}

func newTally() *tally {
	t := &tally{Report: Report{Causes: map[string]int{}, Latencies: map[string]Latency{}}, micros: map[string]*hdrhistogram.Histogram{}}
	t.Deeds, t.Refusals, t.Unanswered, t.Unknown = map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	for _, name := range latencyNames {
		t.micros[name] = hdrhistogram.New(1, longestLatency.Microseconds(), 3)
	}
	return t
}

func (t *tally) count(counter *int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*counter++
}

func (t *tally) add(counts map[string]int, kind string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if counts[kind] == 0 && len(counts) >= maxKinds {
		kind = "other"
	}
	counts[kind]++
}

func (t *tally) fail(counter *int, err error) {
	cause := err.Error()
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Source != nil {
		cause = strings.ReplaceAll(cause, failed.Source.String()+"->", "") // or each bot's port would make a cause of its own
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Causes[cause] == 0 && len(t.Causes) >= maxCauses {
		cause = "other causes"
	}
	*counter++
	t.Causes[cause]++
}

func (t *tally) record(name string, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.micros[name].RecordValue(min(took, longestLatency).Microseconds()) // it is within the range
}

func (t *tally) settled() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Entered + t.Refused
}

// report is for when every bot has gone.
func (t *tally) report(options Options, took time.Duration) Report {
	t.Players, t.Seed, t.Seconds = options.Players, options.Seed, took.Seconds()
	for name, h := range t.micros {
		millis := func(percent float64) float64 { return float64(h.ValueAtQuantile(percent)) / 1000 }
		t.Latencies[name] = Latency{h.TotalCount(), millis(50), millis(90), millis(99), millis(100)}
	}
	return t.Report
}
