package lua

import "fmt"

// Value is any Lua value. The zero Value is nil. Numbers and booleans need no
// allocation: their ref is an empty tag.
type Value struct {
	ref any
	n   float64
}

type (
	numberTag  struct{}
	trueTag    struct{}
	falseTag   struct{}
	nullTag    struct{}
	resultsTag struct{}
)

// Type is one of Lua's types.
type Type uint8

// The types. The only userdata is [Null].
const (
	TypeNil Type = iota
	TypeBoolean
	TypeNumber
	TypeString
	TypeTable
	TypeFunction
	TypeThread
	TypeUserdata
)

// String returns the name that Lua's type function gives.
func (t Type) String() string {
	return [...]string{"nil", "boolean", "number", "string", "table", "function", "thread", "userdata"}[t]
}

// Nil returns nil.
func Nil() Value { return Value{} }

// Null returns the userdata that stands for JSON's null.
func Null() Value { return Value{ref: nullTag{}} }

// Number returns f as a value.
func Number(f float64) Value { return Value{numberTag{}, f} }

// Int returns n as a value.
func Int(n int) Value { return Number(float64(n)) }

// Bool returns b as a value.
func Bool(b bool) Value {
	if b {
		return Value{ref: trueTag{}}
	}
	return Value{ref: falseTag{}}
}

// Results is what a [Native] returns after pushing n results.
func Results(n int) Value { return Value{resultsTag{}, float64(n)} }

// pushedCount reports whether v is the marker of [Results], and for how many.
func (v Value) pushedCount() (int, bool) {
	_, ok := v.ref.(resultsTag)
	return int(v.n), ok
}

// Type returns the type of v.
func (v Value) Type() Type {
	switch v.ref.(type) {
	case nil:
		return TypeNil
	case numberTag:
		return TypeNumber
	case *String:
		return TypeString
	case *Table:
		return TypeTable
	case trueTag, falseTag:
		return TypeBoolean
	case *Function:
		return TypeFunction
	case *Coroutine:
		return TypeThread
	}
	return TypeUserdata
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.ref == nil }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool {
	_, isFalse := v.ref.(falseTag)
	return v.ref != nil && !isFalse
}

func (v Value) isNumber() bool {
	_, ok := v.ref.(numberTag)
	return ok
}

// AsNumber returns v if it is a number.
func (v Value) AsNumber() (float64, bool) { return v.n, v.isNumber() }

// AsString returns v if it is a string.
func (v Value) AsString() (string, bool) {
	if s, ok := v.ref.(*String); ok {
		return s.text, true
	}
	return "", false
}

// AsTable returns v if it is a table, or else nil.
func (v Value) AsTable() *Table {
	t, _ := v.ref.(*Table)
	return t
}

// AsCoroutine returns v if it is a coroutine, or else nil.
func (v Value) AsCoroutine() *Coroutine {
	c, _ := v.ref.(*Coroutine)
	return c
}

// ToNumber returns v if it is a number, or a string that spells one.
func (v Value) ToNumber() (float64, bool) {
	if s, ok := v.ref.(*String); ok {
		return parseNumber(s.text)
	}
	return v.AsNumber()
}

// ToString returns v if it is a string, or its text if it is a number.
func (v Value) ToString() (string, bool) {
	if v.isNumber() {
		return v.String(), true
	}
	return v.AsString()
}

// AppendTo appends v to dst if it is a string or a number.
func (v Value) AppendTo(dst []byte) ([]byte, bool) {
	if v.isNumber() {
		return AppendNumber(dst, v.n, NumberPrecision), true
	}
	s, ok := v.AsString()
	return append(dst, s...), ok
}

// String returns what tostring gives when there is no metamethod.
func (v Value) String() string {
	switch ref := v.ref.(type) {
	case nil:
		return "nil"
	case trueTag:
		return "true"
	case falseTag:
		return "false"
	case nullTag:
		return "userdata: (nil)"
	case numberTag:
		var buf [32]byte
		return string(AppendNumber(buf[:0], v.n, NumberPrecision))
	case *String:
		return ref.text
	}
	return fmt.Sprintf("%s: %p", v.Type(), v.ref)
}

// RawEqual compares without metamethods.
func RawEqual(a, b Value) bool {
	switch x := a.ref.(type) {
	case numberTag:
		return b.isNumber() && a.n == b.n
	case *String:
		y, ok := b.ref.(*String)
		return ok && x.text == y.text
	}
	return a.ref == b.ref
}
