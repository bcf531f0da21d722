package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"goredis/bench/load"
)

// A suite is rows that run, in order, on one dataset, once for each of its shapes.
type suite struct {
	family   string
	shapes   []shape
	settings []string
	fill     func(s shape, send load.Send) // optional
	rows     []row
}

// A row is an operation of one or more commands. It has to leave the data as
// large as it found it, and cost the same however often it is repeated.
type row struct {
	name string
	add  func(*op)
	// work is roughly how many elements an operation handles, a byte being a
	// fiftieth of one. Rows with more of it are pipelined less deeply.
	work        func(shape) int
	floor       func(shape) floorWork // optional
	subscribers int
	replica     bool
}

const (
	defaultDepth = 64
	batchWork    = 8192
	luaFamily    = "lua"
	channel      = "news"
)

func (b *bench) throughputJobs() []job {
	var jobs []job
	for _, su := range slices.Concat(stringSuites(), collectionSuites(), specialSuites(), serviceSuites()) {
		var shapes []shape
		for _, s := range su.shapes {
			if s = b.resize(s); !slices.Contains(shapes, s) {
				shapes = append(shapes, s)
				jobs = append(jobs, b.suiteJob(su, s))
			}
		}
	}
	return jobs
}

// resize applies the flags to a shape. Scaling a few huge keys makes each larger; otherwise it makes more keys.
func (b *bench) resize(s shape) shape {
	if s.items > 100*s.keys {
		s.items = max(b.scaled(s.items), 600)
	} else {
		s.keys = b.scaled(s.keys)
	}
	if s.items > 0 && b.items > 0 {
		s.keys, s.items = max(s.keys*s.items/b.items, 1), b.items
	}
	if s.bytes > 0 && b.bytes > 0 {
		const datasetBytes = 1 << 30
		s.keys, s.bytes = max(min(s.keys, b.scaled(datasetBytes)/b.bytes/max(s.items, 1)), 1), b.bytes
	}
	s.prefix = b.keyPrefix
	return s
}

func (b *bench) suiteJob(su suite, s shape) job {
	var rows []row
	var names []string
	for _, r := range su.rows {
		if name := fmt.Sprintf("throughput/%s: %s (%s)", su.family, r.name, s); b.rows.MatchString(name) {
			rows, names = append(rows, r), append(names, name)
		}
	}
	return job{rows: names, run: func() {
		var prepare func(*server) error
		if su.fill != nil {
			prepare = filler(s, su.fill)
		}
		servers := b.startAll(b.targets, su.settings, prepare)
		defer b.stopAll(servers)
		for i, r := range rows {
			result := b.measureRow(names[i], r, s, servers)
			result.averaged = su.family != luaFamily
			b.finish(result)
		}
	}}
}

func (b *bench) measureRow(name string, r row, s shape, servers []*server) *result {
	work := 1
	if r.work != nil {
		work = max(r.work(s), 1)
	}
	depth := cmp.Or(b.depth, max(min(defaultDepth, batchWork/work), 1))
	// A script need not be longer than the fastest server could get through.
	const fastestOperation = 100 * time.Nanosecond
	limit := b.rounds * int(b.length/fastestOperation) / max(work/10, 1)
	script := s.script(b.clients+b.clients%2, depth, limit, r.add) // Some rows pair the clients up.
	runtime.GC()

	targets := b.targets
	if r.floor != nil {
		floor := []target{b.floorTarget(r.floor(s))}
		floorServer := b.startAll(floor, nil, nil)
		defer b.stopAll(floorServer)
		targets, servers = slices.Concat(targets, floor), slices.Concat(servers, floorServer)
	}
	out := newResult(name, perSecond, targets)
	trials := make([]trial, len(servers))
	trials[0].countsAllocations = true
	b.interleave(servers, b.rounds, []*result{out}, func(i int, server *server) error {
		return trials[i].round(server, script, r, b.length, &out.samples[i])
	})
	for i := range trials {
		trials[i].close()
		if t := trials[i]; t.idle < t.elapsed/20 && t.cpuNanos < 0.9*float64(t.elapsed) {
			out.notes = append(out.notes, "the load did not saturate "+targets[i].label)
		}
	}
	if each := trials[0].allocations / float64(trials[0].operations); each >= 0.01 {
		out.notes = append(out.notes, fmt.Sprintf("%.2f Go allocations", each))
	}
	if r.floor != nil {
		out.noteFloor()
	}
	return out
}

// noteFloor turns the last column, the floor's, into a note that says how near the first came to it.
func (r *result) noteFloor() {
	last := len(r.samples) - 1
	note := "floor " + r.cell(last)
	if err := r.samples[last].err; err != nil {
		note += fmt.Sprintf(": %.200q", err)
	} else if r.samples[0].err == nil {
		note += fmt.Sprintf(", %.0f%% reached", 100*median(r.samples[0].values)/median(r.samples[last].values))
	}
	r.labels, r.samples, r.notes = r.labels[:last], r.samples[:last], append(r.notes, note)
}

// A trial is one server's rounds of a row.
type trial struct {
	generator             *load.Generator
	countsAllocations     bool
	operations            int
	elapsed, idle         time.Duration
	cpuNanos, allocations float64
}

func (t *trial) round(s *server, script load.Script, r row, length time.Duration, into *samples) error {
	if t.generator == nil {
		if err := t.connect(s, script, r); err != nil {
			return err
		}
	}
	// The warm-up also lets the server catch up on the timers that it missed while paused.
	if _, err := t.generator.Run(length / 8); err != nil {
		return err
	}
	// INFO itself allocates, so two readings in a row say how much to take off.
	earlier, allocations, cpu := t.allocated(s), t.allocated(s), s.cpuNanos()
	run, err := t.generator.Run(length)
	if err != nil {
		return err
	}
	cpu = s.cpuNanos() - cpu
	t.allocations += t.allocated(s) - allocations - (allocations - earlier)
	t.operations, t.elapsed, t.idle, t.cpuNanos = t.operations+run.Operations, t.elapsed+run.Elapsed, t.idle+run.Idle, t.cpuNanos+cpu
	into.add(float64(run.Operations)/run.Elapsed.Seconds(), cpu/float64(run.Operations))
	if r.replica && !hasReplica(s) {
		return errors.New("the replica was dropped")
	}
	return nil
}

func (t *trial) allocated(s *server) float64 {
	if !t.countsAllocations {
		return 0 // and a floor would take INFO for one of its row's requests
	}
	return s.info("go_allocations")
}

func (t *trial) connect(s *server, script load.Script, r row) error {
	var err error
	if t.generator, err = load.Connect(s.Addr, script); err != nil {
		return err
	}
	for range r.subscribers {
		if err := t.generator.Subscribe(channel); err != nil {
			return err
		}
	}
	if !r.replica {
		return nil
	}
	if math.IsNaN(s.info("repl_backlog_size")) {
		return errors.New("the server does not replicate")
	}
	err = t.generator.Replicate()
	for deadline := time.Now().Add(time.Minute); err == nil && !hasReplica(s); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("the replica did not come online")
		}
		_, err = t.generator.Run(time.Millisecond) // Running is what reads the snapshot.
	}
	return err
}

func hasReplica(s *server) bool {
	info, _ := s.conn.Call("INFO", "replication") // A failure leaves no fields.
	return strings.Contains(info.Field("slave0"), "state=online")
}

func (t *trial) close() {
	if t.generator != nil {
		t.generator.Close()
	}
}
