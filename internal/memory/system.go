package memory

import (
	"os"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// SystemBytes returns the most memory that the process can hope for: the least
// of the machine's, its control group's limit, and its resource limits.
func SystemBytes() int {
	least := uint64(1 << 46)
	if total := machineBytes(); total > 0 {
		least = uint64(total)
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		least = min(least, limit)
	}
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			least = min(least, limit.Cur)
		}
	}
	return int(least)
}

// machineBytes returns the size of the machine's memory, or 0 if the system will not say.
func machineBytes() int {
	stat, err := mem.VirtualMemory()
	if err != nil {
		return 0
	}
	return int(stat.Total)
}

// residentBytes returns the process's resident set, or 0 if the system will not say.
func residentBytes() int {
	stat, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return int(stat.RSS)
}

// goHeap is the state of Go's own heap, which has the buffers and scripts of every server in the process.
type goHeap struct {
	objects     int // live or not yet collected
	free        int // resident and empty
	allocated   int // since the start
	allocations int
}

func readGoHeap() goHeap {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/allocs:objects"},
	}
	metrics.Read(samples)
	value := func(i int) int { return int(samples[i].Value.Uint64()) }
	return goHeap{value(0), value(1), value(2), value(3)}
}
