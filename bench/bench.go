package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// bench is one run of the benchmark.
type bench struct {
	options
	targets []target
	results []*result

	started time.Time
	total   int    // rows
	self    string // this program
	dir     string
	mutex   sync.Mutex // guards running, which a signal's clean-up reads
	running []*server
}

// A job measures rows that share their servers and data.
type job struct {
	rows []string
	run  func()
}

// A result is one row of the report.
type result struct {
	name     string // section/row
	unit     unit
	labels   []string  // of the columns, which are usually the targets
	samples  []samples // for each column
	averaged bool      // counts toward its section's geometric mean
	notes    []string
}

// samples are one server's rounds of one row.
type samples struct {
	values   []float64
	cpuNanos []float64 // the server's CPU time for each operation, where that applies
	err      error
}

func (s *samples) add(value, cpuNanos float64) {
	s.values, s.cpuNanos = append(s.values, value), append(s.cpuNanos, cpuNanos)
}

func (b *bench) plan() []job {
	jobs := slices.Concat(b.throughputJobs(), b.persistenceJobs(), b.memoryJobs(), b.latencyJobs(), b.stallJobs(),
		b.redisBenchmarkJobs(), b.growthJobs(), b.threadJobs())
	return slices.DeleteFunc(jobs, func(j job) bool { return !slices.ContainsFunc(j.rows, b.rows.MatchString) })
}

func (b *bench) runJobs(jobs []job) {
	b.started = time.Now()
	for _, j := range jobs {
		b.total += len(j.rows)
	}
	for _, j := range jobs {
		j.run()
	}
}

func newResult(name string, u unit, targets []target) *result {
	r := &result{name: name, unit: u, samples: make([]samples, len(targets))}
	for _, t := range targets {
		r.labels = append(r.labels, t.label)
	}
	return r
}

// finish adds a row to the report, and shows it as progress.
func (b *bench) finish(r *result) {
	b.results = append(b.results, r)
	if values := r.samples[0].values; strings.HasPrefix(r.name, "stall/") && len(values) > 1 && !math.IsNaN(values[0]) {
		r.notes = append(r.notes, fmt.Sprintf("worst of %d rounds: %.2f ms", len(values), slices.Max(values)))
	}
	var cells []string
	for i, label := range r.labels {
		cells = append(cells, label+" "+r.cell(i))
		if err := r.samples[i].err; err != nil {
			r.notes = append(r.notes, fmt.Sprintf("%s: %.200s", label, strings.Join(strings.Fields(err.Error()), " ")))
		}
	}
	fmt.Fprintf(os.Stderr, "[%d/%d %v] %s: %s  %s  %s\n", len(b.results), b.total, time.Since(b.started).Round(time.Second),
		r.name, strings.Join(cells, ", "), formatRatio(r.ratio()), strings.Join(r.notes, "; "))
}

// interleave measures the servers in turn, round after round, so that the
// machine's changing noise falls on all alike. Only the one being measured runs.
// A server that fails is left out of later rounds, and all of rows show its error.
func (b *bench) interleave(servers []*server, rounds int, rows []*result, measure func(i int, s *server) error) {
	errs := make([]error, len(servers))
	for round := range rounds {
		for turn := range servers {
			if i := (round + turn) % len(servers); errs[i] == nil {
				errs[i] = servers[i].awake(func(s *server) error { return measure(i, s) })
			}
		}
	}
	for _, r := range rows {
		for i := range r.samples {
			r.samples[i].err = errs[i]
		}
	}
}

// scaled applies -scale to the size of a dataset.
func (b *bench) scaled(n int) int { return max(int(float64(n)*b.scale), 1) }

// median returns NaN, which stands for no figure, if there are no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
