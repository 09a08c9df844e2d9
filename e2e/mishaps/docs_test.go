package mishaps

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryTestThatTheGuaranteesNameExists(t *testing.T) {
	const name = `((?:Test|Fuzz|Benchmark)[A-Z]\w*)`
	project, declaration, declared := os.DirFS("../.."), regexp.MustCompile(`(?m)^func `+name+`\(`), map[string]bool{}
	err := fs.WalkDir(project, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "node_modules") && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(project, path)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			declared[string(match[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	page, err := fs.ReadFile(project, "docs/guarantees.md")
	// A listing may declare a game's own test.
	page = declaration.ReplaceAll(page, nil)
	named := regexp.MustCompile(`\b`+name).FindAllString(string(page), -1)
	if len(named) == 0 {
		t.Fatal("the page names no test:", err)
	}
	for _, test := range named {
		if !declared[test] {
			t.Errorf("there is no %s", test)
		}
	}
}
