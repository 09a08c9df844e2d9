package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReloadsUnderLoadLoseNothing(t *testing.T) {
	t.Parallel()
	r := newRealm(t, redis, saveOften)
	write := func(config string) {
		if err := os.WriteFile(filepath.Join(r.folder, "tickhold.toml"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reload := func(succeeds bool, times int, words string, flags ...string) {
		t.Helper()
		said, err := r.command(append([]string{"admin", "--data", r.folder, "reload"}, flags...)...).Output()
		if (err == nil) != succeeds || strings.Count(string(said), words) != times {
			t.Fatalf("expected %q %d times, got %v and:\n%s", words, times, err, said)
		}
	}
	write("")
	node := r.startAll([]string{east, west})
	dismiss := r.play(node)

	write("maps.tik = '1s'")
	reload(false, 2, "tickhold.toml:1: maps.tik: unknown key")
	write("maps.save_interval = '9h'\nstore.redis = 'redis://127.0.0.1:1'")
	reload(true, 2, "nothing to apply\n") // the variable and the flag still win
	for round := range 2 {
		write(fmt.Sprintf("chat.max_length = %d\ngateway.loops = 3", 100+round))
		reload(true, 2, "needs a restart: gateway.loops", "--close")
		r.awaitCommits(node)
	}
	write("worlds.coast.held = true")
	node.Signal(syscall.SIGHUP)
	r.awaitLog(node, "worlds.coast.held: false -> true")
	reload(true, 1, "worlds.coast.held: false -> true")
	r.awaitCrowd()
	dismiss()
	r.stopAndAudit()
}
