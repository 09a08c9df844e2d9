package bench

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/internal/test/programs"
)

// insideVariable is set for the copy of the test binary that has a network namespace of its own.
const insideVariable = "TICKHOLD_TEST_IN_NAMESPACE"

// testInNamespace runs a top-level test again in a new process, whose network has nothing but loopback addresses.
func testInNamespace(t *testing.T, run func(*network)) {
	if os.Getenv(insideVariable) != "" {
		run(newNetwork(t))
		return
	}
	rerun(t, "-test.run=^"+t.Name()+"$")
}

// benchmarkInNamespace is [testInNamespace] for a benchmark. It reports the metrics of the other process.
func benchmarkInNamespace(b *testing.B, run func(*network), flags ...string) {
	if os.Getenv(insideVariable) != "" {
		run(newNetwork(b))
		return
	}
	var output string
	for b.Loop() {
		output = rerun(b, append(flags, "-test.run=^$", "-test.bench=^"+b.Name()+"$", "-test.benchtime=1x")...)
	}
	for _, metric := range regexp.MustCompile(`\t *([0-9.]+) (\S+)`).FindAllStringSubmatch(output, -1) {
		value, err := strconv.ParseFloat(metric[1], 64)
		must(b, err)
		b.ReportMetric(value, metric[2])
	}
	b.ReportMetric(0, "ns/op")
}

func rerun(t testing.TB, flags ...string) (output string) {
	programs.Find(t, "nft")
	programs.Find(t, "ip")
	self, err := os.Executable()
	must(t, err)
	var printed strings.Builder
	child := exec.CommandContext(t.Context(), self, append(flags, "-test.v", "-test.timeout=10m")...)
	child.Env = append(os.Environ(), insideVariable+"=1")
	child.Stdout, child.Stderr = &printed, &printed
	child.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		child.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		child.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		child.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := child.Start(); err != nil {
		t.Skipf("the kernel refuses a network namespace: %v", err)
	}
	err = child.Wait()
	switch output = printed.String(); {
	case err != nil:
		t.Fatalf("in the namespace: %v\n%s", err, output)
	case strings.Contains(output, "--- SKIP"):
		t.Skipf("in the namespace:\n%s", output)
	case !strings.Contains(output, t.Name()):
		t.Fatalf("nothing ran in the namespace:\n%s", output)
	}
	return output
}

// network is that of a new namespace. Packets are dropped on input, so that their sender sees no error.
type network struct{ t testing.TB }

func newNetwork(t testing.TB) *network {
	devices, err := net.Interfaces()
	must(t, err)
	for _, device := range devices {
		if device.Flags&net.FlagUp != 0 {
			t.Fatalf("%s is set, but %s is up, so this network is not the test's own", insideVariable, device.Name)
		}
	}
	if output, err := exec.Command("nft", "add table ip faults").CombinedOutput(); err != nil {
		t.Skipf("the kernel refuses nftables here: %v: %s", err, output)
	}
	n := &network{t}
	n.run("ip link set lo up")
	n.run("nft add chain ip faults loss { type filter hook input priority 0 ; }")
	n.run("nft add chain ip faults block { type filter hook input priority -1 ; }")
	return n
}

func (n *network) run(command string) (output string) {
	n.t.Helper()
	words := strings.Fields(command)
	printed, err := exec.Command(words[0], append([]string{"--"}, words[1:]...)...).CombinedOutput()
	if err != nil {
		n.t.Fatalf("%s: %v: %s", command, err, printed)
	}
	return string(printed)
}

// lose drops 5% of the packets that match, and counts them under a name.
func (n *network) lose(name, match string) {
	n.run("nft add counter ip faults " + name)
	n.run(fmt.Sprintf("nft add rule ip faults loss %s numgen random mod 100 < 5 counter name %s drop", match, name))
}

func (n *network) lost(name string) (packets int) {
	_, count, _ := strings.Cut(n.run("nft list counter ip faults "+name), "packets")
	_, err := fmt.Sscan(count, &packets)
	must(n.t, err)
	return packets
}

func (n *network) blockUDP()   { n.run("nft add rule ip faults block meta l4proto udp drop") }
func (n *network) unblockUDP() { n.run("nft flush chain ip faults block") }
