//go:build linux

package main

import "github.com/tickhold/tickhold/bench/peers/internal/stats"

// subject is an executable and what was measured of it.
type subject struct {
	Name     string              `json:"subject"`
	Holds    bool                `json:"holds"` // in most runs
	HeldRuns int                 `json:"held_runs"`
	Median   map[string]*float64 `json:"median"`
	Ratio    map[string]*float64 `json:"ratio"` // of each median to the first subject's
	Runs     []run               `json:"runs"`
	path     string
}

// metrics are the numbers that get a median and a ratio, in table order.
var metrics = []struct {
	name     string
	decimals int
	of       func(run) *float64
}{
	{"cores", 3, func(r run) *float64 { return &r.Cores }},
	{"cpu_us_per_client_update", 1, func(r run) *float64 { return &r.CPUUSPerClientUpdate }},
	{"whole_core_us_per_client_update", 1, func(r run) *float64 { return r.WholeCoreUS }},
	{"rss_mb", 0, func(r run) *float64 { return &r.RSSMB }},
	{"bytes_per_update", 1, func(r run) *float64 { return r.BytesPerUpdate }},
	{"dropped", 0, func(r run) *float64 { return new(float64(r.Dropped)) }},
	{"frames_per_client_s", 2, func(r run) *float64 { return &r.FramesPerClientS }},
	{"gap_p99_ms", 0, func(r run) *float64 { return &r.GapP99MS }},
	{"bytes_per_client_s", 0, func(r run) *float64 { return r.BytesPerClientS }},
	{"seen_mean", 1, func(r run) *float64 { return r.SeenMean }},
	{"updates_per_client_s", 0, func(r run) *float64 { return r.UpdatesPerClientS }},
	{"age_p50_ms", 0, func(r run) *float64 { return r.AgeP50MS }},
	{"age_p99_ms", 0, func(r run) *float64 { return r.AgeP99MS }},
	{"load_cores", 3, func(r run) *float64 { return &r.LoadCores }},
}

func summarize(subjects []subject) {
	for i := range subjects {
		s := &subjects[i]
		for _, r := range s.Runs {
			if r.Holds {
				s.HeldRuns++
			}
		}
		s.Holds = 2*s.HeldRuns > len(s.Runs)
		s.Median, s.Ratio = map[string]*float64{}, map[string]*float64{}
		for _, metric := range metrics {
			var values []float64
			for _, r := range s.Runs {
				if value := metric.of(r); value != nil {
					values = append(values, *value)
				}
			}
			s.Median[metric.name] = stats.Quantile(values, 0.5)
			s.Ratio[metric.name] = divide(s.Median[metric.name], subjects[0].Median[metric.name])
		}
	}
}

func divide(a, b *float64) *float64 {
	if a == nil || b == nil || *b == 0 {
		return nil
	}
	return new(*a / *b)
}
