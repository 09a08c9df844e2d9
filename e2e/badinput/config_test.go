package badinput

import (
	"io/fs"
	"log/slog"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/testkit"
)

func FuzzAConfigOrContentFileIsRefusedOrPlayable(f *testing.F) {
	paths, _ := fs.Glob(configs.Demo(), "content/*.toml")
	paths = append(paths, "tickhold.toml")
	for i, path := range paths {
		text, err := fs.ReadFile(configs.Demo(), path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), string(text))
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		options := testkit.Options{Files: testkit.DemoWith(map[string]string{paths[int(which)%len(paths)]: text})}
		if _, err := testkit.Build(options, slog.New(slog.DiscardHandler)); err != nil {
			if message := err.Error(); strings.ContainsFunc(message, harmful) || strings.Contains(message, "runtime error") {
				t.Fatalf("%q", message)
			}
			return
		}
		r := testkit.New(t, options)
		r.Join("Ada").Logout()
		r.Audit()
	})
}
