// Package faults tests the real binary, with bots at play, while its process, its Redis or its machine fails.
// TICKHOLD_TEST_LONG=1 selects the long form. docs/guarantees.md lists the cases.
package faults
