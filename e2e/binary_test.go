package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"testing"
)

func build(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("this test stops the server with a signal, which Windows cannot send")
	}
	binary := filepath.Join(t.TempDir(), "tickhold")
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/tickhold").CombinedOutput(); err != nil {
		t.Fatalf("building: %v\n%s", err, out)
	}
	return binary
}

var printedAddress = regexp.MustCompile(`Play at http://(\S+)/`)

// serve runs the binary in a folder and returns the address that it prints.
func serve(t *testing.T, binary, folder string, args ...string) (addr string, stop func()) {
	t.Helper()
	cmd := exec.Command(binary, append([]string{"serve", "--ops-listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir, cmd.Stderr = folder, t.Output()
	cmd.Env = append(os.Environ(), "TICKHOLD_MAPS_MOVE_BURST="+longBurst)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = func() {
		if cmd.ProcessState != nil {
			return
		}
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_, _ = io.Copy(io.Discard, stdout)
		if err := cmd.Wait(); err != nil {
			t.Error("the server ended badly:", err)
		}
	}
	t.Cleanup(stop)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if match := printedAddress.FindStringSubmatch(lines.Text()); match != nil {
			return match[1], stop
		}
	}
	t.Fatal("the server printed no address")
	return "", nil
}
