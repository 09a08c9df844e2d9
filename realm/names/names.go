// Package names checks the names that players choose, and says when two are the same.
package names

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/gateway/wire"
)

// The length of a name, in code points once it is composed.
const (
	MinLength = 2
	MaxLength = 20
)

// maxMarks on one letter is enough for any script, and keeps a name from spilling over others' text.
const maxMarks = 3

// ErrTaken refuses a name that is in use.
var ErrTaken = wire.Refusal("name_taken", "That name is taken.")

// Name is a name that has passed the checks.
type Name struct {
	// Display is the name as it was typed, in composed form.
	Display string
	// Key is the same for every letter case and Unicode form of the name.
	Key string
}

// Check accepts letters of one script, then also digits and single - _ ' between them.
// The error is a refusal that says what is wrong.
func Check(typed string) (Name, error) { return check([]string{strings.TrimSpace(typed)}, MaxLength) }

// CheckWords is [Check] for a name that may have spaces between its words. They are no part of its key.
func CheckWords(typed string, maxLength int) (Name, error) {
	return check(strings.Fields(typed), maxLength)
}

func check(words []string, maxLength int) (Name, error) {
	for i, typed := range words {
		word, err := precis.UsernameCasePreserved.String(typed)
		number := i > 0 && strings.Trim(word, "0123456789") == ""
		if err != nil || !number && !wellFormed(word) {
			return Name{}, refuse("A name starts with a letter, and has only letters, digits, and - _ ' between them.")
		}
		words[i] = word
	}
	display := strings.Join(words, " ")
	switch length := utf8.RuneCountInString(display); {
	case length < MinLength || length > maxLength:
		return Name{}, refuse(fmt.Sprintf("A name has %d to %d characters.", MinLength, maxLength))
	case !oneScript(display):
		return Name{}, refuse("The letters of a name must all be from one alphabet.")
	}
	return Name{display, Key(strings.Join(words, ""))}, nil
}

// Key returns the form in which names are compared.
func Key(name string) string {
	return norm.NFKC.String(cases.Fold().String(norm.NFKD.String(strings.TrimSpace(name))))
}

func refuse(reason string) error { return wire.Refusal("bad_name", reason) }

func wellFormed(name string) bool {
	marks, joined := 0, false
	for i, r := range name {
		joiner := strings.ContainsRune("-_'", r)
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		allowed := unicode.IsLetter(r) || i > 0 && ('0' <= r && r <= '9' || !joined && (joiner || marks > 0 && marks <= maxMarks))
		if !allowed {
			return false
		}
		joined = joiner
	}
	return !joined
}

// oneScript keeps a Cyrillic а from passing for a Latin one. Japanese and Korean each mix scripts by nature.
func oneScript(name string) bool {
	only := func(scripts ...*unicode.RangeTable) bool {
		scripts = append(scripts, unicode.Common, unicode.Inherited)
		return !strings.ContainsFunc(name, func(r rune) bool { return !unicode.In(r, scripts...) })
	}
	if only(unicode.Latin) || only(unicode.Han, unicode.Hiragana, unicode.Katakana) || only(unicode.Han, unicode.Hangul) {
		return true
	}
	for _, script := range unicode.Scripts {
		if only(script) {
			return true
		}
	}
	return false
}
