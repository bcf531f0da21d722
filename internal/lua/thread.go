package lua

import "slices"

// Thread is a stack of calls. The package comment draws it.
type Thread struct {
	*State
	stack     []Value // as long as the most slots used in this run
	base, top int
	function  *Function // the innermost Lua function
	result    Value     // of the return statement being carried out
	frames    []frame
	open      []*upvalue // ordered by slot
	nesting   int
	natives   int        // how deeply Go code has called back into Lua
	coroutine *Coroutine // nil in the main thread
}

// A frame records an active call, for error messages.
type frame struct {
	from *site // nil if the caller was a native, or left by a tail call
}

// Function is a Lua closure or a native.
type Function struct {
	native   Native
	iterator iteratorKind
	proto    *prototype
	upvalues []*upvalue
}

// A prototype is a compiled function.
type prototype struct {
	body          statement
	params, slots int
	nesting       int
	// A function with ... keeps the number of extra arguments in the slot
	// after its parameters. The next slot is Lua 5.0's table of them, arg.
	variadic, wantsArgTable bool
}

// An upvalue is a local that a closure has captured. It points into the stack
// until the local's block ends, and from then on at its own copy.
type upvalue struct {
	value  *Value
	closed Value
	slot   int
}

// Push puts v on the stack.
func (t *Thread) Push(v Value) {
	if t.top >= len(t.stack) {
		t.extend(t.top + 1)
	}
	t.stack[t.top] = v
	t.top++
}

// Pop removes the top n values. The slice dies at the next push or call.
func (t *Thread) Pop(n int) []Value {
	t.top -= n
	return t.stack[t.top : t.top+n]
}

// Return pushes a native's results and gives the marker for it to return.
func (t *Thread) Return(results ...Value) Value {
	for _, v := range results {
		t.Push(v)
	}
	return Results(len(results))
}

func (t *Thread) extend(slots int) {
	slots += 8
	if slots > cap(t.stack) {
		if slots > maxStackSlots {
			t.fail(nil, "stack overflow")
		}
		t.stack = slices.Grow(t.stack, 2*slots-len(t.stack))
		for _, u := range t.open {
			u.value = &t.stack[u.slot]
		}
	}
	t.stack = t.stack[:slots]
}

// reset drops what the last run left on the stack, for the collector's sake.
func (t *Thread) reset() {
	const keptSlots = 1024
	clear(t.stack)
	t.stack, t.result = t.stack[:0], Value{}
	if cap(t.stack) > keptSlots {
		t.stack, t.frames = nil, nil
	}
}

func (t *Thread) capture(slot int) *upvalue {
	i := len(t.open)
	for ; i > 0 && t.open[i-1].slot >= slot; i-- {
		if t.open[i-1].slot == slot {
			return t.open[i-1]
		}
	}
	u := &upvalue{value: &t.stack[slot], slot: slot}
	t.open = slices.Insert(t.open, i, u)
	return u
}

func (t *Thread) closeUpvalues(fromSlot int) {
	for last := len(t.open) - 1; last >= 0 && t.open[last].slot >= fromSlot; last-- {
		u := t.open[last]
		u.closed, u.value = *u.value, &u.closed
		t.open[last] = nil
		t.open = t.open[:last]
	}
}

// Call calls fn from a native and returns its first result.
func (t *Thread) Call(fn Value, args ...Value) Value { return t.callOne(nil, fn, args...) }

func (t *Thread) callOne(from *site, fn Value, args ...Value) Value {
	at := t.top
	t.Return(args...)
	return t.first(t.callNested(from, fn, at), at)
}

// CallAll calls fn from a native, pushes all its results and counts them.
func (t *Thread) CallAll(fn Value, args ...Value) int {
	at := t.top
	t.Return(args...)
	t.spread(t.callNested(nil, fn, at), at)
	return t.top - at
}

func (t *Thread) callNested(from *site, fn Value, at int) Value {
	if t.natives++; t.natives >= maxNativeCalls {
		t.fail(from, "C stack overflow")
	}
	result := t.call(from, fn, at)
	t.natives--
	return result
}

// call runs fn on the arguments from slot at up. The caller passes the result
// to first or spread, which tidy the stack.
func (t *Thread) call(from *site, fn Value, at int) Value {
	f, ok := fn.ref.(*Function)
	if !ok {
		f = t.callHandler(from, fn, at)
	}
	depth := len(t.frames)
	t.frames = append(t.frames, frame{from})
	var result Value
	if f.native != nil {
		result = f.native(Call{t, t.stack[at:t.top]})
	} else {
		result = t.callLua(from, f, at)
	}
	t.frames = t.frames[:depth]
	return result
}

func (t *Thread) callLua(from *site, f *Function, at int) Value {
	base, caller, nesting := t.base, t.function, t.nesting
	for {
		p := f.proto
		if t.nesting = nesting + p.nesting; t.nesting > maxNesting || len(t.frames) > maxCalls {
			t.fail(from, "stack overflow")
		}
		t.step(from)
		t.function = f
		if given := t.top - at; given >= p.params && !p.variadic && at+p.slots <= len(t.stack) {
			t.base, t.top = at, at+p.slots
		} else {
			t.enter(p, at)
		}
		flow := p.body(t)
		if flow != flowTailCall {
			t.base, t.function, t.nesting = base, caller, nesting
			if flow == flowReturn {
				return t.result
			}
			return Results(0)
		}
		// The callee and its arguments are on top; they take over this call.
		pushed := t.Pop(int(t.result.n))
		f = pushed[0].ref.(*Function)
		t.top = at + copy(t.stack[at:], pushed[1:])
		t.frames[len(t.frames)-1].from = nil
	}
}

// enter turns the arguments from slot at up into the locals of p.
func (t *Thread) enter(p *prototype, at int) {
	given := t.top - at
	t.base = at
	if p.variadic {
		t.base = t.top
	}
	if t.top = t.base + p.slots; t.top > len(t.stack) {
		t.extend(t.top)
	}
	locals := t.stack[t.base:t.top]
	for i := given; i < p.params; i++ {
		locals[i] = Value{}
	}
	if !p.variadic {
		return
	}
	named := copy(locals[:p.params], t.stack[at:t.base])
	extra := t.stack[at+named : t.base]
	locals[p.params], locals[p.params+1] = Int(len(extra)), Value{}
	if p.wantsArgTable {
		arg := t.NewTable(len(extra), 1)
		copy(arg.array, extra)
		arg.Define("n", Int(len(extra)))
		locals[p.params+1] = arg.Value()
	}
}

// first returns a call's first result and drops the stack to slot at.
func (t *Thread) first(result Value, at int) Value {
	if n, ok := result.pushedCount(); ok {
		result = Value{}
		if n > 0 {
			result = t.stack[t.top-n]
		}
	}
	t.top = at
	return result
}

// spread leaves all of a call's results on the stack from slot at.
func (t *Thread) spread(result Value, at int) {
	if n, ok := result.pushedCount(); ok {
		t.top = at + copy(t.stack[at:], t.stack[t.top-n:t.top])
		return
	}
	t.top = at
	t.Push(result)
}

// callHandler returns the __call metamethod of v and makes v its first argument.
func (t *Thread) callHandler(from *site, v Value, at int) *Function {
	f, ok := t.metamethod(v, eventCall).ref.(*Function)
	if !ok {
		t.typeError(from, 0, "call", v)
	}
	t.Push(Value{})
	copy(t.stack[at+1:t.top], t.stack[at:])
	t.stack[at] = v
	return f
}
