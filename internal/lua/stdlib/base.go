package stdlib

import (
	"math"
	"strconv"
	"strings"

	"goredis/internal/lua"
)

func baseLibrary() lua.Library {
	toStringEvent, protection := lua.Name("__tostring"), lua.Name("__metatable")
	var typeNames [lua.TypeUserdata + 1]lua.Value
	for t := range typeNames {
		typeNames[t] = lua.Name(lua.Type(t).String()).Value()
	}
	return lua.Library{
		{"assert", assert},
		{"collectgarbage", garbageCollector()},
		{"error", raise},
		{"gcinfo", func(lua.Call) lua.Value { return lua.Number(math.Floor(heapKilobytes())) }},
		{"getmetatable", func(c lua.Call) lua.Value { return getMetatable(c, protection) }},
		{"load", loadPieces},
		{"loadstring", func(c lua.Call) lua.Value { return load(c, c.String(1), c.StringOr(2, c.String(1))) }},
		{"pcall", func(c lua.Call) lua.Value { return ProtectedCall(c, func(v lua.Value) lua.Value { return v }) }},
		{"rawequal", func(c lua.Call) lua.Value { return lua.Bool(lua.RawEqual(c.Any(1), c.Any(2))) }},
		{"rawget", func(c lua.Call) lua.Value { return c.Table(1).Get(c.Any(2)) }},
		{"rawset", rawSet},
		{"select", selectArgs},
		{"setmetatable", func(c lua.Call) lua.Value { return setMetatable(c, protection) }},
		{"tonumber", toNumber},
		{"tostring", func(c lua.Call) lua.Value { return toString(c, toStringEvent) }},
		{"type", func(c lua.Call) lua.Value { return typeNames[c.Any(1).Type()] }},
		{"unpack", unpack},
		{"xpcall", callWithHandler},
	}
}

func defineIterators(globals *lua.Table) {
	starter := func(iterator, control lua.Value) lua.Value {
		return lua.Native(func(c lua.Call) lua.Value { return c.Return(iterator, c.Table(1).Value(), control) }).Value()
	}
	globals.Define("next", lua.NextFunction())
	globals.Define("pairs", starter(lua.NextFunction(), lua.Nil()))
	globals.Define("ipairs", starter(lua.NextItemFunction(), lua.Int(0)))
}

func assert(c lua.Call) lua.Value {
	if !c.Any(1).Truthy() {
		return c.Errorf("%s", lua.CString(c.StringOr(2, "assertion failed!")))
	}
	return c.Return(c.Args...)
}

func raise(c lua.Call) lua.Value {
	level := c.Int32Or(2, 1)
	if message, ok := c.Arg(1).ToString(); ok && level > 0 {
		return c.Raise(c.Text(c.Where(level) + message))
	}
	return c.Raise(c.Arg(1))
}

// ProtectedCall is pcall, with the error passed through describe.
func ProtectedCall(c lua.Call, describe func(lua.Value) lua.Value) lua.Value {
	return try(c, c.Any(1), c.Args[1:], describe)
}

func try(c lua.Call, fn lua.Value, args []lua.Value, describe func(lua.Value) lua.Value) lua.Value {
	count := 0
	c.Push(lua.Bool(true))
	if err := c.Try(func() { count = c.CallAll(fn, args...) }); err != nil {
		return c.Return(lua.Bool(false), describe(err.Value))
	}
	return lua.Results(1 + count)
}

func callWithHandler(c lua.Call) lua.Value {
	handler := c.Any(2)
	return try(c, c.Arg(1), nil, func(raised lua.Value) lua.Value {
		if c.Try(func() { raised = c.Call(handler, raised) }) != nil {
			return c.Text("error in error handling")
		}
		return raised
	})
}

func getMetatable(c lua.Call, protection *lua.String) lua.Value {
	meta := c.Metatable(c.Any(1))
	if meta == nil {
		return lua.Nil()
	}
	if standIn := meta.Field(protection); !standIn.IsNil() {
		return standIn
	}
	return meta.Value()
}

func setMetatable(c lua.Call, protection *lua.String) lua.Value {
	table, meta := c.Table(1), c.Arg(2).AsTable()
	c.Check(meta != nil || len(c.Args) >= 2 && c.Arg(2).IsNil(), 2, "nil or table expected")
	if !c.MetaField(table.Value(), protection).IsNil() {
		return c.Errorf("cannot change a protected metatable")
	}
	c.CheckWritable(table)
	table.SetMetatable(meta)
	return table.Value()
}

func rawSet(c lua.Call) lua.Value {
	c.RawSet(c.Table(1), c.Any(2), c.Any(3))
	return c.Arg(1)
}

func selectArgs(c lua.Call) lua.Value {
	if s, _ := c.Arg(1).AsString(); strings.HasPrefix(s, "#") {
		return lua.Int(len(c.Args) - 1)
	}
	from := min(c.Int32(1), len(c.Args))
	if from < 0 {
		from += len(c.Args)
	}
	c.Check(from >= 1, 1, "index out of range")
	return c.Return(c.Args[from:]...)
}

func unpack(c lua.Call) lua.Value {
	table, first := c.Table(1), c.Int32Or(2, 1)
	last := c.Int32Or(3, table.Len())
	count := max(last-first+1, 0)
	if !c.HasRoom(count) {
		return c.Errorf("too many results to unpack")
	}
	c.Spend(count >> 3)
	for i := first; i <= last; i++ {
		c.Push(table.At(i))
	}
	return lua.Results(count)
}

func toString(c lua.Call, event *lua.String) lua.Value {
	v := c.Any(1)
	if handler := c.MetaField(v, event); !handler.IsNil() {
		return c.Call(handler, v)
	}
	switch v.Type() {
	case lua.TypeString:
		return v
	case lua.TypeNumber:
		var buf [32]byte
		text, _ := v.AppendTo(buf[:0])
		return c.Bytes(text)
	}
	return c.Text(v.String())
}

func toNumber(c lua.Call) lua.Value {
	base := c.Int32Or(2, 10)
	if base == 10 {
		if f, ok := c.Any(1).ToNumber(); ok {
			return lua.Number(f)
		}
		return lua.Nil()
	}
	digits := strings.Trim(lua.CString(c.String(1)), lua.Spaces)
	c.Check(base >= 2 && base <= 36, 2, "base out of range")
	if n, ok := parseUnsigned(digits, base); ok {
		return lua.Number(float64(n))
	}
	return lua.Nil()
}

// parseUnsigned reads as C's strtoul does: a minus sign wraps around, and too
// large a number gives the largest.
func parseUnsigned(s string, base int) (uint64, bool) {
	s, negative := strings.CutPrefix(strings.ToLower(s), "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	if base == 16 {
		s = strings.TrimPrefix(s, "0x")
	}
	if s == "" || strings.Trim(s, "0123456789abcdefghijklmnopqrstuvwxyz"[:base]) != "" {
		return 0, false
	}
	n, err := strconv.ParseUint(s, base, 64)
	if negative && err == nil {
		n = -n
	}
	return n, true
}

func load(c lua.Call, source, name string) lua.Value {
	fn, err := lua.Load(source, lua.CString(name))
	if err != nil {
		return c.Return(lua.Nil(), c.Text(err.Error()))
	}
	return fn
}

func loadPieces(c lua.Call) lua.Value {
	name, reader := c.StringOr(2, "=(load)"), c.Function(1)
	var source []byte
	err := c.Try(func() {
		for before := -1; len(source) > before; c.Spend(1) {
			piece := c.Call(reader)
			var ok bool
			before = len(source)
			if source, ok = piece.AppendTo(source); !ok && !piece.IsNil() {
				c.Errorf("reader function must return a string")
			}
			c.CheckLength(len(source))
		}
	})
	if err != nil {
		return c.Return(lua.Nil(), err.Value)
	}
	return load(c, string(source), name)
}

// garbageCollector returns collectgarbage. Go's collector owns the memory, so
// a script can ask about it but not steer it.
func garbageCollector() lua.Native {
	settings := map[string]int{"setpause": 200, "setstepmul": 200}
	return func(c lua.Call) lua.Value {
		switch option := c.StringOr(1, "collect"); option {
		case "collect", "stop", "restart":
			return lua.Int(0)
		case "count":
			return lua.Number(heapKilobytes())
		case "step":
			return lua.Bool(true)
		case "setpause", "setstepmul":
			previous := settings[option]
			settings[option] = c.Int32Or(2, 0)
			return lua.Int(previous)
		default:
			return c.ArgError(1, "invalid option '"+option+"'")
		}
	}
}

func heapKilobytes() float64 { return float64(lua.LiveBytes()) / 1024 }
