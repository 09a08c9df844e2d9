package names

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed unicode/confusables.txt.gz
var confusables []byte

// prototypes maps each character to what stands for all that look like it.
var prototypes = sync.OnceValue(func() map[rune]string {
	text, err := gzip.NewReader(bytes.NewReader(confusables))
	if err != nil {
		panic(err)
	}
	table := map[rune]string{}
	for lines := bufio.NewScanner(text); lines.Scan(); {
		row, _, _ := strings.Cut(lines.Text(), "#")
		if fields := strings.Split(row, ";"); len(fields) == 3 {
			table[codePoints(fields[0])[0]] = string(codePoints(fields[1]))
		}
	}
	return table
})

func codePoints(field string) (runes []rune) {
	for hex := range strings.FieldsSeq(field) {
		code, err := strconv.ParseInt(hex, 16, 32)
		if err != nil {
			panic(err)
		}
		runes = append(runes, rune(code))
	}
	return runes
}

// skeleton is that of UTS 39, composed: equal for texts that can be confused as they are written.
func skeleton(text string) string {
	table := prototypes()
	var mapped strings.Builder
	for _, r := range norm.NFD.String(replace(unjoin, text)) {
		if prototype, found := table[r]; found {
			mapped.WriteString(prototype)
		} else {
			mapped.WriteRune(r)
		}
	}
	return norm.NFC.String(mapped.String())
}

// caseless is the skeleton of a name in lower case. It goes round twice, since a prototype can be a capital, as O is for 0.
func caseless(name string) string { return skeleton(Key(skeleton(LooseKey(name)))) }

// reading returns what a reader takes a name for: Bill for BiII, and Bob for the Cyrillic ВОВ.
//
// Capital I and small l share a skeleton, so with case folding every i would be an l, and Ian would be Lan.
// A reader tells them apart by their place: a stroke is an I where it starts a word as a capital, or stands among capitals.
func reading(name string) string {
	table, letters := prototypes(), []rune(name)
	isStroke := func(r rune) bool { return r == 'l' || table[r] == "l" }
	capitals, small := 0, 0
	for _, r := range letters {
		switch {
		case isStroke(r):
		case unicode.IsUpper(r):
			capitals++
		case unicode.IsLower(r):
			small++
		}
	}
	var read strings.Builder
	for i, r := range letters {
		startsWord := i == 0 || letters[i-1] == ' ' || isSeparator(letters[i-1])
		inWord := unicode.IsLetter(r) || i+1 < len(letters) && unicode.IsLetter(letters[i+1])
		switch {
		case isStroke(r) && (startsWord && unicode.IsUpper(r) || capitals > 1 && small == 0 && inWord):
			read.WriteRune('I')
		case isStroke(r) || r > unicode.MaxASCII:
			read.WriteString(skeleton(string(r)))
		default:
			read.WriteRune(r)
		}
	}
	return read.String()
}

func unspaced(name string) string { return strings.ReplaceAll(name, " ", "") }

// looks returns up to three texts. Two names look alike if they share any. The first follows from the name's [Key] alone.
func looks(name string) []string {
	all := []string{caseless(unspaced(name))}
	if read := caseless(unspaced(reading(name))); read != all[0] {
		all = append(all, read)
	}
	// Only a stroke lets two names with one skeleton be read differently.
	if written := skeleton(unspaced(name)); strings.Contains(written, "l") {
		all = append(all, "="+written)
	}
	return all
}
