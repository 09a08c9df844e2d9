package names_test

import (
	"testing"
	"unicode"

	"github.com/tickhold/tickhold/realm/names"
)

func TestANameInASCIIHasTheKeyThatUnicodeGives(t *testing.T) {
	for r := range rune(unicode.MaxASCII + 1) {
		// A joiner is no part of a key, and takes a name off the short way.
		plain, joined := string(r)+"aB"+string(r), string(r)+"a\u200dB"+string(r)
		if names.Key(plain) != names.Key(joined) || names.LooseKey(plain) != names.LooseKey(joined) {
			t.Errorf("%q has the key %q, and not %q", plain, names.Key(plain), names.Key(joined))
		}
	}
}
