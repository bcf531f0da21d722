package cjson

import (
	"math"

	"goredis/internal/lua"
)

type encoder struct {
	*codec
	thread *lua.Thread
}

func (j *codec) encode(c lua.Call) lua.Value {
	c.Check(len(c.Args) == 1, 1, "expected 1 argument")
	text := encoder{j, c.Thread}.value(j.buffer, c.Args[0], 0)
	j.buffer = keep(text)
	return c.Bytes(text)
}

func (e encoder) refuse(v lua.Value, reason string) {
	e.thread.Errorf("Cannot serialise %s: %s", v.Type(), reason)
}

func (e encoder) value(dst []byte, v lua.Value, depth int) []byte {
	switch v.Type() {
	case lua.TypeString:
		s, _ := v.AsString()
		dst = appendString(dst, s)
	case lua.TypeNumber:
		dst = e.number(dst, v)
	case lua.TypeTable:
		dst = e.table(dst, v.AsTable(), depth+1)
	case lua.TypeBoolean:
		dst = append(dst, v.String()...)
	case lua.TypeNil, lua.TypeUserdata:
		dst = append(dst, "null"...)
	default:
		e.refuse(v, "type not supported")
	}
	e.thread.CheckLength(len(dst))
	return dst
}

func (e encoder) number(dst []byte, v lua.Value) []byte {
	f, _ := v.AsNumber()
	switch {
	case math.Abs(f) <= math.MaxFloat64:
	case e.encodeInvalid == off:
		e.refuse(v, "must not be NaN or Inf")
	case e.encodeInvalid == asNull:
		return append(dst, "null"...)
	case math.IsNaN(f):
		return append(dst, "nan"...)
	}
	return lua.AppendNumber(dst, f, e.precision)
}

func (e encoder) table(dst []byte, t *lua.Table, depth int) []byte {
	if depth > min(e.encodeDepth, maxDepth) {
		e.thread.Errorf("Cannot serialise, excessive nesting (%d)", depth)
	}
	e.thread.Spend(1)
	if length, ok := e.arrayLength(t); ok {
		dst = append(dst, '[')
		for i := range length {
			dst = append(e.value(dst, t.At(i+1), depth), ',')
		}
		return closeWith(dst, ']')
	}
	dst = append(dst, '{')
	for key, value := range t.All() {
		if name, ok := key.AsString(); ok {
			dst = appendString(dst, name)
		} else if key.Type() == lua.TypeNumber {
			dst = append(e.number(append(dst, '"'), key), '"')
		} else {
			e.refuse(key, "table key must be a number or string")
		}
		dst = append(e.value(append(dst, ':'), value, depth), ',')
	}
	return closeWith(dst, '}')
}

// closeWith puts a closing bracket in place of the last comma, if any.
func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

// arrayLength reports whether t is to be written as an array, and how long.
func (e encoder) arrayLength(t *lua.Table) (int, bool) {
	if meta := t.Metatable(); meta != nil && meta.Field(e.arrayMark).Truthy() {
		return t.Len(), true
	}
	count, largest := 0, 0
	for key := range t.All() {
		index, ok := key.AsNumber()
		if !ok || index < 1 || index > math.MaxInt32 || index != math.Floor(index) {
			return 0, false
		}
		count, largest = count+1, max(largest, int(index))
	}
	if e.sparseRatio > 0 && largest > count*e.sparseRatio && largest > e.sparseSafe {
		if e.convertSparse == off {
			e.refuse(t.Value(), "excessively sparse array")
		}
		return 0, false
	}
	return largest, count > 0
}
