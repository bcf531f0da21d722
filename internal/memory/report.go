package memory

import (
	"fmt"
	"strings"
)

// leastJudged is the size below which a finding is noise.
const leastJudged = 16 << 20

func megabytes(n int) string { return fmt.Sprintf("%.1f MB", float64(n)/1e6) }

// Diagnose returns MEMORY DOCTOR's report.
func (m *Accountant) Diagnose() string {
	return m.Account().diagnose(m.Evictor.Limit(), m.Evictor.Policy(), m.Defragmenter.Enabled())
}

func (a Account) diagnose(limit int, policy string, defragmenting bool) string {
	var report strings.Builder
	note := func(found bool, format string, args ...any) {
		if found {
			fmt.Fprintf(&report, "* "+format+"\n", args...)
		}
	}
	large := func(n, percentOfData int) bool { return n > leastJudged && n*100 > a.Heap.Used*percentOfData }

	note(limit > 0 && policy == "noeviction" && Ratio(a.Heap.Used, limit) > 0.9,
		"The data takes %s of the %s that maxmemory allows, and writes are refused at that limit. Raise it, or choose a maxmemory-policy that evicts.",
		megabytes(a.Heap.Used), megabytes(limit))
	note(large(a.Peak-a.Used(), 50),
		"The peak was %s, against %s now. Size the machine for the peak; CONFIG RESETSTAT forgets it.", megabytes(a.Peak), megabytes(a.Used()))
	remedy := "CONFIG SET activedefrag yes wins them back."
	if defragmenting {
		remedy = "Defragmentation wins them back once they pass its thresholds, except during a snapshot."
	}
	note(large(a.Heap.Fragmented, 15), "%s are holes between live blocks. %s", megabytes(a.Heap.Fragmented), remedy)
	note(large(a.Heap.Retained, 10), "%s are free and on their way back to the system. MEMORY PURGE returns them now.", megabytes(a.Heap.Retained))
	unexplained := a.Resident - a.HeapResident() - a.OutsideHeap()
	note(unexplained > 4*leastJudged && large(unexplained, 25),
		"%s of the process are neither data nor buffers. See go_heap_bytes in INFO: connections and running scripts use Go's heap.", megabytes(unexplained))
	note(large(a.Clients, 10), "%s wait in clients' buffers. CLIENT LIST shows whose, and maxmemory-clients bounds them.", megabytes(a.Clients))
	note(large(a.Replicas, 0), "%s wait to be sent to replicas, so one of them or its link is slower than the writes.", megabytes(a.Replicas))
	note(large(a.Scripts, 0), "Cached scripts take %s. Pass values as arguments, and do not build a script for each call.", megabytes(a.Scripts))

	summary := fmt.Sprintf("%s in use, %s resident.", megabytes(a.Used()), megabytes(a.Resident))
	if report.Len() == 0 {
		return summary + " No memory problem found.\n"
	}
	return summary + " Worth a look:\n\n" + report.String()
}

// DescribeHeap returns MEMORY MALLOC-STATS's report.
func (m *Accountant) DescribeHeap() []byte {
	heap := m.Store.Env.Heap
	stats := heap.Stats()
	text := fmt.Appendf(nil, "used: %d\nfragmented: %d\nretained: %d\nmapped: %d\n\n%10s %12s %12s\n",
		stats.Used, stats.Fragmented, stats.Retained, stats.Mapped, "block size", "slab size", "blocks")
	for class := range heap.Classes() {
		text = fmt.Appendf(text, "%10d %12d %12d\n", class.BlockSize, class.SlabSize, class.Blocks)
	}
	return text
}
