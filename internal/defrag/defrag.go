// Package defrag empties sparse slabs by moving their blocks, so that the memory
// can go back to the system.
//
// The allocator cannot move a block by itself, as it does not know what links to
// it. So a pass walks every key and offers each of its blocks for relocation.
package defrag

import (
	"math"
	"time"

	"goredis/internal/clock"
	"goredis/internal/config"
	"goredis/internal/info"
	"goredis/internal/keyspace"
	"goredis/object"
	"goredis/zmalloc"
)

const (
	keysPerStep     = 32
	elementsAtOnce  = 32 // of each value; a bigger one gets steps of its own
	elementsPerStep = 256

	// A pass that moves under one block in futileShare is followed by a rest of
	// restFactor times its own length, and at least minRest.
	futileShare = 100
	restFactor  = 20
	minRest     = time.Second
)

// bigValue is a value that is part done. It is found again by name, as it may change between steps.
type bigValue struct {
	key      []byte
	typ      object.Type
	encoding string
	cursor   uint64
}

// pass is one walk over the databases.
type pass struct {
	db     int
	cursor uint64
	walked bool // the database's keys are done, though big may not be
	big    []bigValue

	started     int64
	startCounts zmalloc.Relocations
}

// Defragmenter runs a pass whenever the heap is fragmented enough.
type Defragmenter struct {
	// Timed, if set, hears how long each step took.
	Timed func(nanos int64)

	store  *keyspace.Store
	heap   *zmalloc.Heap
	clock  *clock.Clock
	pinned func() bool

	enabled                 bool
	ignoredBytes, threshold int

	pass      *pass // nil between passes
	restUntil int64

	keyHits, keyMisses, earlierNanos int64
	countsAtReset                    zmalloc.Relocations
}

// New returns a defragmenter that moves nothing while pinned reports true.
func New(store *keyspace.Store, clock *clock.Clock, pinned func() bool) *Defragmenter {
	return &Defragmenter{
		store: store, heap: store.Env.Heap, clock: clock, pinned: pinned,
		enabled: true, ignoredBytes: 4 << 20, threshold: 7, // just above the sixteenth that a pass may leave
	}
}

// Declare registers the settings.
func (d *Defragmenter) Declare(r *config.Registry) {
	r.Bool("activedefrag", &d.enabled)
	r.Bytes("active-defrag-ignore-bytes", &d.ignoredBytes, 1, math.MaxInt)
	r.Int("active-defrag-threshold-lower", &d.threshold, 0, 1000)
}

// Enabled reports whether activedefrag is on.
func (d *Defragmenter) Enabled() bool { return d.enabled }

// Running reports whether a pass is under way.
func (d *Defragmenter) Running() bool { return d.pass != nil }

// Step does a few tens of microseconds of work, and reports whether there is more.
func (d *Defragmenter) Step() bool {
	if !d.enabled && d.Running() {
		d.endPass()
	}
	if !d.enabled || d.pinned() || !d.Running() && !d.beginPass() {
		return false
	}
	start := d.clock.Nanos()
	switch p := d.pass; {
	case len(p.big) > 0:
		d.continueValue(d.store.DBs[p.db])
	case !p.walked:
		p.cursor = d.store.DBs[p.db].RelocateSome(p.cursor, keysPerStep, d.beginValue)
		p.walked = p.cursor == 0
	case p.db+1 < len(d.store.DBs):
		p.db, p.walked = p.db+1, false
	default:
		d.endPass()
	}
	if d.Timed != nil {
		d.Timed(d.clock.Tick() - start)
	}
	return true
}

func (d *Defragmenter) beginPass() bool {
	// Slabs that are about to empty by themselves are not worth a walk.
	if d.clock.Nanos() < d.restUntil || d.store.Reclaiming() {
		return false
	}
	stats := d.heap.Stats()
	if stats.Fragmented < d.ignoredBytes || stats.Fragmented*100 < stats.Used*d.threshold {
		return false
	}
	d.pass = &pass{started: d.clock.Nanos(), startCounts: d.heap.Relocations}
	return true
}

func (d *Defragmenter) endPass() {
	nanos, counts := d.passNanos(), d.heap.Relocations.Since(d.pass.startCounts)
	if counts.Moved*futileShare <= counts.Left {
		d.restUntil = d.clock.Nanos() + max(restFactor*nanos, int64(minRest))
	}
	d.earlierNanos += nanos
	d.pass = nil
}

func (d *Defragmenter) passNanos() int64 {
	if d.pass == nil {
		return 0
	}
	return d.clock.Nanos() - d.pass.started
}

func (d *Defragmenter) beginValue(e keyspace.Entry, entryMoved bool) {
	moved := d.heap.Relocations.Moved
	if value := e.Value(); value.Body() != 0 {
		if cursor := value.RelocateSome(0, elementsAtOnce); cursor != 0 {
			d.pass.big = append(d.pass.big, bigValue{append([]byte(nil), e.Key()...), value.Type(), value.Encoding(), cursor})
		}
	}
	if entryMoved || d.heap.Relocations.Moved != moved {
		d.keyHits++
	} else {
		d.keyMisses++
	}
}

func (d *Defragmenter) continueValue(db *keyspace.DB) {
	last := len(d.pass.big) - 1
	big := &d.pass.big[last]
	if e := db.Inspect(big.key); e.Exists() && e.Value().Type() == big.typ && e.Value().Encoding() == big.encoding {
		if big.cursor = e.Value().RelocateSome(big.cursor, elementsPerStep); big.cursor != 0 {
			return
		}
	}
	d.pass.big = d.pass.big[:last]
}

// WriteStats writes defragmentation's fields of INFO's Stats section.
func (d *Defragmenter) WriteStats(w *info.Writer) {
	counts := d.heap.Relocations.Since(d.countsAtReset)
	w.Field("active_defrag_hits", counts.Moved)
	w.Field("active_defrag_misses", counts.Left)
	w.Field("active_defrag_key_hits", d.keyHits)
	w.Field("active_defrag_key_misses", d.keyMisses)
	w.Field("total_active_defrag_time", time.Duration(d.earlierNanos+d.passNanos()).Milliseconds())
	w.Field("current_active_defrag_time", time.Duration(d.passNanos()).Milliseconds())
}

// ResetStats zeroes the counters.
func (d *Defragmenter) ResetStats() {
	d.keyHits, d.keyMisses, d.earlierNanos, d.countsAtReset = 0, 0, 0, d.heap.Relocations
}
