package main

import (
	"slices"
	"strings"
)

// A figure names one of the values that an experiment yields.
type figure struct {
	name string
	unit unit
}

// An experiment yields its figures from one fresh server.
type experiment struct {
	figures  []figure
	settings []string
	variants []variant // optional
	averaged bool
	prepare  func(s *server) error // optional, and not measured
	repeats  bool                  // measure leaves the server fit for another round
	restarts bool                  // it does not, but is noisy enough to be worth a fresh server for each round
	measure  func(s *server) ([]float64, error)
	// measureCost replaces measure where the one figure comes with the CPU time of an operation.
	measureCost func(s *server) (value, cpuNanos float64, err error)
}

func (b *bench) experimentJob(e experiment) job {
	if e.variants == nil {
		e.variants = plain()
	}
	var names []string
	for _, v := range e.variants {
		for _, f := range e.figures {
			names = append(names, f.nameIn(v))
		}
	}
	return job{rows: names, run: func() {
		targets, columns := lineUp(b.targets, e.variants)
		rows := b.conduct(e, targets)
		for i, v := range e.variants {
			for j, f := range e.figures {
				b.finish(rows[j].pick(f.nameIn(v), columns[i]))
			}
		}
	}}
}

// nameIn puts the variant before the colon, if the name has one.
func (f figure) nameIn(v variant) string {
	if subject, part, found := strings.Cut(f.name, ": "); found {
		return subject + v.name + ": " + part
	}
	return f.name + v.name
}

// conduct returns a row for each figure, with a column for each target.
func (b *bench) conduct(e experiment, targets []target) []*result {
	var rows []*result
	for _, f := range e.figures {
		r := newResult(f.name, f.unit, targets)
		r.averaged, rows = e.averaged, append(rows, r)
	}
	for start := 0; start == 0 || e.restarts && start < b.rounds && !failed(rows); start++ {
		b.measureOnFresh(e, targets, rows)
	}
	return rows
}

func failed(rows []*result) bool {
	return slices.ContainsFunc(rows[0].samples, func(s samples) bool { return s.err != nil })
}

func (b *bench) measureOnFresh(e experiment, targets []target, rows []*result) {
	servers := b.startAll(targets, e.settings, e.prepare)
	defer b.stopAll(servers)
	rounds := 1
	if e.repeats {
		rounds = b.rounds
	}
	b.interleave(servers, rounds, rows, func(i int, s *server) error {
		if e.measureCost != nil {
			value, cpuNanos, err := e.measureCost(s)
			rows[0].samples[i].add(value, cpuNanos)
			return err
		}
		values, err := e.measure(s)
		for figure, value := range values {
			rows[figure].samples[i].values = append(rows[figure].samples[i].values, value)
		}
		return err
	})
}
