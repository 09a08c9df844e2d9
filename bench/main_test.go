package bench

import (
	"flag"
	"testing"
)

// TestMain shortens the default -benchtime, so that the whole suite takes under three minutes. The flag still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "300ms"); err != nil {
		panic(err)
	}
	m.Run()
}
