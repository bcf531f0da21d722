package memory

import (
	"math/bits"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// ballastSize is added to the garbage that Go allows between collections. Without it that is
	// 2 MiB, which the buffers of one snapshot use up. On a single core, a collection can keep
	// the loop waiting for several milliseconds.
	ballastSize = 4 << 20

	// Go's heap is at rest when it has allocated less than quietBytes in a period,
	// and is then collected if that should win worthCollecting.
	quietBytes      = 256 << 10
	worthCollecting = 384 << 10
	// A heap this big may have been replies that slow clients have read since. That
	// allocates nothing, so it is collected again, at intervals that double.
	worthRetrying = 32 << 20
	// With more commands than this in a period, only a heap that big is collected.
	quietCommands = 20
)

// Collector moves the collections of Go's heap from when the server is busy to when it is at rest.
type Collector struct {
	ownsProcess bool
	ballast     []byte // never touched, so never resident

	commandsAtTick int64
	atTick         goHeap
	collected      bool // by the last tick
	floor          int  // what the heap held after that
	quietTicks     int  // in a row
}

// NewCollector returns a collector. Unless the server owns the process, it only takes readings.
func NewCollector(ownsProcess bool) *Collector {
	c := &Collector{ownsProcess: ownsProcess}
	if ownsProcess {
		c.ballast = make([]byte, ballastSize)
	}
	return c
}

// Tick clears up after a burst of traffic, given the number of commands run so far.
// Commands allocate so little that Go would otherwise keep the burst's buffers for minutes.
func (c *Collector) Tick(commands int64) {
	if !c.ownsProcess {
		return
	}
	now := c.read()
	held := now.objects + now.free
	quiet := now.allocated-c.atTick.allocated < quietBytes
	ran := commands - c.commandsAtTick
	busy := ran > quietCommands || ran < 0 // CONFIG RESETSTAT hides how many ran
	if c.atTick, c.commandsAtTick = now, commands; c.collected || held < c.floor {
		c.floor, c.collected = held, false
	}
	if c.quietTicks++; !quiet {
		c.quietTicks = 0
	}
	retry := held > worthRetrying && c.quietTicks >= 4 && bits.OnesCount(uint(c.quietTicks)) == 1
	if retry || quiet && (!busy || held > worthRetrying) && held-c.floor > max(worthCollecting, c.floor/8) {
		c.collected = true
		c.Collect()
	}
}

// Collect starts giving back all of Go's heap that is free.
func (c *Collector) Collect() {
	if c.ownsProcess {
		go func() {
			debug.FreeOSMemory()
			debug.FreeOSMemory() // what a sync.Pool holds outlives one collection
		}()
	}
}

// goHeap is the state of Go's own heap, which has the buffers and scripts of every server in the process.
type goHeap struct {
	objects     int // live or not yet collected, apart from the ballast
	free        int // resident and empty
	allocated   int // since the start
	allocations int
}

func (c *Collector) read() goHeap {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/allocs:objects"},
	}
	metrics.Read(samples)
	value := func(i int) int { return int(samples[i].Value.Uint64()) }
	return goHeap{value(0) - len(c.ballast), value(1), value(2), value(3)}
}
