package configs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tickhold/tickhold/configs"
)

type pairs = map[string]string

func load(t testing.TB, source configs.Source) *configs.Config {
	t.Helper()
	cfg, err := configs.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// wantFaults checks that there is exactly one fault for each wanted text.
func wantFaults(t testing.TB, cfg *configs.Config, want ...string) *configs.Config {
	t.Helper()
	var faults []string
	_, err := cfg.Check()
	if err != nil {
		faults = strings.Split(err.Error(), "\n")
	}
	for _, text := range want {
		if !slices.ContainsFunc(faults, func(fault string) bool { return strings.Contains(fault, text) }) {
			t.Errorf("no fault says %q", text)
		}
	}
	if len(faults) != len(want) || t.Failed() {
		t.Fatalf("got %d faults, want %d:\n%v", len(faults), len(want), err)
	}
	return cfg
}

func files(contents pairs) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range contents {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func TestEachSourceOverridesTheOneBefore(t *testing.T) {
	cfg := wantFaults(t, load(t, configs.Source{
		Text: "[maps]\nworkers = '1'\nmax_open = 1\nmax_faults = 1\nview_radius = 9\n[worlds.coast]\nheld = true\nview_margin = 0",
		Env: pairs{
			"TICKHOLD_MAPS_MAX_OPEN": "2", "TICKHOLD_MAPS_MAX_FAULTS": "2", "TICKHOLD_WORLDS_VALE_WALK_SPEED": "7.5",
			"TICKHOLD_GATEWAY_EXEMPT_NETWORKS": "10.0.0.0/8, ::1/128", "TICKHOLD_OPS_LISTEN": "", "TICKHOLD_OPS_LOG_LEVEL": "WARN",
			"TICKHOLD_TEST_SEED": "1", "TICKHOLD_PEERS": "1", "HOME": "/",
		},
		Flags: pairs{"maps.max_faults": "3", "gateway.allowed_origins": `["https://a.example"]`},
	}))
	vale, coast := cfg.World("vale"), cfg.World("coast")
	got := fmt.Sprintln(cfg.Maps.SaveInterval, cfg.Maps.Workers, cfg.Maps.MaxOpen, cfg.Maps.MaxFaults,
		cfg.Gateway.ExemptNetworks, cfg.Gateway.AllowedOrigins, cfg.Ops.Listen == "", cfg.Ops.LogLevel,
		vale.WalkSpeed, vale.ViewRadius, vale.Held, coast.WalkSpeed, coast.ViewMargin, coast.Held, coast.MaxPlayers)
	if want := "1m0s 1 2 3 [10.0.0.0/8 ::1/128] [https://a.example] true warn 7.5 9 false 5 0 true 400\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	warnings, _ := cfg.Check()
	if len(warnings) != 1 || !strings.Contains(warnings[0], "world coast is held") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestAllFaultsComeAtOnceWithTheirPlaces(t *testing.T) {
	cfg := load(t, configs.Source{
		File: "game.toml",
		Text: `tick = "1s"
[maps]
save_intervall = "5s"
save_interval = "10ms"
close_after = 30
view_radius = nan
workers = "four"
max_open = 1.5
[Gateway]
[ops]
log_level = "loud"
exact_allocations = 1
[[accounts]]`,
		Env:   pairs{"TICKHOLD_MAPS_TIKC": "1s", "TICKHOLD_GATEWAY_LOOPS": "-1"},
		Flags: pairs{"gateway.listen": "7480", "store.dat": "x"},
	})
	wantFaults(t, cfg,
		"game.toml:1: tick: unknown key; it belongs under [maps] or [worlds.NAME]",
		"game.toml:3: maps.save_intervall: unknown key; did you mean save_interval?",
		`game.toml:4: maps.save_interval: expected a duration with its unit, such as "30s", from 1s to 24h, got the string "10ms"`,
		"game.toml:5: maps.close_after: expected a duration with its unit",
		"game.toml:6: maps.view_radius: expected a finite number from 1 to 10000, got NaN",
		`game.toml:7: maps.workers: expected a whole number from 0 to 1024, got the string "four"`,
		"game.toml:8: maps.max_open: expected a whole number",
		"game.toml:9: Gateway: unknown key; did you mean gateway?",
		"game.toml:11: ops.log_level: expected one of debug, info, warn, error",
		"game.toml:12: ops.exact_allocations: expected true or false, got 1",
		"game.toml:13: accounts: expected a table, got a list",
		"variable TICKHOLD_MAPS_TIKC: no key has this variable; did you mean TICKHOLD_MAPS_TICK?",
		"variable TICKHOLD_GATEWAY_LOOPS: gateway.loops: expected a whole number from 0 to 256",
		"flag: gateway.listen: expected HOST:PORT",
		"flag: store.dat: unknown key; did you mean store.data?")
	if cfg.Maps.SaveInterval.Duration != time.Minute {
		t.Errorf("a refused value replaced the default: %v", cfg.Maps.SaveInterval)
	}
}

func TestSettingsThatCannotWork(t *testing.T) {
	for text, want := range (pairs{
		`maps.tick = "30ms"`:                        "maps.replication_interval (100ms) must be a multiple of maps.tick (30ms)",
		`worlds.vale.tick = "30ms"`:                 "worlds.vale.replication_interval (100ms) must be a multiple",
		`maps.tick = "2ms"`:                         "maps.tick (2ms) must be at least maps.normal_drain_budget",
		`maps.view_margin = 29`:                     "maps.view_margin (29) must be at most",
		`maps.give_up_after = "1s"`:                 "maps.stall_after (1s) must be less than",
		`gateway.idle_timeout = "5s"`:               "gateway.ping_interval (10s) must be less than",
		`gateway.max_backlog = 5000`:                "gateway.skip_backlog (65536) must be less than",
		`gateway.listen = "127.0.0.1:7490"`:         "ops.listen (127.0.0.1:7490) must be different",
		`gateway.listen = ""`:                       "gateway.listen: expected HOST:PORT",
		`gateway.tcp_listen = ":70000"`:             "gateway.tcp_listen: expected HOST:PORT",
		`gateway.udp_listen = "7480"`:               "gateway.udp_listen: expected HOST:PORT",
		`servers.east.udp_address = "a.example"`:    "servers.east.udp_address: expected a HOST:PORT",
		`servers.east.udp_address = "0.0.0.0:7480"`: "servers.east.udp_address: expected a HOST:PORT",
		`gateway.exempt_networks = ["10.0.0"]`:      "gateway.exempt_networks.0: expected a network",
		`gateway.allowed_origins = ["a.example"]`:   "gateway.allowed_origins.0: expected an origin",
		`accounts = {guests=false,passwords=false}`: "accounts.passwords: nobody could log in",
		`store.prefix = "a{b}"`:                     "store.prefix: expected a name",
		`store.data = "saves\new"`:                  "store.data: expected a folder",
		`worlds.vale.prewarm = 33`:                  "worlds.vale.prewarm (33) must be at most",
		`worlds.barrow.prewarm = 1`:                 "worlds.barrow.prewarm: an instance",
		"maps.max_open=1\nworlds.vale.prewarm=2":    "maps.max_open: expected at least the 2 maps",
		`factions.tide.color = "blue"`:              "factions.tide.color: expected a colour",
		`factions.tide.starts = []`:                 "factions.tide.starts: must not be empty",
		`warps."a b".world = "vale"`:                "warps.a b: expected a name",
		`warps = {A.world="vale", a.world="vale"}`:  `warps.a: too like "A"`,
		`"a\nb" = 1`:                                `"a\nb": unknown key`,
	}) {
		t.Run(text, func(t *testing.T) {
			wantFaults(t, load(t, configs.Source{Text: text}), "config:1: "+want)
		})
	}
}

func TestPasswordsStayOutOfMessages(t *testing.T) {
	for _, url := range []string{
		"redis://me:hunter2@host:port", "redis://:hunter2%zz@host", "redis://:hunter2#x@host", "redis://:hunter2/x@host",
		"http://host?password=hunter2", ":hunter2@host:6379",
	} {
		for _, source := range []configs.Source{
			{Text: fmt.Sprintf("store.redis = %q", url)},
			{Text: fmt.Sprintf("store.redis = [%q]", url)},
			{Text: fmt.Sprintf("store = %q", url)},
			{Text: fmt.Sprintf("store.url = %q", url)},
			{Text: "store.redis = " + url},
			{Env: pairs{"TICKHOLD_STORE_REDIS": url}},
			{Env: pairs{"TICKHOLD_REDIS": url}},
			{Flags: pairs{"gateway.listen": url}},
		} {
			cfg, err := configs.Load(source)
			if err == nil {
				_, err = cfg.Check()
			}
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%+v: %v", source, err)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "[realm]\nname = \"Þórsmörk\"\n\n[maps]\nworkers = -1\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), wide} {
		cfg := wantFaults(t, load(t, configs.Source{File: "./a.toml", FS: files(pairs{"a.toml": saved})}), "a.toml:5: maps.workers")
		if cfg.Realm.Name != "Þórsmörk" {
			t.Errorf("%q gave the name %q", saved, cfg.Realm.Name)
		}
	}
}

func TestLoadFailsWhenItCannotGoOn(t *testing.T) {
	fsys := files(pairs{
		"syntax": "\n[maps\n", "pasted": "\na =\u00a01", "curly": "a = “b”", "twice": "a = 1\na = 2", "latin": "\n\nname = \"\xe9\"",
		"huge": strings.Repeat("#", 16<<20+1), "deep": "a = " + strings.Repeat("[", 1<<20),
	})
	for file, want := range (pairs{
		"pasted": "pasted:2: not valid TOML: unexpected U+00A0", "curly": "unexpected U+201C '“'",
		"absent": "absent: file does not exist", "syntax": "syntax:2: not valid TOML", "twice": "twice:2: not valid TOML",
		"latin": "latin:3: not valid TOML: invalid UTF-8", "huge": "over the limit of 16 MiB", "deep": "deep:1: not valid TOML",
	}) {
		if _, err := configs.Load(configs.Source{File: file, FS: fsys}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestACopyOfTheDemoOnDiskIsTheSameRealm(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "my game"), configs.Demo()); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(folder, "elsewhere"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(folder, "elsewhere"))
	copied := wantFaults(t, load(t, configs.Source{File: "../my game/tickhold.toml"}))
	demo := wantFaults(t, load(t, configs.Source{}))
	if !reflect.DeepEqual(copied.Factions, demo.Factions) || len(copied.Worlds) != len(demo.Worlds) {
		t.Errorf("factions %+v in %d worlds", copied.Factions, len(copied.Worlds))
	}

	// Over the demo, the file's own paths start at the file.
	cfg := wantFaults(t, load(t, configs.Source{
		File: filepath.Join(folder, "short.toml"),
		Text: "store.data = 'saves'\nworlds.mine.map = 'my game\\content\\maps\\coast.tmx'",
	}))
	if want := filepath.Join(folder, "saves"); cfg.Store.Data != want || cfg.World("mine").Layout == nil {
		t.Errorf("data in %s, want %s; layout %v", cfg.Store.Data, want, cfg.World("mine").Layout)
	}
}
