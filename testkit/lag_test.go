package testkit_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/testkit"
)

const ms = time.Millisecond

// pingTimes sends pings at a pace, and returns how long each took. They must come back in order.
func pingTimes(t *testing.T, r *testkit.Realm, p *testkit.Player, count int, pace time.Duration) (times []time.Duration) {
	t.Helper()
	start, inner := r.Clock.Now(), p.OnFrame
	p.OnFrame = func(frame wire.Frame) {
		if pong, ok := client.As[wire.Pong](frame); ok {
			if int(pong.Sent) != len(times) {
				t.Fatalf("pong %v came in place of %d", pong.Sent, len(times))
			}
			times = append(times, r.Clock.Now().Sub(start)-time.Duration(pong.Sent)*pace)
		}
	}
	for i := range count {
		p.Send(wire.Ping{Sent: float64(i)})
		r.Advance(pace)
	}
	r.Until("the last pong", func() bool { return len(times) == count })
	p.OnFrame = inner
	return times
}

func wantRoundTrip(t *testing.T, r *testkit.Realm, p *testkit.Player, want time.Duration) {
	t.Helper()
	if got := pingTimes(t, r, p, 1, 0)[0]; got != want {
		t.Fatalf("a ping took %v, want %v", got, want)
	}
	if got := engine.Of(p).Session().RoundTrip(); got != want {
		t.Fatalf("the server has measured %v, want %v", got, want)
	}
}

func TestLagTakesHalfEachWayAndTheServerMeasuresIt(t *testing.T) {
	r := testkit.New(t, testkit.Options{})
	ada, bob := r.Join("Ada"), r.Join("Bob")
	ada.SetLag(testkit.Lag{RoundTrip: 150 * ms})
	sent := r.Clock.Now()
	if pong := testkit.Must[wire.Pong](ada, wire.Ping{}); pong.ServerTime != sent.Add(75*ms).Millis() {
		t.Fatalf("a ping took %d ms to the server", pong.ServerTime-sent.Millis())
	}
	wantRoundTrip(t, r, ada, 150*ms)
	wantRoundTrip(t, r, bob, 0)
	if err := ada.Resume(); err != nil {
		t.Fatal(err)
	}
	wantRoundTrip(t, r, ada, 150*ms)
	ada.SetLag(testkit.Lag{})
	r.Advance(2 * time.Second)
	wantRoundTrip(t, r, ada, 0)
}

func TestJitterAndLossKeepTheOrderAndRepeatWithTheSeed(t *testing.T) {
	play := func(seed uint64, lag testkit.Lag, pace time.Duration) ([]time.Duration, string) {
		r := testkit.New(t, testkit.Options{Seed: seed})
		ada := r.Login("Ada")
		ada.SetLag(lag)
		engine.Of(ada).Session().RoundTrip()
		return pingTimes(t, r, ada, 400, pace), engine.Of(r).Trace()
	}
	times, _ := play(1, testkit.Lag{RoundTrip: 150 * ms, Jitter: 30 * ms}, 250*ms)
	if least, most := slices.Min(times), slices.Max(times); least < 150*ms || least > 158*ms || most < 202*ms || most > 210*ms {
		t.Errorf("with jitter, pings took from %v to %v", least, most)
	}
	times, _ = play(1, testkit.Lag{RoundTrip: 100 * ms, Loss: 0.1}, 3*time.Second)
	late := slices.DeleteFunc(times, func(took time.Duration) bool { return took == 100*ms })
	if len(late) < 50 || len(late) > 125 { // 19% are lost one way or the other, and a few wait behind an echo
		t.Errorf("%d of 400 pings were late", len(late))
	}
	bad := testkit.Lag{RoundTrip: 150 * ms, Jitter: time.Second, Loss: 0.2}
	times, trace := play(1, bad, 250*ms)
	_, again := play(1, bad, 250*ms)
	others, _ := play(2, bad, 250*ms)
	if trace != again || slices.Equal(times, others) {
		t.Error("the seed does not decide the delays")
	}
}

func TestADropLosesWhatIsOnItsWay(t *testing.T) {
	r := testkit.New(t, testkit.Options{})
	ada := r.Login("Ada")
	ada.SetLag(testkit.Lag{RoundTrip: 200 * ms})
	ada.Send(wire.Ping{})
	r.Advance(150 * ms)
	ada.Send(wire.Quit{})
	r.Advance(10 * ms)
	if err := ada.Resume(); err != nil {
		t.Fatal(err)
	}
	r.Advance(time.Second)
	if pongs := testkit.Take[wire.Pong](ada); len(pongs) > 0 || ada.Closed != nil {
		t.Fatalf("got %v and %v", pongs, ada.Closed)
	}
}

func TestTheLastWordsOfAServerArriveLate(t *testing.T) {
	for name, kill := range map[string]bool{"running": false, "killed": true} {
		t.Run(name, func(t *testing.T) {
			r := testkit.New(t, testkit.Options{})
			ada := r.Join("Ada")
			ada.SetLag(testkit.Lag{RoundTrip: 200 * ms})
			engine.Of(ada).Session().End(wire.ClosedKicked, "Out.")
			r.Advance(99 * ms)
			if kill {
				ada.Process().Kill()
			}
			if ada.Closed != nil {
				t.Fatal("the reason came early")
			}
			r.Advance(ms)
			if ada.Closed == nil || ada.Closed.Code != wire.ClosedKicked || ada.Connected() {
				t.Fatalf("closed with %v; connected: %t", ada.Closed, ada.Connected())
			}
		})
	}
}

func TestLagFollowsAPlayerToAnotherNode(t *testing.T) {
	r := testkit.TwoNodes(t, testkit.Options{Config: "[servers.east]\n[servers.west]"})
	r.Advance(5 * time.Second)
	ada := r.Join("Ada")
	ada.SetLag(testkit.Lag{RoundTrip: 150 * ms})
	testkit.Must[wire.EnterWorld](ada, wire.SwitchServer{Server: "west"})
	if ada.Process() != r.Processes[1] {
		t.Fatal("she has not moved")
	}
	wantRoundTrip(t, r, ada, 150*ms)
}

func TestOnlyMuchOnItsWayCountsAsBacklog(t *testing.T) {
	r := testkit.New(t, testkit.Options{})
	ada := r.Login("Ada")
	ada.SetLag(testkit.Lag{RoundTrip: time.Second})
	session := engine.Of(ada).Session()
	for range 100 {
		session.SendUnlessBehind(wire.Refused{Reason: strings.Repeat("x", 4<<10)})
		r.Advance(ms)
	}
	r.Advance(time.Second)
	if got := len(testkit.Take[wire.Refused](ada)); got < 16 || got > 40 || !ada.Connected() {
		t.Fatalf("%d messages of 4 KiB came; connected: %t", got, ada.Connected())
	}
}

func TestAConnectionThatDatagramsLeaveSilentIsProbedAndKept(t *testing.T) {
	r := testkit.New(t, testkit.Options{Config: "gateway.udp_listen = '127.0.0.1:0'"})
	p := r.Join("Ada")
	engine.Of(p).SetDatagrams(testkit.Lag{RoundTrip: 100 * time.Millisecond, Loss: 0.05}, 0.1)
	if err := p.Resume(); err != nil {
		t.Fatal(err)
	}
	for i := range 1000 {
		x, y := p.Position()
		p.Move(x, y, uint8(i))
		r.Advance(100 * time.Millisecond)
	}
	r.Advance(time.Second)
	if !engine.Of(p).OnDatagrams() || p.Self().Facing != 999%256 {
		t.Errorf("connected: %v, facing %d", p.Connected(), p.Self().Facing)
	}
	testkit.Must[wire.Asset](p, wire.AssetRequest{Name: "catalog.json"})
}

func TestDatagramsMayBeAskedForOnceAndOnlyIfTheyAreOffered(t *testing.T) {
	for _, config := range []string{"", "gateway.udp_listen = '127.0.0.1:0'"} {
		r := testkit.New(t, testkit.Options{Config: config})
		p := r.Join("Ada")
		engine.Of(p).SetDatagrams(testkit.Lag{}, 0)
		if err := p.Resume(); err != nil {
			t.Fatal(err)
		}
		p.Send(datagramapi.UseDatagrams{})
		r.Until("the end", func() bool { return p.Closed != nil })
		if p.Closed.Code != wire.ClosedProtocol {
			t.Errorf("it was closed with %+v", p.Closed)
		}
	}
}
