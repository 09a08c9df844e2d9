// Package bench holds Tickhold's benchmarks, in one package so that profiling flags work:
//
//	go test -bench . ./bench
//
// Names are key=value, for benchstat. The folder peers compares Tickhold with other servers.
package bench
