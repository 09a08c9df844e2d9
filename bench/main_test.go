package bench

import (
	"flag"
	"testing"
)

// TestMain shortens the default -benchtime, to keep the whole suite quick. The flag still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "200ms"); err != nil {
		panic(err)
	}
	m.Run()
}
