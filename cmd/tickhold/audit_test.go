package main

import (
	"context"
	"encoding/json"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/tickhold/tickhold/bench/bots"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/internal/livetest"
	"github.com/tickhold/tickhold/internal/processtest"
	"github.com/tickhold/tickhold/internal/redistest"
	"github.com/tickhold/tickhold/realm/market/marketapi"
	"github.com/tickhold/tickhold/save/audit"
)

// printed runs a command that must succeed, and decodes what it prints.
func printed[Report any](t *testing.T, binary processtest.Binary, args ...string) (report Report) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), string(binary), append(args, "--json")...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return report
}

// awaitOrders waits until each item of the starting kit has been on the market, where only parcels can take it.
func awaitOrders(t *testing.T, watcher *client.Client) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), livetest.Patience)
	defer cancel()
	for _, item := range []string{"hare_pelt", "healing_potion", "energy_potion"} {
		for seen := false; !seen; time.Sleep(150 * time.Millisecond) { // within the rate limit
			book, err := marketapi.Browse(ctx, watcher, item, 0)
			if err != nil {
				t.Fatalf("waiting for an order for %s: %v", item, err)
			}
			seen = len(book.Asks)+len(book.Bids) > 0
		}
	}
}

func TestTheBooksBalanceAfterAKillUnderLoad(t *testing.T) {
	const players = 24
	binary := processtest.Build(t)
	for _, store := range []string{"bbolt", "redis"} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			where := []string{"--data", t.TempDir()}
			if store == "redis" {
				where = []string{"--redis", redistest.Start(t).URL()}
			}
			economy := func(server *processtest.Server, duration string) []string {
				return []string{"bots", "--addr", server.Addr, "--play", "economy", "--players", strconv.Itoa(players), "--duration", duration}
			}
			books := func() audit.Report { return printed[audit.Report](t, binary, append([]string{"audit"}, where...)...) }

			folder := t.TempDir()
			server := binary.Serve(t, folder, where...)
			watcher := livetest.Join(t, server.Addr, "Ada")
			load := exec.CommandContext(t.Context(), string(binary), economy(server, "0")...)
			if err := load.Start(); err != nil {
				t.Fatal(err)
			}
			awaitOrders(t, watcher)
			server.Kill()
			_ = load.Process.Kill()
			_ = load.Wait()
			crashed := books()
			if !crashed.Balanced || crashed.ParcelsDelivered == 0 {
				t.Fatalf("after the kill: %+v", crashed)
			}

			server = binary.Serve(t, folder, where...)
			if again := printed[bots.Report](t, binary, economy(server, "3s")...); again.Entered != players {
				t.Fatalf("after the restart: %+v", again)
			}
			server.Stop()
			stopped := books()
			if !stopped.Balanced || stopped.ParcelsDelivered < crashed.ParcelsDelivered {
				t.Fatalf("after the second run: %+v", stopped)
			}
			t.Logf("%d parcels delivered and %d waiting at the kill, and %d delivered in the end", crashed.ParcelsDelivered, crashed.ParcelsWaiting, stopped.ParcelsDelivered)
		})
	}
}
