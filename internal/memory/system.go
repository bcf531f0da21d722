package memory

import (
	"os"
	"sync"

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
var machineBytes = sync.OnceValue(func() int {
	stat, err := mem.VirtualMemory()
	if err != nil {
		return 0
	}
	return int(stat.Total)
})

// residentBytes returns the process's resident set, or 0 if the system will not say.
func residentBytes() int {
	stat, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return int(stat.RSS)
}
