package testkit

import "strings"

const tailLines = 20

// logBook keeps the realm's log. A text handler writes one line at a time.
type logBook struct{ lines []string }

func (b *logBook) Write(line []byte) (int, error) {
	b.lines = append(b.lines, string(line))
	return len(line), nil
}

func (b *logBook) all() string { return strings.Join(b.lines, "") }

func (b *logBook) tail() string { return strings.Join(b.lines[max(0, len(b.lines)-tailLines):], "") }

func (b *logBook) errors(allowOutages bool) string {
	var found strings.Builder
	for _, line := range b.lines {
		allowed := allowOutages && strings.Contains(line, `msg="the store is away`)
		if strings.Contains(line, " level=ERROR ") && !allowed {
			found.WriteString(strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(line))
		}
	}
	return found.String()
}
