// Package names checks the names that players choose, and keeps them apart in the store.
//
// Two spellings with one [Key] are one name, and find the same record. Two names that only
// look alike find different records, but a new name may not look like one that is in use.
// A [Kind] gives the store's entries for both.
package names

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/tickhold/tickhold/gateway/wire"
)

// The length of a name, in code points once it is composed. One Han character or Hangul syllable is a name too.
const (
	MinLength = 2
	MaxLength = 20
)

// ErrTaken refuses a name that is in use, or that looks like one.
var ErrTaken = wire.Refusal("name_taken", "That name is taken.")

var (
	// Phones type a curly apostrophe.
	straighten = strings.NewReplacer("’", "'")
	unjoin     = strings.NewReplacer(string(nonJoiner), "", string(joiner), "")
	undot      = strings.NewReplacer("i\u0307", "i", "ı", "i")
)

// Name is a name that has passed the checks.
type Name struct {
	// Display is the name as it was typed, in composed form.
	Display string
	// Key is the same for every letter case and Unicode form of the name.
	Key string
}

// Check accepts the letters of one writing system, then also digits and single - _ ' between them.
// The error is a refusal that says what is wrong.
func Check(typed string) (Name, error) { return check([]string{strings.TrimSpace(typed)}, MaxLength) }

// CheckWords is [Check] for a name that may have spaces between its words. They are no part of its key.
func CheckWords(typed string, maxLength int) (Name, error) {
	return check(strings.Fields(typed), maxLength)
}

func check(words []string, maxLength int) (Name, error) {
	for i, typed := range words {
		word := norm.NFC.String(width.Fold.String(straighten.Replace(typed)))
		number := i > 0 && strings.TrimFunc(word, isDigit) == ""
		if !number && !wellFormed(word) {
			return Name{}, refuse("A name starts with a letter, and has only letters, digits, and - _ ' between them.")
		}
		words[i] = word
	}
	display := strings.Join(words, " ")
	first, _ := utf8.DecodeRuneInString(display)
	short := utf8.RuneCountInString(unjoin.Replace(display)) < MinLength && !unicode.In(first, unicode.Han, unicode.Hangul)
	switch {
	case short || utf8.RuneCountInString(display) > maxLength:
		return Name{}, refuse(fmt.Sprintf("A name has %d to %d characters.", MinLength, maxLength))
	case !oneWritingSystem(display):
		return Name{}, refuse("The letters of a name must all be from one alphabet.")
	}
	return Name{display, Key(strings.Join(words, ""))}, nil
}

func refuse(reason string) error { return wire.Refusal("bad_name", reason) }

// Key returns the form by which a name is found. Stores hold it, so it must never change for a name that could be made.
func Key(name string) string {
	if isASCII(name) {
		return strings.ToLower(strings.TrimSpace(name))
	}
	return foldUnicode(name)
}

// isASCII says that a text has nothing to compose, and no case but A to Z.
func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func foldUnicode(name string) string {
	name = unjoin.Replace(straighten.Replace(strings.TrimSpace(name)))
	return norm.NFKC.String(cases.Fold().String(norm.NFKD.String(name)))
}

// LooseKey is [Key] without the difference between i and ı. Spellings that are [Same] share it.
func LooseKey(name string) string { return replace(undot, Key(name)) }

// replace is for a replacer of characters outside ASCII. That would copy even a text that has none.
func replace(r *strings.Replacer, text string) string {
	if isASCII(text) {
		return text
	}
	return r.Replace(text)
}

// Same says whether two spellings are one name, by the usual rules of letter case or by Turkish ones, where İ is to i as I is to ı.
func Same(a, b string) bool {
	keys := func(name string) (usual, turkish string) {
		return Key(name), Key(strings.ToLowerSpecial(unicode.TurkishCase, norm.NFC.String(name)))
	}
	usualA, turkishA := keys(a)
	usualB, turkishB := keys(b)
	return usualA == usualB || usualA == turkishB || turkishA == usualB || turkishA == turkishB
}

// Pick returns the index of the one in a list whose name was typed, or -1.
// Where two are the [Same] as it, only the one with its [Key] counts.
func Pick[T any](typed string, list []T, nameOf func(T) string) int {
	key := Key(typed)
	loose, found, count := undot.Replace(key), -1, 0
	for i, each := range list {
		name := nameOf(each)
		switch other := Key(name); {
		case other == key:
			return i
		case replace(undot, other) == loose && Same(typed, name):
			found = i
			count++
		}
	}
	if count > 1 {
		return -1
	}
	return found
}
