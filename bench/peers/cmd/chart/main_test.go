package main

import (
	"os"
	"strings"
	"testing"
)

func TestEveryBuiltInSubjectCanHaveItsOwnColour(t *testing.T) {
	launchers, err := os.ReadDir("../../subjects")
	if err != nil {
		t.Fatal(err)
	}
	if len(launchers) > len(colours) {
		t.Errorf("%d subjects share %d colours", len(launchers), len(colours))
	}
}

func TestEachSubjectIsOneLineAndARunThatDidNotHoldIsHollow(t *testing.T) {
	all, err := read(strings.NewReader(`{"players":2000,"subjects":[{"subject":"a<b","holds":false,"median":{"cores":1}}]}
{"players":1000,"subjects":[{"subject":"a<b","holds":true,"median":{"cores":0.5}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`points="350,190 640,50 "`, `cx="640" cy="50" r="4" fill="#fff"`, `>a&lt;b<`, `y="260" dy="4" text-anchor="end">25%<`} {
		if svg := draw(all); !strings.Contains(svg, want) {
			t.Errorf("no %s in\n%s", want, svg)
		}
	}
	for _, bad := range []string{"", "holds true"} {
		if _, err := read(strings.NewReader(bad)); err == nil {
			t.Errorf("%q was read", bad)
		}
	}
}
