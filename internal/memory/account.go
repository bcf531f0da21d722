// Package memory accounts for the server's memory, and gives what is free back to the system.
package memory

import (
	"goredis/internal/client"
	"goredis/internal/defrag"
	"goredis/internal/dispatch"
	"goredis/internal/evict"
	"goredis/internal/keyspace"
	"goredis/zmalloc"
)

// Accountant gathers figures from the owners of memory.
type Accountant struct {
	Store        *keyspace.Store
	Clients      *client.Registry
	Dispatcher   *dispatch.Dispatcher
	Evictor      *evict.Evictor
	Defragmenter *defrag.Defragmenter
	Collector    *Collector

	// These report memory on Go's heap.
	Replication func() (backlog, replicaBuffers int)
	Scripts     func() (cached, functions int)
	AOFBuffer   func() int

	startup, peak int
	peakAt        int64 // Unix seconds
	outsideHeap   int   // at the last account
}

// Account is the use of memory at one moment, in bytes.
type Account struct {
	Heap     zmalloc.Stats
	Resident int

	Startup, Peak int

	Clients, Replicas, Backlog, AOFBuffer, Scripts, Functions int

	Keys      int
	Tables    keyspace.Overhead // of all the databases
	Rehashing int               // a number of databases
}

// OutsideHeap returns the buffers and scripts, which maxmemory does not count.
func (a Account) OutsideHeap() int {
	return a.Clients + a.Replicas + a.Backlog + a.AOFBuffer + a.Scripts + a.Functions
}

// Used is used_memory.
func (a Account) Used() int { return a.Heap.Used + a.OutsideHeap() }

// Overhead returns the part of [Account.Used] that is not keys or values.
func (a Account) Overhead() int {
	return min(a.Startup+a.Tables.Buckets+a.Tables.Deadlines, a.Heap.Used) + a.OutsideHeap()
}

// Dataset returns the size of the keys and values.
func (a Account) Dataset() int { return a.Used() - a.Overhead() }

// DatasetPercent returns the dataset's share of the memory taken since the start.
func (a Account) DatasetPercent() float64 { return 100 * Ratio(a.Dataset(), a.Used()-a.Startup) }

// HeapActive returns the heap's live blocks and the holes among them.
func (a Account) HeapActive() int { return a.Heap.Used + a.Heap.Fragmented }

// HeapResident adds to that what is free and not yet given back.
func (a Account) HeapResident() int { return a.HeapActive() + a.Heap.Retained }

// Ratio divides one size by another, which may be 0.
func Ratio(a, b int) float64 { return float64(a) / float64(max(b, 1)) }

// Start records the memory of the empty server.
func (m *Accountant) Start() error {
	m.startup = m.Store.Env.Heap.Used()
	return nil
}

// NotePeak samples the use of memory. Its cost does not grow with the number of clients.
func (m *Accountant) NotePeak() {
	if used := m.Store.Env.Heap.Used() + m.outsideHeap; used > m.peak {
		m.peak, m.peakAt = used, m.Store.Now/1000
	}
}

// ResetPeak forgets the peak.
func (m *Accountant) ResetPeak() { m.peak = 0 }

// Account returns the present figures.
func (m *Accountant) Account() Account {
	a := Account{Heap: m.Store.Env.Heap.Stats(), Resident: residentBytes(), Startup: m.startup}
	for _, c := range m.Clients.All() {
		if c.Is(client.Replica) {
			a.Replicas += m.Dispatcher.Holdings(c)
		} else {
			a.Clients += m.Dispatcher.Holdings(c)
		}
	}
	if m.Replication != nil {
		var buffers int
		a.Backlog, buffers = m.Replication()
		a.Replicas += buffers
	}
	a.Scripts, a.Functions = m.Scripts()
	a.AOFBuffer = m.AOFBuffer()
	for _, db := range m.Store.DBs {
		table := db.Overhead()
		a.Keys += db.Len()
		a.Tables.Buckets += table.Buckets
		a.Tables.OldBuckets += table.OldBuckets
		a.Tables.Deadlines += table.Deadlines
		a.Rehashing += min(table.OldBuckets, 1)
	}
	m.outsideHeap = a.OutsideHeap()
	m.NotePeak()
	a.Peak = m.peak
	return a
}
