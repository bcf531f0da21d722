package ae

import "time"

const (
	// DozePeriod is the shortest period of a loop that has been idle for a while.
	// Each wake-up sets the runtime's monitor polling for 10 ms, which twenty times a
	// second would cost an idle server 2% of a core.
	DozePeriod = 500 * time.Millisecond

	dozeAfter = 2 * time.Second
)

// periodic is the state of a loop's repeating timers.
type periodic struct {
	rearms     []func()
	lastActive int64
	dozing     bool
}

// Every calls f a period apart for as long as the loop runs, or [DozePeriod] apart
// while it is idle. The calls fall on multiples of the period, and so share wake-ups.
func (l *Loop) Every(period time.Duration, f func()) {
	var t *Timer
	arm := func() {
		wait := period
		if l.periodic.dozing {
			wait = max(period, DozePeriod)
		}
		t.Reset(wait - time.Duration(l.Clock.Nanos())%wait)
	}
	t = l.NewTimer(func() {
		l.periodic.dozing = l.Clock.Nanos()-l.periodic.lastActive > int64(dozeAfter)
		arm()
		f()
	})
	l.periodic.rearms = append(l.periodic.rearms, arm)
	arm()
}

// StayAwake keeps the calls of [Loop.Every] at their own periods, as traffic and posts do.
func (l *Loop) StayAwake() {
	l.periodic.lastActive = l.Clock.Nanos()
	if l.periodic.dozing {
		l.periodic.dozing = false
		for _, arm := range l.periodic.rearms {
			arm()
		}
	}
}
