package save

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const spillExtension = ".commits"

// SpillFolder is where one realm's files of unconfirmed commits lie. Their names
// include the store, so that they are never replayed into another kind or prefix.
type SpillFolder struct {
	Dir         string
	RedisPrefix string // empty for bbolt
}

func (f SpillFolder) prefix() string {
	if f.RedisPrefix == "" {
		return "unsent-bbolt."
	}
	return "unsent-redis-" + f.RedisPrefix + "."
}

// Path names the file of one run, since nodes may share a folder.
func (f SpillFolder) Path(node BootID) string {
	return filepath.Join(f.Dir, f.prefix()+string(node)+spillExtension)
}

// Files lists the files in the order of their replay. A missing folder has none.
func (f SpillFolder) Files() (paths []string, err error) {
	files, err := os.ReadDir(f.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if strings.HasPrefix(file.Name(), f.prefix()) && filepath.Ext(file.Name()) == spillExtension {
			paths = append(paths, filepath.Join(f.Dir, file.Name()))
		}
	}
	return paths, err
}
