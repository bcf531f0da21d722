package lua

// Native is a function written in Go. It returns its one result, or pushes any
// number and returns [Results].
type Native func(c Call) Value

// Value returns f as a Lua function.
func (f Native) Value() Value { return Value{ref: &Function{native: f}} }

// Library is a set of named natives.
type Library []struct {
	Name string
	Run  Native
}

// Table returns a new table that holds the library's functions.
func (l Library) Table() *Table { return l.AddTo(new(Table)) }

// AddTo puts the library's functions in t, and returns t.
func (l Library) AddTo(t *Table) *Table {
	for _, f := range l {
		t.Define(f.Name, f.Run.Value())
	}
	return t
}

// Call is a call of a native. Its methods number the arguments from 1, convert
// them as Lua does, and raise Lua's error for one of the wrong type.
type Call struct {
	*Thread
	Args []Value
}

// Arg returns argument i, which is nil if absent.
func (c Call) Arg(i int) Value {
	if i > len(c.Args) {
		return Value{}
	}
	return c.Args[i-1]
}

// Any returns argument i, which must be present.
func (c Call) Any(i int) Value {
	c.Check(i <= len(c.Args), i, "value expected")
	return c.Args[i-1]
}

// Number returns argument i as a number.
func (c Call) Number(i int) float64 {
	f, ok := c.Arg(i).ToNumber()
	if !ok {
		c.TypeError(i, TypeNumber)
	}
	return f
}

// Int returns argument i cut to an integer.
func (c Call) Int(i int) int { return int(Truncate(c.Number(i))) }

// IntOr is [Call.Int] for an optional argument.
func (c Call) IntOr(i, absent int) int {
	if c.Arg(i).IsNil() {
		return absent
	}
	return c.Int(i)
}

// Int32 returns the low bits of [Call.Int], for where Lua reads a C int.
func (c Call) Int32(i int) int { return int(int32(c.Int(i))) }

// Int32Or is [Call.Int32] for an optional argument.
func (c Call) Int32Or(i, absent int) int { return int(int32(c.IntOr(i, absent))) }

// String returns argument i as a string.
func (c Call) String(i int) string {
	s, ok := c.Arg(i).ToString()
	if !ok {
		c.TypeError(i, TypeString)
	}
	c.chargeBytes(len(s))
	return s
}

// StringOr is [Call.String] for an optional argument.
func (c Call) StringOr(i int, absent string) string {
	if c.Arg(i).IsNil() {
		return absent
	}
	return c.String(i)
}

// Table returns argument i, which must be a table.
func (c Call) Table(i int) *Table {
	t := c.Arg(i).AsTable()
	if t == nil {
		c.TypeError(i, TypeTable)
	}
	return t
}

// Function returns argument i, which must be a function.
func (c Call) Function(i int) Value {
	if c.Arg(i).Type() != TypeFunction {
		c.TypeError(i, TypeFunction)
	}
	return c.Arg(i)
}

// HasRoom reports whether the native may push n values.
func (c Call) HasRoom(n int) bool { return n <= MaxResults-len(c.Args) }

// Check raises an error about argument i unless ok.
func (c Call) Check(ok bool, i int, problem string) {
	if !ok {
		c.ArgError(i, problem)
	}
}

// TypeError raises an error because argument i is not of the wanted type.
func (c Call) TypeError(i int, want Type) Value {
	got := "no value"
	if i <= len(c.Args) {
		got = c.Arg(i).Type().String()
	}
	return c.ArgError(i, want.String()+" expected, got "+got)
}

// ArgError raises an error about argument i.
func (c Call) ArgError(i int, problem string) Value {
	callee := c.caller(1).operand(0)
	switch callee.kind {
	case "":
		callee.name = "?"
	case "method":
		if i--; i == 0 {
			return c.Errorf("calling '%s' on bad self (%s)", callee.name, problem)
		}
	}
	return c.Errorf("bad argument #%d to '%s' (%s)", i, callee.name, problem)
}
