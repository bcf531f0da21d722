package upkeep

import (
	"testing"

	"goredis/ae"
)

func TestAPacedJobKeepsUpWithDemand(t *testing.T) {
	var demand, steps int64
	backlog := true
	r := New(ae.New(), func() bool { return true })
	r.AddPaced(func() bool { steps++; return backlog }, func() int64 { return demand })
	expect := func(when string, want int64) {
		t.Helper()
		steps, r.lastEnd = 0, 1<<62 // no ordinary slice is due
		if r.KeepUp(); steps != want {
			t.Errorf("%s: %d steps, want %d", when, steps, want)
		}
	}

	demand = 5000
	expect("before there is a backlog", 0)
	r.Wake()
	r.runSlice()
	expect("for the demand from before the backlog", 0)
	demand += maxOwed
	expect("for a little demand", 0)
	demand += 1000
	r.Paused = true
	expect("while paused", 0)
	r.Paused = false
	expect("for much demand", 1000)
	demand, backlog = demand+1000, false
	expect("when the backlog ends", 1)
}
