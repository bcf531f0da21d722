package memory

import (
	"time"

	"goredis/internal/keyspace"
)

// ReleasePeriod is how often [Releaser.Tick] and [Collector.Tick] are to be called.
const ReleasePeriod = 500 * time.Millisecond

const (
	freesPerStep = 1024
	// retainedWhileBusy is how much freed memory is kept for reuse while the heap is changing.
	retainedWhileBusy = 4 << 20
	// retainedAtLimit is the same while keys are being evicted.
	retainedAtLimit = 512 << 10
)

// Releaser frees deleted values, and gives free memory back to the system.
type Releaser struct {
	store     *keyspace.Store
	collector *Collector

	usedAtTick int
	atRest     bool
	sweeping   bool // unused size classes are being trimmed, as they are once a period
}

// NewReleaser returns a releaser.
func NewReleaser(store *keyspace.Store, collector *Collector) *Releaser {
	return &Releaser{store: store, collector: collector}
}

// Step does a few tens of microseconds of work, and reports whether there is more.
func (r *Releaser) Step() bool {
	heap, keep := r.store.Env.Heap, retainedWhileBusy
	if r.atRest && heap.Used() == r.usedAtTick {
		keep = 0
	}
	if r.sweeping = r.sweeping && heap.TrimUnusedClass(); r.sweeping {
		return true
	}
	return r.store.Reclaim(freesPerStep) || heap.Trim(keep)
}

// TrimAtLimit is [Releaser.Step] for a server at its memory limit, which keeps less in hand.
func (r *Releaser) TrimAtLimit() bool { return r.store.Env.Heap.Trim(retainedAtLimit) }

// Tick notices when the heap has come to rest.
func (r *Releaser) Tick() {
	used := r.store.Env.Heap.Used()
	r.atRest, r.usedAtTick = used == r.usedAtTick, used
	r.sweeping = true
}

// Purge gives back at once all that is free.
func (r *Releaser) Purge() {
	for r.store.Env.Heap.Trim(0) {
	}
	r.collector.Collect()
}
