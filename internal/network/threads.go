package network

import (
	"context"
	"runtime/pprof"
	"sync"
	"sync/atomic"

	"goredis/ae"
	"goredis/internal/dispatch"
	"goredis/internal/keyspace"
)

// With I/O threads all the loops have stacks that start alike, so in a CPU
// profile the command goroutine's samples have the label ProfileLabel=CommandRole.
const (
	ProfileLabel = "loop"
	CommandRole  = "command"
)

const (
	maxInFlight = 1 << 20
	// The threads are woken for the replies to about this many requests: seldom enough
	// to cost little, and often enough that they write while the next requests run.
	groupRequests = 4 * dispatch.Window
	// A client with this many requests in one read fetches its keys well enough alone.
	deepPipeline = 16
)

// An ioThread is a loop that reads, parses and writes for the command goroutine.
type ioThread struct {
	loop   *ae.Loop
	outbox *ae.Outbox // the command goroutine's
}

// An arrival is a read of size bytes from an I/O thread, or some other event that keeps its place among the reads.
type arrival struct {
	from   *connection
	size   int
	parcel *parcel
	event  func()
}

// threads is the traffic between the I/O threads and the command goroutine.
type threads struct {
	ioThreads  []*ioThread
	nextThread atomic.Uint64
	drain      func()

	arriving sync.Mutex // guards the next two
	inbox    []arrival
	inFlight int // bytes in the inbox

	spareInbox []arrival
	toWarm     [][][]byte
}

func (n *Network) startThreads() (err error) {
	if n.Options.IOThreads == 1 {
		return nil
	}
	var started []*ioThread
	for err == nil && len(started) < n.Options.IOThreads {
		loop := ae.New()
		if err = loop.Start(); err == nil {
			started = append(started, &ioThread{loop, loop.NewOutbox()})
		}
	}
	n.loop.Do(func() {
		n.ioThreads = started
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(ProfileLabel, CommandRole)))
	})
	return err
}

func (c *connection) threaded() bool { return c.thread != nil }

func (c *connection) onCommandLoop(f func()) {
	if c.threaded() {
		c.network.handOver(arrival{event: f})
	} else {
		f()
	}
}

// handOver passes an arrival to the command goroutine. Parsing is faster than running, so a
// thread that is far ahead waits, and the rest of a long pipeline stays in its socket.
func (n *Network) handOver(a arrival) {
	n.arriving.Lock()
	if len(n.inbox) == 0 {
		n.loop.Post(n.drain)
	}
	n.inbox, n.inFlight = append(n.inbox, a), n.inFlight+a.size
	farAhead := a.size > 0 && n.inFlight > maxInFlight
	n.arriving.Unlock()
	if farAhead {
		n.loop.Do(func() {})
	}
}

// drainInbox takes all that has arrived, and runs it in groups that wait for memory together.
func (n *Network) drainInbox() {
	n.arriving.Lock()
	arrivals := n.inbox
	n.inbox, n.inFlight = n.spareInbox, 0
	n.arriving.Unlock()
	for rest := arrivals; len(rest) > 0; {
		group := n.warmGroup(rest)
		for _, a := range group {
			if a.event != nil {
				a.event()
			} else {
				a.from.received(a.size, a.parcel)
			}
		}
		n.postReplies()
		rest = rest[len(group):]
	}
	clear(arrivals)
	n.spareInbox = arrivals[:0]
}

// warmGroup returns the first few arrivals, having fetched the keys of the shallow ones that share a database.
func (n *Network) warmGroup(arrivals []arrival) []arrival {
	var db *keyspace.DB
	taken := 0
	for requests := 0; taken < len(arrivals) && requests < groupRequests; taken++ {
		a := arrivals[taken]
		if a.parcel == nil {
			continue
		}
		batch, own := &a.parcel.batch, a.from.client.DB
		requests += batch.Len()
		if batch.Len() >= deepPipeline || own == nil || db != nil && own != db {
			continue
		}
		if len(n.toWarm)+batch.Len() > dispatch.Window {
			break
		}
		db = own
		for i := range batch.Len() {
			n.toWarm = append(n.toWarm, batch.Args(i))
		}
	}
	if taken > 1 && db != nil {
		n.dispatcher.Warm(db, n.toWarm)
	}
	clear(n.toWarm)
	n.toWarm = n.toWarm[:0]
	return arrivals[:taken]
}

// postReplies follows every run of flushes.
func (n *Network) postReplies() {
	for _, t := range n.ioThreads {
		t.outbox.Post()
	}
}
