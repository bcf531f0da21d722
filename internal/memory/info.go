package memory

import "goredis/internal/info"

// WriteInfo writes INFO's Memory section.
func (m *Accountant) WriteInfo(w *info.Writer) {
	a := m.Account()
	w.Bytes("used_memory", a.Used())
	w.Bytes("used_memory_rss", a.Resident)
	w.Bytes("used_memory_peak", a.Peak)
	w.Field("used_memory_peak_time", m.peakAt)
	w.Fieldf("used_memory_peak_perc", "%.2f%%", 100*Ratio(a.Used(), a.Peak))
	w.Field("used_memory_overhead", a.Overhead())
	w.Field("used_memory_startup", a.Startup)
	w.Field("used_memory_dataset", a.Dataset())
	w.Fieldf("used_memory_dataset_perc", "%.2f%%", a.DatasetPercent())
	w.Field("allocator_allocated", a.Heap.Used)
	w.Field("allocator_active", a.HeapActive())
	w.Field("allocator_resident", a.HeapResident())
	w.Bytes("total_system_memory", machineBytes())
	w.Bytes("maxmemory", m.Evictor.Limit())
	w.Field("maxmemory_policy", m.Evictor.Policy())
	for _, gap := range a.Gaps() {
		w.Field(gap.infoName+"_ratio", gap.Ratio())
		w.Field(gap.infoName+"_bytes", gap.Bytes())
	}
	w.Field("mem_not_counted_for_evict", a.OutsideHeap()+m.Store.HeldForSnapshot())
	w.Field("mem_replication_backlog", a.Backlog)
	w.Field("mem_total_replication_buffers", a.Backlog+a.Replicas)
	w.Field("mem_clients_slaves", a.Replicas)
	w.Field("mem_clients_normal", a.Clients)
	w.Field("mem_aof_buffer", a.AOFBuffer)
	w.Field("mem_allocator", "zmalloc")
	w.Field("mem_overhead_db_hashtable_rehashing", a.Tables.OldBuckets)
	w.Field("active_defrag_running", m.Defragmenter.Running())
	w.Field("lazyfree_pending_objects", m.Store.Doomed())
	w.Field("lazyfreed_objects", m.Store.Stats.FreedLater)

	goHeap := m.Collector.read()
	w.Field("go_heap_bytes", goHeap.objects)
	w.Field("go_allocations", goHeap.allocations)
}

// Gap compares one measure of memory with a narrower one.
type Gap struct {
	// RatioName and BytesName are its names in MEMORY STATS.
	RatioName, BytesName string

	infoName     string
	outer, inner int
}

// Ratio returns the wider measure over the narrower.
func (g Gap) Ratio() float64 { return Ratio(g.outer, g.inner) }

// Bytes returns their difference.
func (g Gap) Bytes() int { return g.outer - g.inner }

// Gaps returns the three steps from live blocks to the resident set, and then the whole way.
func (a Account) Gaps() []Gap {
	return []Gap{
		{"allocator-fragmentation.ratio", "allocator-fragmentation.bytes", "allocator_frag", a.HeapActive(), a.Heap.Used},
		{"allocator-rss.ratio", "allocator-rss.bytes", "allocator_rss", a.HeapResident(), a.HeapActive()},
		{"rss-overhead.ratio", "rss-overhead.bytes", "rss_overhead", a.Resident, a.HeapResident()},
		{"fragmentation", "fragmentation.bytes", "mem_fragmentation", a.Resident, a.Used()},
	}
}
