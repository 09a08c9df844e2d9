package web

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The client is over a hundred files. The page links to them under a folder
// that is named for their content, so a browser keeps them and asks for none again.
const editionFolder = "edition/"

// A link from the page to one of its own scripts or style sheets.
var ownLink = regexp.MustCompile(`\b((?:src|href)=")([\w-][\w./-]*\.(?:js|css)")`)

func editionOf(files map[string]*file) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(hash, "%q%s", name, files[name].plain().etag) // a hash takes every write
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func linkTo(edition string, page []byte) []byte {
	return ownLink.ReplaceAll(page, []byte("${1}"+editionFolder+edition+"/${2}"))
}

// cutEdition splits the path of a URL into its edition, if it has one, and the file's own path.
func cutEdition(path string) (edition, name string) {
	rest, found := strings.CutPrefix(path, "/"+editionFolder)
	if !found {
		return "", path
	}
	edition, name, _ = strings.Cut(rest, "/")
	return edition, "/" + name
}
