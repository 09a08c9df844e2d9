package dialogue

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tickhold/tickhold/internal/spelling"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
)

const nameAdvice = "a name has 1 to 64 letters, digits, _ or -"

var (
	nameLetters = regexp.MustCompile(`^[\pL\pM\pN_-]+$`)
	// word matches a name in quotes, which may have spaces or be a keyword, or else a plain word.
	word        = regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s\p{Zs}]+`)
	placeholder = regexp.MustCompile(`\{\w+\}`)
)

// isName counts apart from the pattern, where a count would take megabytes.
func isName(text string) bool {
	return utf8.RuneCountInString(text) <= 64 && nameLetters.MatchString(text)
}

func wordsOf(written string) []string { return word.FindAllString(strings.ToLower(written), -1) }

// split cuts words at each separator.
func split(words []string, separator string) (parts [][]string) {
	for {
		i := slices.Index(words, separator)
		if i < 0 {
			return append(parts, words)
		}
		parts, words = append(parts, words[:i]), words[i+1:]
	}
}

// listOf returns the words of each part of a list such as "10 gold and lantern".
func listOf(written string) [][]string {
	if written == "" {
		return nil
	}
	return split(wordsOf(written), "and")
}

// joined returns the name that some words spell.
func joined(words []string) string {
	name := strings.Join(words, " ")
	if len(words) == 1 && len(name) > 1 && strings.ContainsAny(name[:1], `"'`) && name[0] == name[len(name)-1] {
		return name[1 : len(name)-1]
	}
	return name
}

func didYouMean[V any](name string, known map[string]V) string {
	if closest := spelling.Closest(strings.ToLower(name), slices.Sorted(maps.Keys(known))); closest != "" {
		return "; did you mean " + closest + "?"
	}
	return ""
}

// name returns that of a node or a flag, in lower case.
func (l *loader) name(path, written string) string {
	if !isName(written) {
		l.doc.Faultf(path, "%s, and %q does not", nameAdvice, written)
	}
	return strings.ToLower(written)
}

// text returns what is said, the same whatever the file's line ends are.
func (l *loader) text(path, written string) string {
	text := strings.TrimSpace(strings.ReplaceAll(written, "\r\n", "\n"))
	if text == "" && written != "" {
		l.doc.Faultf(path, "must not be empty")
	}
	for _, found := range placeholder.FindAllString(text, -1) {
		if found != "{name}" {
			l.doc.Warnf(path, "%s is shown as it stands; only {name} is replaced", found)
		}
	}
	return text
}

// amount reads words such as "3 hare_pelt", "50 gold" or "lantern".
func (l *loader) amount(path string, words []string) (amount save.Amount, ok bool) {
	amount.Count = 1
	if len(words) > 1 && strings.ContainsAny(words[0][:1], "+-0123456789") {
		amount.Count, words = l.number(path, words[0]), words[1:]
	}
	amount.Of = joined(words)
	switch {
	case amount.Of == "":
		l.doc.Faultf(path, `an item is missing; write amounts like "50 gold" or "lantern"`)
		return amount, false
	case !l.hasInventory(path):
		return amount, false
	case amount.Of == inventory.Gold:
		return amount, true
	}
	item := l.inventory.Resolve(l.doc, path, amount.Of)
	if item != nil {
		amount.Of = item.Name
	}
	return amount, item != nil
}

func (l *loader) number(path, written string) int64 {
	number, err := strconv.ParseInt(written, 10, 64)
	if err != nil || number < 1 {
		l.doc.Faultf(path, "expected a whole number from 1, in digits alone, got %q", written)
		return 1
	}
	return number
}

// quest returns a quest's name, or "" if there is none.
func (l *loader) quest(path, written string) string {
	if !l.hasProgression(path) {
		return ""
	}
	name := strings.ToLower(written)
	if _, _, known := l.deals.Quests.People(name); !known {
		l.doc.Lacks(path, "quests.toml", "quest", written)
		return ""
	}
	return name
}

func (l *loader) hasInventory(path string) bool {
	return l.hasFeature(path, "inventory", l.inventory != nil)
}

func (l *loader) hasProgression(path string) bool {
	return l.hasFeature(path, "progression", l.progression != nil)
}

func (l *loader) hasFeature(path, feature string, on bool) bool {
	if !on {
		l.doc.Warnf(path, "this never holds and is never offered, because it needs %s, which is left out", feature)
	}
	return on
}
