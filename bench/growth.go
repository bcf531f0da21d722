package main

import (
	"runtime"
	"slices"
	"time"

	"goredis/bench/load"
)

const (
	growthSection = "growth"
	growthFactor  = 10
)

// A complexity is what Redis's documentation promises, n being the keys or the one key's elements.
type complexity string

const (
	constant    complexity = "O(1)"
	logarithmic complexity = "O(log n)"
	linear      complexity = "O(n)"
)

// A growthSuite is a dataset, and the operations to time on it at two sizes.
type growthSuite struct {
	family  string
	shape   shape      // with a size of zero, in keys or else in items
	loading complexity // of adding one item
	fill    func(shape, load.Send)
	rows    []growthRow
}

type growthRow struct {
	name string
	complexity
	add func(*op)
}

// growthJobs compare the first server with itself, at the usual size and at ten times that.
// Times are the server's CPU time with polling off, so that the load's own speed does not count.
func (b *bench) growthJobs() []job {
	var jobs []job
	for _, su := range growthSuites() {
		prefix := growthSection + "/" + su.family + ": "
		su.rows = slices.DeleteFunc(su.rows, func(r growthRow) bool { return !b.rows.MatchString(prefix + r.name) })
		names := []string{prefix + "loading, for each item", prefix + "memory, for each item"}
		for _, r := range su.rows {
			names = append(names, prefix+r.name)
		}
		jobs = append(jobs, job{rows: names, run: func() { b.measureGrowth(su, names) }})
	}
	return jobs
}

func (b *bench) measureGrowth(su growthSuite, names []string) {
	sizes := []int{b.scaled(1e6), growthFactor * b.scaled(1e6)}
	targets, shapes := make([]target, len(sizes)), make([]shape, len(sizes))
	for i, size := range sizes {
		targets[i], shapes[i] = unpolled(b.targets[0]), su.shape
		targets[i].label, shapes[i].prefix = "n = "+count(size), b.keyPrefix
		if su.shape.keys == 0 {
			shapes[i].keys = size
		} else {
			shapes[i].items = size
		}
	}
	servers := b.startAll(targets, nil, nil)
	defer b.stopAll(servers)
	finish := func(r *result, c complexity) {
		r.notes = append(r.notes, string(c))
		b.finish(r)
	}

	loading, memory := newResult(names[0], nanoseconds, targets), newResult(names[1], bytesEach, targets)
	b.interleave(servers, 1, []*result{loading, memory}, func(i int, s *server) error {
		b.settle() // or what the start left behind would be taken off the memory
		cpu, resident := s.cpuNanos(), s.residentBytes()
		s.err = filler(shapes[i], su.fill)(s) // which fails the later rows too
		b.settle()
		loading.samples[i].values = []float64{(s.cpuNanos() - cpu) / float64(sizes[i])}
		memory.samples[i].values = []float64{(s.residentBytes() - resident) / float64(sizes[i])}
		return s.err
	})
	finish(loading, su.loading)
	finish(memory, constant)
	for i, r := range su.rows {
		out := newResult(names[2+i], nanoseconds, targets)
		b.timeOperation(out, r, shapes, servers)
		finish(out, r.complexity)
	}
}

// timeOperation runs a row on each server, with requests that suit the size of its data.
func (b *bench) timeOperation(out *result, r growthRow, shapes []shape, servers []*server) {
	clients, depth, limit, rounds, length := b.clients, defaultDepth, b.rounds*int(b.length/time.Microsecond), b.rounds, b.length/3
	if r.complexity == linear {
		clients, depth, limit, rounds = 1, 1, 1<<14, min(rounds, 3) // One operation may outlast a round.
	}
	var scripts []load.Script
	for _, s := range shapes {
		scripts = append(scripts, s.script(clients, depth, limit, r.add))
	}
	runtime.GC()
	trials := make([]trial, len(servers))
	b.interleave(servers, rounds, []*result{out}, func(i int, s *server) error {
		return trials[i].round(s, scripts[i], row{}, length, &out.samples[i])
	})
	for i := range trials {
		trials[i].close()
		out.samples[i].values, out.samples[i].cpuNanos = out.samples[i].cpuNanos, nil
	}
}
