package trim

import (
	"os"
	"reflect"
	"strconv"
	"strings"
	"syscall"
)

// unmapProgram takes the program's code and constants out of the process's resident memory. Starting up and logging in touch
// most of them, and play few. They stay in the system's file cache until it needs the room, and come back at their next use.
func unmapProgram() {
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return // such as with no /proc
	}
	for _, m := range cleanMappings(string(smaps), reflect.ValueOf(unmapProgram).Pointer()) {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, m.start, m.end-m.start, syscall.MADV_DONTNEED) // it is only advice
	}
}

// mapping is an entry of smaps.
type mapping struct {
	start, end uintptr
	file       string // its device and inode, or "" for none
	readOnly   bool
	// Both say that smaps has reported no page that differs from the file, as one does after a relocation or a debugger's breakpoint.
	noneCopied, noneSwapped bool
}

// cleanMappings returns the parts of the file with some code in it that can be read from that file again.
func cleanMappings(smaps string, code uintptr) (clean []mapping) {
	all, program := parseMappings(smaps), ""
	for _, m := range all {
		if m.start <= code && code < m.end {
			program = m.file
		}
	}
	for _, m := range all {
		if program != "" && m.file == program && m.readOnly && m.noneCopied && m.noneSwapped {
			clean = append(clean, m)
		}
	}
	return clean
}

func parseMappings(smaps string) (all []mapping) {
	for line := range strings.Lines(smaps) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 3:
		case len(all) > 0 && fields[0] == "Anonymous:":
			all[len(all)-1].noneCopied = fields[1] == "0"
		case len(all) > 0 && fields[0] == "Swap:":
			all[len(all)-1].noneSwapped = fields[1] == "0"
		case len(fields) >= 5 && !strings.HasSuffix(fields[0], ":"):
			all = append(all, parseHeading(fields))
		}
	}
	return all
}

// parseHeading reads a mapping's range, rights, offset, device and inode.
func parseHeading(fields []string) mapping {
	from, to, _ := strings.Cut(fields[0], "-")
	start, startErr := strconv.ParseUint(from, 16, 64)
	end, endErr := strconv.ParseUint(to, 16, 64)
	if startErr != nil || endErr != nil || fields[4] == "0" {
		return mapping{}
	}
	return mapping{start: uintptr(start), end: uintptr(end), file: fields[3] + " " + fields[4], readOnly: !strings.Contains(fields[1], "w")}
}
