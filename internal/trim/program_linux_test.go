package trim

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestOnlyUnchangedPartsOfTheProgramAreUnmapped(t *testing.T) {
	entry := func(heading string, copied, swapped int) string {
		return fmt.Sprintf("%s\nRss: 64 kB\nAnonymous: %d kB\nSwap: %d kB\nVmFlags: rd ex mr mw me\n", heading, copied, swapped)
	}
	smaps := entry("1000-2000 r-xp 0 fe:00 7 /my game", 0, 0) +
		entry("2000-3000 r--p 0 fe:00 7 /my game", 0, 0) +
		entry("3000-4000 r--p 0 fe:00 7 /my game", 4, 0) + // relocated
		entry("4000-5000 r--p 0 fe:00 7 /my game", 0, 4) +
		entry("5000-6000 rw-p 0 fe:00 7 /my game", 0, 0) +
		entry("6000-7000 r-xp 0 00:00 0", 0, 0) + // unpacked
		entry("7000-8000 r--s 0 fe:00 8 /realm.db", 0, 0) +
		"8000-9000 r--p 0 fe:00 7 /my game\n" // of which nothing is said
	clean := cleanMappings(smaps, 0x1800)
	if len(clean) != 2 || clean[0].start != 0x1000 || clean[1].end != 0x3000 {
		t.Errorf("%+v", clean)
	}
	if clean := cleanMappings(smaps, 0x6800); clean != nil {
		t.Errorf("for code that has no file: %+v", clean)
	}
}

func TestTheRunningProgramIsFoundAndGoesOn(t *testing.T) {
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil || !strings.Contains(string(smaps), "Anonymous:") {
		t.Skip("this system does not describe its mappings")
	}
	if cleanMappings(string(smaps), reflect.ValueOf(unmapProgram).Pointer()) == nil {
		t.Error("no part of the program can be unmapped")
	}
	unmapProgram()
}
