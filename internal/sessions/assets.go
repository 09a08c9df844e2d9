package sessions

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/tickhold/tickhold/internal/memo"
)

// Assets is one set of the files that clients may fetch. It never changes. Each JSON file is
// also there under a name with its hash in it, which means the same bytes after any reload.
type Assets struct {
	// Files holds them by name. Do not change it.
	Files map[string][]byte
	// Prepared is for a transport to keep what it has made of a file.
	Prepared sync.Map

	fixed map[string]string
	// size is that of all files, each once, and imageSize that of those which are not JSON.
	size, imageSize int
}

// NewAssets returns a set of the files. Those that an earlier set, which may be nil, also has share its memory.
func NewAssets(files map[string][]byte, earlier *Assets) *Assets {
	a := &Assets{Files: map[string][]byte{}, fixed: map[string]string{}}
	// Worlds on one map file have one scene under all their names.
	var kept memo.BySlice[byte, []byte]
	var sums memo.BySlice[byte, [sha256.Size]byte]
	for name, data := range files {
		data = kept.Get(data, func(data []byte) []byte {
			if earlier != nil && bytes.Equal(earlier.Files[name], data) {
				return earlier.Files[name]
			}
			return data
		})
		a.Files[name] = data
		a.size += len(data)
		if stem, isJSON := strings.CutSuffix(name, ".json"); isJSON {
			sum := sums.Get(data, sha256.Sum256)
			a.fixed[name] = fmt.Sprintf("%s.%x.json", stem, sum[:8])
			a.Files[a.fixed[name]] = data
		} else {
			a.imageSize += len(data)
		}
	}
	return a
}

// Fixed returns the name with the hash in it, for a JSON file.
func (a *Assets) Fixed(name string) string { return a.fixed[name] }

// shelf holds the latest assets, and earlier ones for as long as a map refers to them.
type shelf struct {
	latest *Assets
	// previous is kept for the clients that were fetching it at the reload.
	previous *Assets
	earlier  []weak.Pointer[Assets]
}

func (s shelf) with(latest *Assets) shelf {
	if s.latest == nil || maps.Equal(s.latest.fixed, latest.fixed) && s.previous != nil {
		return shelf{latest, s.previous, s.remembering()}
	}
	return shelf{latest, s.latest, s.remembering()}
}

func (s shelf) remembering() []weak.Pointer[Assets] {
	earlier := append([]weak.Pointer[Assets]{weak.Make(s.latest)}, s.earlier...)
	return slices.DeleteFunc(earlier, func(p weak.Pointer[Assets]) bool { return p.Value() == nil })
}

// Assets returns the latest set.
func (g *Gateway) Assets() *Assets { return g.current.Load().latest }

// AssetsWith returns the latest set that has a file, or nil.
func (g *Gateway) AssetsWith(name string) *Assets {
	s := &g.current.Load().shelf
	has := func(a *Assets) bool { return a != nil && a.Files[name] != nil }
	if has(s.latest) {
		return s.latest
	}
	for _, earlier := range s.earlier {
		if a := earlier.Value(); has(a) {
			return a
		}
	}
	return nil
}
