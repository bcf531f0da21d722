package command

import (
	"iter"
	"math/bits"
)

const (
	stepsPerDoubling = 8
	histogramSize    = 40 * stepsPerDoubling // up to about an hour
)

// Stats are one command's counters.
type Stats struct {
	Calls    int64
	Nanos    int64
	Rejected int64 // refused before it ran
	Failed   int64 // ran and gave an error
	Slow     SlowCalls

	histogram [histogramSize]int64
}

// SlowCalls sums up the calls that went into the slow log.
type SlowCalls struct{ Count, Nanos, MaxNanos int64 }

// Record counts a slow call.
func (s *SlowCalls) Record(nanos int64) {
	*s = SlowCalls{s.Count + 1, s.Nanos + nanos, max(s.MaxNanos, nanos)}
}

// Record counts a call that took so many nanoseconds.
func (s *Stats) Record(nanos int64) {
	s.Calls++
	s.Nanos += nanos
	shift := bits.Len64(uint64(nanos)|stepsPerDoubling) - 4
	s.histogram[min(uint(shift*stepsPerDoubling)+uint(nanos>>(shift&63)), histogramSize-1)]++
}

// Durations iterates upwards over the ranges of duration that have calls, giving
// each range's top in nanoseconds, and its calls. A range spans an eighth of its value or less.
func (s *Stats) Durations() iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		for i, calls := range s.histogram {
			shift := max(i/stepsPerDoubling-1, 0)
			if calls > 0 && !yield(int64(i-shift*stepsPerDoubling+1)<<shift-1, calls) {
				return
			}
		}
	}
}
