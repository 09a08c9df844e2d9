// Package mishaps tests a whole realm against what has gone wrong on other game servers. docs/guarantees.md lists the cases.
package mishaps
