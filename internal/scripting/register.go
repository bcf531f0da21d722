package scripting

import (
	"strings"
	"time"

	"goredis/internal/lua"
	"goredis/internal/lua/sandbox"
	"goredis/internal/resp"
)

// loadTimeout is how long a client's library may take to register its functions.
const loadTimeout = 500 * time.Millisecond

// A registration is a library whose top level is running.
type registration struct {
	library *Library
	set     *Libraries
}

// loadingGlobals returns all that a library can see while it loads.
func (e *Engine) loadingGlobals() *lua.Table {
	api := e.commonAPI()
	api.Define("register_function", lua.Native(e.registerFunction).Value())
	sandbox.Seal(api)
	globals := e.loader.NewRecord(lua.Name("redis").Value(), api.Value())
	sandbox.Seal(globals)
	return globals
}

// CompileLibraries runs the sources and returns what they register, which no
// client can call until it is merged into [Engine.Libraries]. Sources that the
// server has accepted before are trusted, and may take as long as they need.
func (e *Engine) CompileLibraries(sources [][]byte, trusted bool) (*Libraries, error) {
	all := NewLibraries()
	for _, source := range sources {
		one, err := e.compileLibrary(string(source), trusted)
		if err == nil {
			err = all.Merge(one, false)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (e *Engine) compileLibrary(source string, trusted bool) (*Libraries, error) {
	name, code, err := parseLibrary(source)
	if err != nil {
		return nil, err
	}
	body, err := lua.Load(code, "@user_function")
	if err != nil {
		return nil, resp.Errorf("ERR Error compiling function: %v", err)
	}
	r := &registration{&Library{Name: name, Source: source}, NewLibraries()}
	r.set.byName[name], r.set.bytes = r.library, len(source)

	deadline := time.Now().Add(loadTimeout)
	e.loader.Interrupt = func() lua.Value {
		if trusted || time.Now().Before(deadline) {
			return lua.Nil()
		}
		return e.errorValue("ERR FUNCTION LOAD timeout")
	}
	e.registering = r
	_, raised := e.loader.Run(body)
	e.registering = nil
	if raised != nil {
		return nil, resp.Error("ERR Error registering functions: " + e.errorText(raised.Value))
	}
	if len(r.library.Functions) == 0 {
		return nil, resp.Error("ERR No functions registered")
	}
	return r.set, nil
}

func (e *Engine) registerFunction(c lua.Call) lua.Value {
	r := e.registering
	e.require(c, r != nil, "redis.register_function can only be called on FUNCTION LOAD command")
	e.require(c, len(c.Args) == 1 || len(c.Args) == 2, "wrong number of arguments to redis.register_function")
	f := &Function{library: r.library}
	if len(c.Args) == 1 {
		e.readNamedArguments(c, f)
	} else {
		f.Name = e.requireString(c, c.Arg(1), "first argument to redis.register_function must be a string")
		f.body = c.Arg(2)
		e.require(c, f.body.Type() == lua.TypeFunction, "second argument to redis.register_function must be a function")
	}
	if !isValidName(f.Name) {
		return c.Raise(e.errorValue(string(errInvalidName)))
	}
	e.require(c, r.set.Find([]byte(f.Name)) == nil, "Function already exists in the library")
	r.set.functions[strings.ToLower(f.Name)] = f
	r.library.Functions = append(r.library.Functions, f)
	return lua.Results(0)
}

func (e *Engine) readNamedArguments(c lua.Call, f *Function) {
	arguments, named := c.Arg(1).AsTable(), false
	e.require(c, arguments != nil,
		"calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).")
	for key, v := range arguments.All() {
		switch strings.ToLower(e.requireString(c, key, "named argument key given to redis.register_function is not a string")) {
		case "function_name":
			f.Name, named = e.requireString(c, v, "function_name argument given to redis.register_function must be a string"), true
		case "description":
			f.Description = new(e.requireString(c, v, "description argument given to redis.register_function must be a string"))
		case "callback":
			e.require(c, v.Type() == lua.TypeFunction, "callback argument given to redis.register_function must be a function")
			f.body = v
		case "flags":
			flags := v.AsTable()
			e.require(c, flags != nil, "flags argument to redis.register_function must be a table representing function flags")
			for i := 1; !flags.At(i).IsNil(); i++ {
				e.require(c, f.Flags.add(strings.ToLower(flags.At(i).String())), "unknown flag given")
			}
		default:
			e.require(c, false, "unknown argument given to redis.register_function")
		}
	}
	e.require(c, named, "redis.register_function must get a function name argument")
	e.require(c, !f.body.IsNil(), "redis.register_function must get a callback argument")
}
