// Command chart draws CPU against players as an SVG. It reads the lines that measure --json prints.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// The plot's edges, in pixels.
const left, right, top, bottom = 60, 640, 50, 330

var colours = []string{"#c2571a", "#6b7280", "#1a6fc2", "#2f8f4e", "#8b3fb0", "#a07d00", "#c2185b", "#111827"}

type point struct {
	players, cores float64
	holds          bool
}

type series struct {
	name   string
	points []point
}

func main() {
	all, err := read(os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, "chart:", err)
		os.Exit(1)
	}
	fmt.Print(draw(all))
}

func read(from io.Reader) (all []series, err error) {
	for lines := json.NewDecoder(from); lines.More(); {
		var result struct {
			Players  float64
			Subjects []struct {
				Subject string
				Holds   bool
				Median  struct{ Cores float64 }
			}
		}
		if err := lines.Decode(&result); err != nil {
			return nil, fmt.Errorf("the input is not from measure --json: %w", err)
		}
		for _, s := range result.Subjects {
			i := slices.IndexFunc(all, func(known series) bool { return known.name == s.Subject })
			if i < 0 {
				i, all = len(all), append(all, series{name: s.Subject})
			}
			all[i].points = append(all[i].points, point{result.Players, s.Median.Cores, s.Holds})
		}
	}
	if all == nil {
		return nil, errors.New("the input has no results")
	}
	return all, nil
}

func draw(all []series) string {
	most := 1.0
	for _, s := range all {
		slices.SortFunc(s.points, func(a, b point) int { return cmp.Compare(a.players, b.players) })
		most = max(most, s.points[len(s.points)-1].players)
	}
	x := func(players float64) float64 { return left + (right-left)*players/most }
	y := func(cores float64) float64 { return bottom - (bottom-top)*min(cores, 1) }
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380" font-family="sans-serif" font-size="13" fill="#333">`)
	add(`<rect width="760" height="380" fill="#fff"/>`)
	add(`<text x="%d" y="26">Share of one core. A hollow point is a run that did not hold.</text>`, left)
	for percent := 0.0; percent <= 100; percent += 25 {
		add(`<path d="M%d %.0fH%d" stroke="#ddd"/><text x="%d" y="%.0[2]f" dy="4" text-anchor="end">%[5]v%%</text>`, left, y(percent/100), right, left-8, percent)
	}
	for players, step := 0.0, math.Pow10(int(math.Log10(most))); players <= most; players += step {
		add(`<text x="%.0f" y="%d" text-anchor="middle">%v</text>`, x(players), bottom+20, players)
	}
	add(`<text x="%d" y="%d" text-anchor="middle">players</text>`, (left+right)/2, bottom+40)
	for i, s := range all {
		colour, line := colours[i%len(colours)], ""
		for _, p := range s.points {
			line += fmt.Sprintf("%.0f,%.0f ", x(p.players), y(p.cores))
		}
		add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, line, colour)
		for _, p := range s.points {
			fill := "#fff"
			if p.holds {
				fill = colour
			}
			add(`<circle cx="%.0f" cy="%.0f" r="4" fill="%s" stroke="%s" stroke-width="2"/>`, x(p.players), y(p.cores), fill, colour)
		}
		add(`<text x="%d" y="%d" fill="%s" font-weight="bold">%s</text>`, right+16, top+4+20*i, colour, html.EscapeString(s.name))
	}
	add(`</svg>`)
	return svg.String()
}
