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
	total   int // rows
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
	samples  []samples // for each target
	averaged bool      // counts toward its section's geometric mean
	notes    []string
}

// samples are one server's rounds of one row.
type samples struct {
	values   []float64
	cpuNanos []float64 // the server's CPU time for each operation, where that applies
	err      error
}

func (b *bench) plan() []job {
	jobs := slices.Concat(b.throughputJobs(), b.persistenceJobs(), b.memoryJobs(), b.latencyJobs(), b.stallJobs(), b.redisBenchmarkJobs())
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

func (b *bench) newResult(name string, u unit) *result {
	return &result{name: name, unit: u, samples: make([]samples, len(b.targets))}
}

// finish adds a row to the report, and shows it as progress.
func (b *bench) finish(r *result) {
	b.results = append(b.results, r)
	var cells []string
	for i, t := range b.targets {
		cells = append(cells, t.label+" "+r.cell(i))
		if err := r.samples[i].err; err != nil {
			r.notes = append(r.notes, fmt.Sprintf("%s: %.200s", t.label, strings.Join(strings.Fields(err.Error()), " ")))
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

// A figure names one of the values that an experiment yields.
type figure struct {
	name string
	unit unit
}

// An experiment yields its figures from one fresh server.
type experiment struct {
	figures  []figure
	settings []string
	averaged bool
	prepare  func(s *server) error // optional, and not measured
	repeats  bool                  // measure leaves the server fit for another round
	measure  func(s *server) ([]float64, error)
}

func (b *bench) experimentJob(e experiment) job {
	var names []string
	for _, f := range e.figures {
		names = append(names, f.name)
	}
	return job{rows: names, run: func() {
		var rows []*result
		for _, f := range e.figures {
			rows = append(rows, b.newResult(f.name, f.unit))
		}
		servers := b.startAll(b.targets, e.settings, e.prepare)
		defer b.stopAll(servers)
		rounds := 1
		if e.repeats {
			rounds = b.rounds
		}
		b.interleave(servers, rounds, rows, func(i int, s *server) error {
			values, err := e.measure(s)
			for figure, value := range values {
				rows[figure].samples[i].values = append(rows[figure].samples[i].values, value)
			}
			return err
		})
		for _, r := range rows {
			r.averaged = e.averaged
			b.finish(r)
		}
	}}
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
