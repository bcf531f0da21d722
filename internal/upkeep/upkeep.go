// Package upkeep runs background work on the command goroutine, in slices short
// enough that no client notices.
package upkeep

import (
	"time"

	"goredis/ae"
)

const (
	// Period is how often the jobs are asked for work when none has any.
	Period = 50 * time.Millisecond

	slice = 250 * time.Microsecond
	// Under heavy traffic upkeep still gets a slice this long after its last.
	maxGap = 3 * slice
)

// Job does a few tens of microseconds of work, and reports whether it has more.
type Job func() (more bool)

type job struct {
	step   Job
	active bool
}

// Runner shares slices of the loop among jobs.
type Runner struct {
	// Paused stops all jobs, for tests. They go on within a period of its end.
	Paused bool

	loop    *ae.Loop
	task    *ae.Task
	begin   func() bool
	jobs    []job
	next    int
	active  int
	lastEnd int64
}

// New returns a runner. begin precedes each slice, and can call it off.
func New(loop *ae.Loop, begin func() bool) *Runner {
	r := &Runner{loop: loop, begin: begin}
	r.task = loop.NewTask(r.runSlice)
	loop.Every(Period, r.Wake)
	return r
}

// Add registers a job.
func (r *Runner) Add(step Job) { r.jobs = append(r.jobs, job{step: step}) }

// Wake asks every job for work, without waiting for the period.
func (r *Runner) Wake() {
	for i := range r.jobs {
		r.jobs[i].active = true
	}
	r.active = len(r.jobs)
	r.task.Schedule()
}

// KeepUp runs a slice if work has waited too long, as it does when one round of
// the loop has many full sockets. It is called between requests.
func (r *Runner) KeepUp() {
	if r.active > 0 && r.loop.Clock.Nanos()-r.lastEnd > int64(maxGap) {
		r.runSlice()
	}
}

func (r *Runner) runSlice() {
	if r.Paused || !r.begin() {
		return
	}
	clock := r.loop.Clock
	for end := clock.Tick() + int64(slice); r.active > 0 && clock.Nanos() < end; r.next = (r.next + 1) % len(r.jobs) {
		if j := &r.jobs[r.next]; j.active {
			j.active = false
			r.active--
			if j.step() && !j.active {
				j.active = true
				r.active++
			}
			clock.Tick()
		}
	}
	if r.lastEnd = clock.Nanos(); r.active > 0 {
		r.task.Schedule()
	}
}
