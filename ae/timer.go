package ae

import (
	"container/heap"
	"math"
	"time"
)

// Timer calls a function on its loop after a delay.
type Timer struct {
	loop  *Loop
	f     func()
	at    int64
	place int // in the heap, or -1
}

// NewTimer returns a timer for f that has not been set.
func (l *Loop) NewTimer(f func()) *Timer { return &Timer{loop: l, f: f, place: -1} }

// Reset sets the timer to go off once, after delay.
func (t *Timer) Reset(delay time.Duration) {
	t.Stop()
	l := t.loop
	t.at = l.Clock.Nanos() + min(int64(delay), math.MaxInt64/2)
	heap.Push(&l.timers.queue, t)
	l.setAlarm()
}

// Stop keeps the timer from going off.
func (t *Timer) Stop() {
	if t.Pending() {
		heap.Remove(&t.loop.timers.queue, t.place)
	}
}

// Pending reports whether the timer is set.
func (t *Timer) Pending() bool { return t.place >= 0 }

// timers are a loop's pending timers. One runtime timer, the alarm, rings the bell for the first.
type timers struct {
	queue   timerHeap
	alarm   *time.Timer
	alarmAt int64
}

func (ts *timers) due(now int64) bool { return len(ts.queue) > 0 && ts.queue[0].at <= now }

func (ts *timers) stop() {
	if ts.alarm != nil {
		ts.alarm.Stop()
	}
}

func (l *Loop) setAlarm() {
	ts, now := &l.timers, l.Clock.Nanos()
	switch {
	case len(ts.queue) == 0:
	case ts.due(now):
		l.ring()
	case ts.alarmAt <= now || ts.queue[0].at < ts.alarmAt:
		ts.alarmAt = ts.queue[0].at
		delay := time.Duration(ts.alarmAt - now)
		if ts.alarm == nil {
			// A post, unlike a ring, is never lost to a bell that is just being answered.
			ts.alarm = time.AfterFunc(delay, func() { l.Post(nil) })
		} else {
			ts.alarm.Reset(delay)
		}
	}
}

func (l *Loop) runTimers() {
	// Timers that are set meanwhile wait for the next round, however short their delay.
	for now := l.Clock.Tick(); l.timers.due(now - 1); {
		l.run(heap.Pop(&l.timers.queue).(*Timer).f)
	}
	l.setAlarm()
}

type timerHeap []*Timer

func (h timerHeap) Len() int           { return len(h) }
func (h timerHeap) Less(i, j int) bool { return h[i].at < h[j].at }

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = i, j
}

func (h *timerHeap) Push(x any) {
	t := x.(*Timer)
	t.place = len(*h)
	*h = append(*h, t)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last], *h, t.place = nil, (*h)[:last], -1
	return t
}
