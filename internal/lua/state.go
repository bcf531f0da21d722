package lua

// The limits of a script. Those on calls and results are Lua's own.
const (
	// MaxStringBytes is the longest string a script can build.
	MaxStringBytes = 512 << 20
	// MaxResults is the most values that a native takes and returns at once.
	MaxResults = 8000

	maxCalls       = 20000
	maxNativeCalls = 200
	maxStackSlots  = 1 << 22
	maxSyntaxDepth = 5000
	maxLocals      = 200
	maxUpvalues    = 60
	maxCoroutines  = 10000
	// maxNesting bounds the Go stack: it limits the sum, over all active
	// calls, of the depth of each function's syntax tree.
	maxNesting = 500_000
)

// StepsPerInterrupt is how much work passes between calls of
// [State.Interrupt]. A step is a turn of a loop, a call, or the like.
const StepsPerInterrupt = 4096

// State is an interpreter.
type State struct {
	// Globals is the table that global names refer to.
	Globals *Table
	// StringMetatable is shared by all strings.
	StringMetatable *Table
	// Interrupt, if set, is called now and then while a script runs. A result
	// other than nil ends the script with that error, which pcall cannot catch.
	Interrupt func() Value

	main       Thread
	steps      int // left until the next interrupt
	blocks     stringBlocks
	recycler   *recycler
	events     [eventCount]*String
	coroutines map[*Coroutine]struct{} // those that hold a goroutine
}

// NewState returns an interpreter with no globals.
func NewState() *State {
	s := &State{Globals: new(Table), coroutines: map[*Coroutine]struct{}{}}
	s.main.State = s
	for e := range eventCount {
		s.events[e] = Name(e.String())
	}
	return s
}

// Run calls fn from Go and returns its first result. Coroutines that are still
// suspended when it ends are closed.
func (s *State) Run(fn Value, args ...Value) (result Value, err *Error) {
	s.steps = StepsPerInterrupt
	t := &s.main
	err = t.protect(func() { result = t.Call(fn, args...) })
	if len(s.coroutines) > 0 {
		s.closeCoroutines()
	}
	t.reset()
	return result, err
}

// chargeBytes counts the handling of n bytes towards the next interrupt.
func (s *State) chargeBytes(n int) { s.steps -= n >> 6 }

// Spend counts work that a native has done, and lets the host interrupt it.
func (t *Thread) Spend(steps int) {
	if t.steps -= steps; t.steps < 0 {
		t.interrupt(nil)
	}
}

func (t *Thread) step(at *site) {
	if t.steps--; t.steps < 0 {
		t.interrupt(at)
	}
}

func (t *Thread) interrupt(at *site) {
	t.steps = StepsPerInterrupt
	if t.Interrupt == nil {
		return
	}
	if reason := t.Interrupt(); !reason.IsNil() {
		err := t.newError(at, reason)
		err.fatal = true
		panic(err)
	}
}
