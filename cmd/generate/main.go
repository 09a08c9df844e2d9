// Command generate writes docs/messages.md and the browser client's types from
// the message table. Run it from the module's root; a test fails when they are out of date.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
)

func main() {
	if err := write("."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(root string) error {
	files, err := generate(root)
	for path, text := range files {
		if err := os.WriteFile(filepath.Join(root, path), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return err
}

func generate(root string) (map[string]string, error) {
	config, err := configs.Load(configs.Source{})
	if err != nil {
		return nil, err
	}
	node, err := tickhold.New(config, tickhold.Options{})
	if err != nil {
		return nil, err
	}
	p, err := describe(root, node.Realm().Rules)
	if err != nil {
		return nil, err
	}
	return map[string]string{"docs/messages.md": p.markdown(), "gateway/web/static/protocol/messages.js": p.javascript()}, nil
}
