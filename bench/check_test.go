package bench

import (
	"fmt"
	"io/fs"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
)

const ringMap = `<map orientation="orthogonal" width="8" height="8" tilewidth="16" tileheight="16"><objectgroup>
<object id="1" name="door" type="start" x="8" y="8"/>
<object id="2" type="gate" x="64" y="64" width="16" height="16"><properties>
<property name="dest_map" value="room%d.json"/><property name="dest_name" value="door"/>
</properties></object></objectgroup></map>`

// BenchmarkCheckWorlds loads and checks a ring of small worlds, whose gates name the next one's file.
func BenchmarkCheckWorlds(b *testing.B) {
	for _, worlds := range []int{30, 3000} {
		b.Run(fmt.Sprint("worlds=", worlds), func(b *testing.B) {
			files, text := fstest.MapFS{"content/README.md": {}}, strings.Builder{}
			text.WriteString("realm.content = 'content'\nfactions.folk.starts = [{ world = 'w0' }]\n")
			for i := range worlds {
				fmt.Fprintf(&text, "worlds.w%d.map = 'maps/room%[1]d.tmx'\n", i)
				files[fmt.Sprintf("maps/room%d.tmx", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, ringMap, (i+1)%worlds)}
			}
			for b.Loop() {
				config, err := configs.Load(configs.Source{Text: text.String(), FS: files})
				must(b, err)
				_, err = config.Check()
				must(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*worlds), "ns/world")
		})
	}
}

// BenchmarkWorldsOnOneMap loads a realm whose worlds are all on the demo's largest map file, and makes a node of it, which it does not start.
func BenchmarkWorldsOnOneMap(b *testing.B) {
	const worlds = 1000
	text, err := fs.ReadFile(configs.Demo(), configs.DefaultFile)
	must(b, err)
	for i := range worlds {
		text = fmt.Appendf(text, "\n[worlds.copy%d]\nmap = 'content/maps/vale.tmx'\n", i)
	}
	var node *tickhold.Node
	before := liveHeap()
	for b.Loop() {
		config, err := configs.Load(configs.Source{Text: string(text), FS: configs.Demo()})
		must(b, err)
		node, err = tickhold.New(config, tickhold.Options{Features: tickhold.BuiltIn(), Log: slog.New(slog.DiscardHandler)})
		must(b, err)
	}
	b.ReportMetric((liveHeap()-before)/1e6, "MB")
	runtime.KeepAlive(node)
}
