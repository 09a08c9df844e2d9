package configs

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/tickhold/tickhold/configs/layout"
)

//go:embed demo
var demoFiles embed.FS

// Demo returns the demo realm: tickhold.toml and the content folder beside it.
// A copy of it on disk is a complete realm.
func Demo() fs.FS {
	files, err := fs.Sub(demoFiles, "demo")
	if err != nil {
		panic(err) // Sub fails only for a malformed name.
	}
	return files
}

// readDemo returns the demo's config, less realm.content, and its content folder.
func readDemo() (root *node, content location, err error) {
	file := location{fsys: Demo(), path: "tickhold.toml", label: "demo/"}
	data, err := file.read()
	if err != nil {
		return nil, content, err
	}
	root, err = parse(data, &origin{name: file.String(), folder: file.parent()})
	if err != nil {
		return nil, content, err
	}
	realm := root.child("realm").value.(table)
	content = file.parent().join(realm["content"].value.(string))
	delete(realm, "content")
	return root, content, nil
}

// demoLayouts keeps the demo's maps by file, because tests load the demo by the hundred.
var demoLayouts sync.Map

// demoLayout returns a layout whose places are the caller's to change.
func demoLayout(file string) (*layout.Layout, []error) {
	cached, ok := demoLayouts.Load(file)
	if !ok {
		loaded, faults := layout.Load(Demo(), file, layout.Conventions{})
		if len(faults) > 0 {
			return loaded, faults
		}
		cached, _ = demoLayouts.LoadOrStore(file, loaded)
	}
	shared := cached.(*layout.Layout)
	return copyLayout(shared, slices.Clone(shared.Objects)), nil
}
