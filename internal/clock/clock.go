// Package clock tells the time cheaply enough to time every command.
package clock

import (
	"math/bits"
	"time"
)

// Clock holds the time of its last reading. It serves one goroutine.
//
// Sync asks the system. Tick, between Syncs, extends that by the processor's
// cycle counter, whose rate is measured against the system's clock as it goes.
type Clock struct {
	nanos int64 // since start, never going back

	start        time.Time
	startCycles  uint64
	syncedNanos  int64
	syncedCycles uint64
	unixOffset   int64  // from nanos to Unix time
	cycleNanos   uint64 // in units of 2^-32; 0 until the rate is known
}

const (
	minCalibration = 2 * time.Millisecond
	// A counter that claims more than this since a Sync is checked against the system.
	maxExtension = 5 * time.Millisecond
)

// New returns a clock that has just been read.
func New() *Clock {
	c := &Clock{start: time.Now(), startCycles: cycles()}
	c.Sync()
	return c
}

// Sync reads the system's clocks, and returns [Clock.Nanos].
func (c *Clock) Sync() int64 {
	now := time.Now()
	c.syncedNanos, c.syncedCycles = int64(now.Sub(c.start)), cycles()
	c.nanos = max(c.nanos, c.syncedNanos)
	c.unixOffset = now.UnixNano() - c.nanos
	if c.syncedNanos > int64(minCalibration) && c.syncedCycles > c.startCycles {
		c.cycleNanos = uint64(float64(c.syncedNanos) / float64(c.syncedCycles-c.startCycles) * (1 << 32))
	}
	return c.nanos
}

// Tick brings the clock up to date, and returns [Clock.Nanos].
func (c *Clock) Tick() int64 {
	overflow, product := bits.Mul64(cycles()-c.syncedCycles, c.cycleNanos)
	passed := int64(product >> 32)
	if overflow != 0 || uint64(passed-1) >= uint64(maxExtension) {
		return c.Sync()
	}
	c.nanos = max(c.nanos, c.syncedNanos+passed)
	return c.nanos
}

// Nanos returns the time from the clock's start to its last reading.
func (c *Clock) Nanos() int64 { return c.nanos }

// UnixMicro returns the wall time of the last reading.
func (c *Clock) UnixMicro() int64 { return (c.nanos + c.unixOffset) / 1e3 }

// UnixMilli returns the wall time of the last reading.
func (c *Clock) UnixMilli() int64 { return int64(uint64(c.nanos+c.unixOffset) / 1e6) }
