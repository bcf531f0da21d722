package lua

import (
	"math"
	"strings"
)

// An event is an operation that a metatable can take over.
type event uint8

const (
	eventAdd event = iota // the first six are in the order + - * / % ^
	eventSub
	eventMul
	eventDiv
	eventMod
	eventPow
	eventNegate
	eventIndex
	eventNewIndex
	eventCall
	eventConcat
	eventEqual
	eventLess
	eventLessEqual
	eventCount
)

func (e event) String() string {
	return [...]string{
		"__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm",
		"__index", "__newindex", "__call", "__concat", "__eq", "__lt", "__le",
	}[e]
}

// maxHandlerChain is how many __index or __newindex tables are followed.
const maxHandlerChain = 100

// Metatable returns the metatable of v, or nil.
func (s *State) Metatable(v Value) *Table {
	switch ref := v.ref.(type) {
	case *Table:
		return ref.meta
	case *String:
		return s.StringMetatable
	}
	return nil
}

// MetaField returns a field of v's metatable, or nil.
func (s *State) MetaField(v Value, name *String) Value {
	if meta := s.Metatable(v); meta != nil {
		return meta.Field(name)
	}
	return Value{}
}

func (s *State) metamethod(v Value, e event) Value { return s.MetaField(v, s.events[e]) }

func (s *State) eitherMetamethod(a, b Value, e event) Value {
	if handler := s.metamethod(a, e); !handler.IsNil() {
		return handler
	}
	return s.metamethod(b, e)
}

// Index returns object[key], with metamethods.
func (t *Thread) Index(object, key Value) Value { return t.index(nil, object, key) }

func (t *Thread) index(at *site, object, key Value) Value {
	for hop := range maxHandlerChain {
		table := object.AsTable()
		if table != nil {
			if v := table.Get(key); !v.IsNil() || table.meta == nil {
				return v
			}
		}
		handler := t.metamethod(object, eventIndex)
		switch handler.ref.(type) {
		case nil:
			if table == nil {
				t.typeError(at, hop, "index", object)
			}
			return Value{}
		case *Function:
			return t.callOne(at.anonymous(), handler, object, key)
		}
		object = handler
	}
	t.fail(at, "loop in gettable")
	return Value{}
}

func (t *Thread) assign(at *site, object, key, v Value) {
	for hop := range maxHandlerChain {
		table, handler := object.AsTable(), t.metamethod(object, eventNewIndex)
		if table != nil && (table.readOnly || handler.IsNil() || !table.Get(key).IsNil()) {
			t.rawSet(at, table, key, v)
			return
		}
		switch handler.ref.(type) {
		case nil:
			t.typeError(at, hop, "index", object)
		case *Function:
			t.callOne(at.anonymous(), handler, object, key, v)
			return
		}
		object = handler
	}
	t.fail(at, "loop in settable")
}

// RawSet is [Table.Set] on a script's behalf: it raises an error for a
// read-only table or an invalid key.
func (t *Thread) RawSet(table *Table, key, v Value) { t.rawSet(nil, table, key, v) }

func (t *Thread) rawSet(at *site, table *Table, key, v Value) {
	t.checkWritable(at, table)
	if key.IsNil() {
		t.fail(at, "table index is nil")
	}
	if math.IsNaN(key.n) {
		t.fail(at, "table index is NaN")
	}
	table.Set(key, v)
}

// CheckWritable raises an error if table is read-only.
func (t *Thread) CheckWritable(table *Table) { t.checkWritable(nil, table) }

func (t *Thread) checkWritable(at *site, table *Table) {
	if table.readOnly {
		t.fail(at, "Attempt to modify a readonly table")
	}
}

// calculate does + - * / and %. It is small enough to be inlined.
func calculate(e event, a, b float64) float64 {
	switch e {
	case eventAdd:
		return a + b
	case eventSub:
		return a - b
	case eventMul:
		return a * b
	case eventDiv:
		return a / b
	}
	return a - float64(math.Floor(a/b)*b) // the conversion stops Go from fusing the last two steps
}

// arithmetic is the general case, where an operand may not be a number.
func (t *Thread) arithmetic(at *site, e event, a, b Value) Value {
	x, aIsNumber := a.ToNumber()
	y, bIsNumber := b.ToNumber()
	if aIsNumber && bIsNumber {
		switch e {
		case eventPow:
			return Number(Pow(x, y))
		case eventNegate:
			return Number(-x)
		}
		return Number(calculate(e, x, y))
	}
	handler := t.eitherMetamethod(a, b, e)
	if handler.IsNil() {
		if aIsNumber {
			t.typeError(at, 1, "perform arithmetic on", b)
		}
		t.typeError(at, 0, "perform arithmetic on", a)
	}
	return t.callOne(at.anonymous(), handler, a, b)
}

func (t *Thread) length(at *site, v Value) Value {
	switch ref := v.ref.(type) {
	case *Table:
		return Int(ref.Len())
	case *String:
		return Int(len(ref.text))
	}
	t.typeError(at, 0, "get length of", v)
	return Value{}
}

// compareWith applies a comparison metamethod, which both sides must share.
func (t *Thread) compareWith(at *site, e event, a, b Value) (result, found bool) {
	handler := t.metamethod(a, e)
	if handler.IsNil() || a.Type() != b.Type() || !RawEqual(handler, t.metamethod(b, e)) {
		return false, false
	}
	return t.callOne(at.anonymous(), handler, a, b).Truthy(), true
}

// compare applies any comparison operator to anything but two numbers.
func (t *Thread) compare(at *site, operator string, a, b Value) bool {
	switch operator {
	case "==":
		return t.equal(at, a, b)
	case "~=":
		return !t.equal(at, a, b)
	case "<":
		return t.order(at, eventLess, a, b)
	case ">":
		return t.order(at, eventLess, b, a)
	case "<=":
		return t.order(at, eventLessEqual, a, b)
	}
	return t.order(at, eventLessEqual, b, a)
}

func (t *Thread) equal(at *site, a, b Value) bool {
	if RawEqual(a, b) {
		return true
	}
	if table := a.AsTable(); table == nil || table.meta == nil {
		return false
	}
	result, _ := t.compareWith(at, eventEqual, a, b)
	return result
}

// Less returns a < b, with metamethods.
func (t *Thread) Less(a, b Value) bool {
	if a.isNumber() && b.isNumber() {
		return a.n < b.n
	}
	return t.order(nil, eventLess, a, b)
}

// order is < or <= on anything but two numbers.
func (t *Thread) order(at *site, e event, a, b Value) bool {
	if x, ok := a.AsString(); ok {
		if y, ok := b.AsString(); ok {
			t.chargeBytes(min(len(x), len(y)))
			sign := strings.Compare(x, y)
			return sign < 0 || sign == 0 && e == eventLessEqual
		}
	}
	if result, found := t.compareWith(at, e, a, b); found {
		return result
	}
	if e == eventLessEqual {
		if result, found := t.compareWith(at, eventLess, b, a); found {
			return !result
		}
	}
	if a.Type() == b.Type() {
		t.fail(at, "attempt to compare two %s values", a.Type())
	}
	t.fail(at, "attempt to compare %s with %s", a.Type(), b.Type())
	return false
}

func isText(v Value) bool {
	_, isString := v.ref.(*String)
	return isString || v.isNumber()
}

// concat joins the values from slot first up, from the right, and pops them.
func (t *Thread) concat(at *site, first int) Value {
	for t.top-first > 1 {
		run := t.top
		for run > first && isText(t.stack[run-1]) {
			run--
		}
		if t.top-run >= 2 {
			t.Push(t.join(at, t.Pop(t.top-run)))
			continue
		}
		pair := t.Pop(2)
		a, b := pair[0], pair[1]
		handler := t.eitherMetamethod(a, b, eventConcat)
		if handler.IsNil() {
			if isText(a) {
				t.typeError(at, t.top-first+1, "concatenate", b)
			}
			t.typeError(at, t.top-first, "concatenate", a)
		}
		t.Push(t.callOne(at.anonymous(), handler, a, b))
	}
	return t.Pop(1)[0]
}

func (t *Thread) join(at *site, parts []Value) Value {
	const maxNumberBytes = 24
	size := 0
	for _, v := range parts {
		if s, ok := v.AsString(); ok {
			size += len(s)
		} else {
			size += maxNumberBytes
		}
	}
	var small [2 * maxShortString]byte
	if size <= len(small) {
		text := small[:0]
		for _, v := range parts {
			text, _ = v.AppendTo(text)
		}
		return t.Bytes(text)
	}
	if size > MaxStringBytes {
		t.fail(at, stringTooLong)
	}
	var text strings.Builder
	text.Grow(size)
	for _, v := range parts {
		text.WriteString(v.String())
	}
	return t.Text(text.String())
}
