package stdlib

import "goredis/internal/lua"

func coroutineLibrary() lua.Library {
	return lua.Library{
		{"create", func(c lua.Call) lua.Value { return c.NewCoroutine(1).Value() }},
		{"resume", resume},
		{"running", running},
		{"status", func(c lua.Call) lua.Value { return c.Text(string(coroutineArg(c).Status())) }},
		{"wrap", wrap},
		{"yield", func(c lua.Call) lua.Value { return c.Return(c.Yield(c.Args)...) }},
	}
}

func coroutineArg(c lua.Call) *lua.Coroutine {
	co := c.Arg(1).AsCoroutine()
	c.Check(co != nil, 1, "coroutine expected")
	return co
}

func resume(c lua.Call) lua.Value {
	results, err := c.Resume(coroutineArg(c), c.Args[1:])
	if err != nil {
		return c.Return(lua.Bool(false), err.Value)
	}
	c.Push(lua.Bool(true))
	c.Return(results...)
	return lua.Results(1 + len(results))
}

func running(c lua.Call) lua.Value {
	if co := c.Coroutine(); co != nil {
		return co.Value()
	}
	return lua.Nil()
}

func wrap(c lua.Call) lua.Value {
	co := c.NewCoroutine(1)
	return lua.Native(func(c lua.Call) lua.Value {
		results, err := c.Resume(co, c.Args)
		if err == nil {
			return c.Return(results...)
		}
		if message, ok := err.Value.ToString(); ok {
			return c.Errorf("%s", message)
		}
		return c.Raise(err.Value)
	}).Value()
}
