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
	// maxOwed is how many steps a paced job may fall behind. It is about a slice.
	maxOwed = 16
)

// Job does a few tens of microseconds of work, and reports whether it has more.
type Job func() (more bool)

type job struct {
	step   Job
	active bool

	// Of a paced job:
	demand  func() int64
	lagging bool  // its last step left more to do
	served  int64 // the part of the demand that has been met
}

func (j *job) run() (more bool) {
	more = j.step()
	if j.demand != nil {
		demand := j.demand()
		if j.served++; !j.lagging || j.served > demand {
			j.served = demand
		}
		j.lagging = more
	}
	return more
}

func (j *job) isOutrun() bool { return j.lagging && j.demand()-j.served > maxOwed }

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

// AddPaced registers a job whose work clients can make faster than a share of the loop gets
// through it. demand counts all that work so far, in steps. While the job has a backlog,
// it takes those steps as the requests come, so that the backlog cannot grow.
func (r *Runner) AddPaced(step Job, demand func() int64) {
	r.jobs = append(r.jobs, job{step: step, demand: demand})
}

// Wake asks every job for work, without waiting for the period.
func (r *Runner) Wake() {
	for i := range r.jobs {
		r.jobs[i].active = true
	}
	r.active = len(r.jobs)
	r.task.Schedule()
}

// KeepUp runs a slice if work has waited too long, as it does when one round of
// the loop has many full sockets, and the steps that paced jobs owe. It is called between requests.
func (r *Runner) KeepUp() {
	if r.active == 0 {
		return
	}
	if r.loop.Clock.Nanos()-r.lastEnd > int64(maxGap) {
		r.runSlice()
	}
	for i := range r.jobs {
		for j := &r.jobs[i]; j.isOutrun() && r.mayRun(); r.loop.Clock.Tick() {
			j.run()
		}
	}
}

func (r *Runner) mayRun() bool { return !r.Paused && r.begin() }

func (r *Runner) runSlice() {
	if !r.mayRun() {
		return
	}
	clock := r.loop.Clock
	for end := clock.Tick() + int64(slice); r.active > 0 && clock.Nanos() < end; r.next = (r.next + 1) % len(r.jobs) {
		if j := &r.jobs[r.next]; j.active {
			j.active = false
			r.active--
			if j.run() && !j.active {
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
