package info

import (
	"syscall"
	"time"
)

// CPU is processor time.
type CPU struct{ User, System time.Duration }

// ProcessCPU returns the time that all the process's threads have used.
func ProcessCPU() CPU { return usageOf(syscall.RUSAGE_SELF) }

// ChildrenCPU returns the time that the process's finished children have used.
func ChildrenCPU() CPU { return usageOf(syscall.RUSAGE_CHILDREN) }

func usageOf(who int) CPU {
	var usage syscall.Rusage
	_ = syscall.Getrusage(who, &usage) // it fails only on bad arguments
	return CPU{time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())}
}

// SamplePeriod is how often a [Rate] should be given a sample.
const SamplePeriod = 100 * time.Millisecond

// Rate is how fast a counter has grown over its last 16 samples.
type Rate struct {
	oldest, newest sample
	samples        [16]sample
	next           int
}

type sample struct{ nanos, count int64 }

// Sample records the counter at a time. A counter that has gone back starts the rate afresh.
func (r *Rate) Sample(nanos, count int64) {
	now := sample{nanos, count}
	if count < r.newest.count {
		for i := range r.samples {
			r.samples[i] = now
		}
	}
	r.oldest, r.newest = r.samples[r.next], now
	r.samples[r.next], r.next = now, (r.next+1)%len(r.samples)
}

// PerSecond returns the rate.
func (r *Rate) PerSecond() float64 {
	return float64(r.newest.count-r.oldest.count) / time.Duration(max(r.newest.nanos-r.oldest.nanos, 1)).Seconds()
}
