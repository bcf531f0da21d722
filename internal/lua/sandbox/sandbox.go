// Package sandbox assembles the interpreter that Redis scripts run in.
package sandbox

import (
	"goredis/internal/lua"
	"goredis/internal/lua/bit"
	"goredis/internal/lua/cjson"
	"goredis/internal/lua/cmsgpack"
	"goredis/internal/lua/stdlib"
	"goredis/internal/lua/structlib"
)

// New returns an interpreter with every library and whatever extend adds. Its
// globals are then sealed, so that no script can change them for the next.
func New(extend func(*lua.State)) *lua.State {
	s := lua.NewState()
	stdlib.Open(s)
	s.Globals.Define("cjson", cjson.New().Value())
	s.Globals.Define("cmsgpack", cmsgpack.New().Value())
	s.Globals.Define("struct", structlib.New().Value())
	s.Globals.Define("bit", bit.New().Value())
	extend(s)
	Seal(s.Globals)
	s.StringMetatable.Freeze()
	return s
}

// Seal makes a table read-only, and makes reading a name that it lacks an error.
func Seal(globals *lua.Table) {
	globals.SetMetatable(lua.Library{{Name: "__index", Run: missingGlobal}}.Table())
	globals.Freeze()
}

func missingGlobal(c lua.Call) lua.Value {
	name, ok := c.Arg(2).ToString()
	if !ok {
		return c.Errorf("Second argument to luaProtectedTableError must be a string or number")
	}
	return c.Errorf("Script attempted to access nonexistent global variable '%s'", name)
}
