// Package stdlib is the part of Lua 5.1's standard library that Redis gives to
// scripts. Nothing in it reaches a file, a process or the network.
package stdlib

import (
	"time"

	"golang.org/x/sys/unix"

	"goredis/internal/lua"
)

// Open defines the base functions and the string, table, math, coroutine and
// os libraries in s.
func Open(s *lua.State) {
	globals := baseLibrary().AddTo(s.Globals)
	globals.Define("_G", globals.Value())
	globals.Define("_VERSION", lua.Name("Lua 5.1").Value())
	defineIterators(globals)

	str := stringLibrary().Table()
	s.StringMetatable = s.NewRecord(lua.Name("__index").Value(), str.Value())
	globals.Define("string", str.Value())
	globals.Define("table", tableLibrary().Table().Value())
	globals.Define("math", mathTable().Value())
	globals.Define("coroutine", coroutineLibrary().Table().Value())
	globals.Define("os", lua.Library{{Name: "clock", Run: processorSeconds}}.Table().Value())
}

func processorSeconds(c lua.Call) lua.Value {
	var used unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used); err != nil {
		return c.Errorf("cannot read the clock: %v", err)
	}
	return lua.Number(time.Duration(used.Nano()).Truncate(time.Microsecond).Seconds())
}
