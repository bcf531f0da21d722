package memory

import (
	"math/bits"
	"runtime/debug"
	"time"

	"goredis/internal/keyspace"
)

// ReleasePeriod is how often [Releaser.Tick] is to be called.
const ReleasePeriod = 500 * time.Millisecond

const (
	freesPerStep = 1024
	// retainedWhileBusy is how much freed memory is kept for reuse while the heap is changing.
	retainedWhileBusy = 4 << 20
	// retainedAtLimit is the same while keys are being evicted.
	retainedAtLimit = 512 << 10

	// Go's heap is at rest when it has allocated less than quietBytes in a period,
	// and is then collected if that should win worthCollecting.
	quietBytes      = 256 << 10
	worthCollecting = 384 << 10
	// A heap this big may have been replies that slow clients have read since. That
	// allocates nothing, so it is collected again, at intervals that double.
	worthRetrying = 32 << 20
	// With more commands than this in a period, only a heap that big is collected. On a
	// single core, a forced collection can keep the loop waiting for several milliseconds.
	quietCommands = 20
)

// Releaser frees deleted values, and gives free memory back to the system.
type Releaser struct {
	store       *keyspace.Store
	ownsProcess bool

	usedAtTick     int
	commandsAtTick int64
	atRest         bool
	sweeping       bool // unused size classes are being trimmed, as they are once a period
	goAtTick       goHeap
	collected      bool // by the last tick
	goFloor        int  // what Go's heap held after that
	quietTicks     int  // in a row
}

// NewReleaser returns a releaser. Unless the server owns the process, it leaves Go's collector alone.
func NewReleaser(store *keyspace.Store, ownsProcess bool) *Releaser {
	return &Releaser{store: store, ownsProcess: ownsProcess}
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

// Tick notices when either heap has come to rest, given the number of commands run so far.
func (r *Releaser) Tick(commands int64) {
	used := r.store.Env.Heap.Used()
	r.atRest, r.usedAtTick = used == r.usedAtTick, used
	r.sweeping = true
	if r.ownsProcess {
		r.collectAtRest(commands-r.commandsAtTick > quietCommands)
	}
	r.commandsAtTick = commands
}

// collectAtRest clears up after a burst of traffic. Commands allocate so little
// that Go would otherwise keep the burst's buffers for minutes.
func (r *Releaser) collectAtRest(busy bool) {
	now := readGoHeap()
	held, quiet := now.objects+now.free, now.allocated-r.goAtTick.allocated < quietBytes
	if r.goAtTick = now; r.collected || held < r.goFloor {
		r.goFloor, r.collected = held, false
	}
	if r.quietTicks++; !quiet {
		r.quietTicks = 0
	}
	retry := held > worthRetrying && r.quietTicks >= 4 && bits.OnesCount(uint(r.quietTicks)) == 1
	if retry || quiet && (!busy || held > worthRetrying) && held-r.goFloor > max(worthCollecting, r.goFloor/8) {
		r.collected = true
		go collect()
	}
}

// collect runs twice, as what a sync.Pool holds outlives one collection.
func collect() {
	debug.FreeOSMemory()
	debug.FreeOSMemory()
}

// Purge gives back at once all that is free.
func (r *Releaser) Purge() {
	for r.store.Env.Heap.Trim(0) {
	}
	if r.ownsProcess {
		go collect()
	}
}
