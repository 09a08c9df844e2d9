//go:build linux

package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// printTable prints a column for each subject, with its ratio to the first in brackets.
func printTable(out io.Writer, r results) error {
	fmt.Fprintf(out, "%s: %d players, %d per map, side %d; median of %d x %d s\n\n",
		r.Name, r.Players, r.PerMap, r.Side, r.Repeat, r.Seconds)
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(label string, cell func(column int, s subject) string) {
		fmt.Fprint(table, label)
		for column, s := range r.Subjects {
			fmt.Fprint(table, "\t", cell(column, s))
		}
		fmt.Fprintln(table)
	}
	row("", func(_ int, s subject) string { return s.Name })
	row("holds", func(_ int, s subject) string { return fmt.Sprintf("%t (%d/%d)", s.Holds, s.HeldRuns, r.Repeat) })
	for _, metric := range metrics {
		row(metric.name, func(column int, s subject) string {
			median, ratio := s.Median[metric.name], s.Ratio[metric.name]
			switch {
			case median == nil:
				return "-"
			case ratio == nil || column == 0:
				return fmt.Sprintf("%.*f", metric.decimals, *median)
			default:
				return fmt.Sprintf("%.*f (%.2fx)", metric.decimals, *median, *ratio)
			}
		})
	}
	return table.Flush()
}
