// Package misspelt makes near misses of a JSON text, for comparing two decoders.
package misspelt

import "slices"

var edits = []string{"", `"`, `\`, `\n`, `\u0041`, "\r", "\n", "\t", " ", "\x00", "\xff", "0", "9", "-", "+", "_", "=", "A", "e1", ",", "}", "."}

// All returns the text itself, each beginning of it, and each change at one place.
func All(text []byte) (texts [][]byte) {
	for i := range text {
		texts = append(texts, text[:i])
		for _, edit := range edits {
			texts = append(texts, slices.Concat(text[:i], []byte(edit), text[i:]), slices.Concat(text[:i], []byte(edit), text[i+1:]))
		}
	}
	return texts
}
