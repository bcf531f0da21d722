package clock_test

import (
	"testing"
	"time"

	"goredis/internal/clock"
)

func TestTicksFollowTheSystemClock(t *testing.T) {
	const tolerance = 5 // the most that a reading is ever extended, in milliseconds
	c := clock.New()
	for last := int64(0); last < int64(30*time.Millisecond); {
		before := time.Now().UnixMilli()
		now := c.Tick()
		if got := c.UnixMilli(); now < last || got < before-tolerance || got > time.Now().UnixMilli()+tolerance {
			t.Fatalf("at %d the clock read %d, and went from %d to %d", before, got, last, now)
		}
		last = now
	}
}
