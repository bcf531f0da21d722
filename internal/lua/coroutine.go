package lua

import "iter"

// Status is what coroutine.status reports.
type Status string

// The statuses. A normal coroutine is waiting for one that it resumed.
const (
	Suspended Status = "suspended"
	Running   Status = "running"
	Normal    Status = "normal"
	Dead      Status = "dead"
)

// Coroutine is a thread that can be suspended. The interpreter's state is on
// the Go stack, so from its first resumption it has a goroutine.
type Coroutine struct {
	thread  Thread
	body    Value
	status  Status
	passed  []Value // on their way in or out
	failure *Error
	floor   int // the thread's depth of natives while its body runs

	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
}

// NewCoroutine returns a coroutine for the function in argument i.
func (c Call) NewCoroutine(i int) *Coroutine {
	f, ok := c.Arg(i).ref.(*Function)
	c.Check(ok && f.native == nil, i, "Lua function expected")
	co := &Coroutine{body: c.Arg(i), status: Suspended}
	co.thread = Thread{State: c.State, coroutine: co}
	return co
}

// Value returns co as a value.
func (co *Coroutine) Value() Value { return Value{ref: co} }

// Status returns co's status.
func (co *Coroutine) Status() Status { return co.status }

// Coroutine returns the coroutine that t belongs to, or nil for the main thread.
func (t *Thread) Coroutine() *Coroutine { return t.coroutine }

// Resume runs co until it yields or ends. The values it passes back die when
// it is next resumed.
func (t *Thread) Resume(co *Coroutine, args []Value) ([]Value, *Error) {
	switch {
	case co.status != Suspended:
		return nil, t.newError(nil, t.Text("cannot resume "+string(co.status)+" coroutine"))
	case t.natives+1 >= maxNativeCalls:
		return nil, t.newError(nil, t.Text("C stack overflow"))
	case co.resume == nil:
		if len(t.coroutines) >= maxCoroutines {
			t.Errorf("too many suspended coroutines")
		}
		t.coroutines[co] = struct{}{}
		co.resume, co.stop = iter.Pull(co.run)
		co.thread.nesting, co.thread.natives, co.floor = t.nesting, t.natives, t.natives+1
	}
	co.passed, co.status = args, Running
	t.setStatus(Normal)
	co.resume()
	t.setStatus(Running)
	if co.failure != nil && co.failure.fatal {
		panic(co.failure)
	}
	return co.passed, co.failure
}

func (t *Thread) setStatus(status Status) {
	if t.coroutine != nil {
		t.coroutine.status = status
	}
}

func (co *Coroutine) run(yield func(struct{}) bool) {
	t := &co.thread
	co.yield = yield
	co.failure = t.protect(func() { co.passed = t.Pop(t.CallAll(co.body, co.passed...)) })
	co.status = Dead
	delete(t.coroutines, co)
}

// Yield suspends t's coroutine and returns the values it is resumed with.
func (t *Thread) Yield(values []Value) []Value {
	co := t.coroutine
	if co == nil || t.natives > co.floor {
		t.fail(nil, "attempt to yield across metamethod/C-call boundary")
	}
	co.passed, co.status = values, Suspended
	if !co.yield(struct{}{}) {
		panic(&Error{fatal: true}) // closed: unwind, so that the goroutine ends
	}
	return co.passed
}

func (s *State) closeCoroutines() {
	for co := range s.coroutines {
		co.stop()
	}
}
