// Package cjson is the JSON library of Redis scripts.
package cjson

import (
	"fmt"
	"math"
	"slices"

	"goredis/internal/lua"
)

// maxDepth bounds nesting whatever the depth settings say, since both
// directions recurse.
const maxDepth = 10000

// The values of a switch.
const (
	off = iota
	on
	asNull // only for encode_invalid_numbers
)

// codec holds one instance's settings, which last from script to script.
type codec struct {
	convertSparse, sparseRatio, sparseSafe int
	encodeDepth, decodeDepth               int
	precision                              int
	keepBuffer                             int
	encodeInvalid, decodeInvalid           int
	markArrays                             int

	arrayMark *lua.String
	arrayMeta *lua.Table
	buffer    []byte
	values    []lua.Value
}

// New returns a table of the library with the default settings.
func New() *lua.Table {
	j := &codec{
		sparseRatio: 2, sparseSafe: 10, encodeDepth: 1000, decodeDepth: 1000,
		precision: lua.NumberPrecision, keepBuffer: on, decodeInvalid: on,
		arrayMark: lua.Name("__is_cjson_array"), arrayMeta: new(lua.Table),
	}
	j.arrayMeta.Set(j.arrayMark.Value(), lua.Bool(true))
	j.arrayMeta.Freeze()
	t := lua.Library{
		{"encode", j.encode},
		{"decode", j.decode},
		{"encode_sparse_array", settings(
			choice(&j.convertSparse, "off", "on"), integer(&j.sparseRatio, 0, math.MaxInt32), integer(&j.sparseSafe, 0, math.MaxInt32))},
		{"encode_max_depth", settings(integer(&j.encodeDepth, 1, math.MaxInt32))},
		{"decode_max_depth", settings(integer(&j.decodeDepth, 1, math.MaxInt32))},
		{"encode_number_precision", settings(integer(&j.precision, 1, lua.NumberPrecision))},
		{"encode_keep_buffer", settings(choice(&j.keepBuffer, "off", "on"))},
		{"encode_invalid_numbers", settings(choice(&j.encodeInvalid, "off", "on", "null"))},
		{"decode_invalid_numbers", settings(choice(&j.decodeInvalid, "off", "on"))},
		{"decode_array_with_array_mt", settings(choice(&j.markArrays, "off", "on"))},
		{"new", func(lua.Call) lua.Value { return New().Value() }},
	}.Table()
	t.Define("null", lua.Null())
	t.Define("_NAME", lua.Name("cjson").Value())
	t.Define("_VERSION", lua.Name("2.1.0").Value())
	return t
}

// A setting takes a new value from argument i, if given, and returns its value.
type setting func(c lua.Call, i int) lua.Value

func settings(list ...setting) lua.Native {
	return func(c lua.Call) lua.Value {
		c.Check(len(c.Args) <= len(list), len(list)+1, "found too many arguments")
		for i, update := range list {
			c.Push(update(c, i+1))
		}
		return lua.Results(len(list))
	}
}

func integer(value *int, least, most int) setting {
	return func(c lua.Call, i int) lua.Value {
		n := c.Int32Or(i, *value)
		c.Check(n >= least && n <= most, 1, fmt.Sprintf("expected integer between %d and %d", least, most))
		*value = n
		return lua.Int(n)
	}
}

func choice(value *int, names ...string) setting {
	return func(c lua.Call, i int) lua.Value {
		name := names[*value]
		switch arg := c.Arg(i); {
		case arg.Type() != lua.TypeBoolean:
			name = c.StringOr(i, name)
		case arg.Truthy():
			name = names[on]
		default:
			name = names[off]
		}
		c.Check(slices.Contains(names, name), i, "invalid option '"+name+"'")
		if *value = slices.Index(names, name); *value == asNull {
			return c.Text(name)
		}
		return lua.Bool(*value == on)
	}
}

// keep returns a scratch slice emptied for the next call, unless it has grown large.
func keep[T any](scratch []T) []T {
	if cap(scratch) > 1<<14 {
		return nil
	}
	return scratch[:0]
}
