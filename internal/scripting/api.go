package scripting

import (
	"strconv"
	"strings"

	"goredis/internal/effects"
	"goredis/internal/logging"
	"goredis/internal/lua"
	"goredis/internal/lua/sandbox"
	"goredis/internal/lua/stdlib"
	"goredis/internal/version"
)

// newState returns an interpreter whose redis table has some extra functions.
func (e *Engine) newState(extra lua.Library) *lua.State {
	api := extra.AddTo(e.commonAPI())
	lua.Library{
		{"call", e.call},
		{"pcall", e.protectedCall},
		{"acl_check_cmd", e.isPermitted},
		{"setresp", e.setProtocol},
		{"set_repl", e.setAudience},
		{"sha1hex", e.sha1Hex},
		{"error_reply", e.errorReply},
		{"status_reply", e.statusReply},
	}.AddTo(api)
	api.Define("REPL_NONE", lua.Int(0))
	api.Define("REPL_AOF", lua.Int(int(effects.AOF)))
	api.Define("REPL_REPLICA", lua.Int(int(effects.Replicas)))
	api.Define("REPL_SLAVE", lua.Int(int(effects.Replicas)))
	api.Define("REPL_ALL", lua.Int(int(effects.Everyone)))
	return sandbox.New(func(s *lua.State) {
		s.Interrupt = e.interrupt
		s.Globals.Define("redis", api.Value())
		s.Globals.Define("pcall", lua.Native(func(c lua.Call) lua.Value { return stdlib.ProtectedCall(c, e.messageOf) }).Value())
	})
}

// commonAPI returns the part of the redis table that a loading library has too.
func (e *Engine) commonAPI() *lua.Table {
	api := lua.Library{{"log", e.writeLog}}.Table()
	api.Define("LOG_DEBUG", lua.Int(int(logging.Debug)))
	api.Define("LOG_VERBOSE", lua.Int(int(logging.Verbose)))
	api.Define("LOG_NOTICE", lua.Int(int(logging.Notice)))
	api.Define("LOG_WARNING", lua.Int(int(logging.Warning)))
	packed := 0
	for part := range strings.SplitSeq(version.Redis, ".") {
		n, _ := strconv.Atoi(part) // it is a constant
		packed = packed<<8 | n
	}
	api.Define("REDIS_VERSION", lua.Name(version.Redis).Value())
	api.Define("REDIS_VERSION_NUM", lua.Int(packed))
	return api
}

// obsoleteAPI is what scripts, but not functions, may call to no effect.
func obsoleteAPI() lua.Library {
	return lua.Library{
		{"replicate_commands", func(lua.Call) lua.Value { return lua.Bool(true) }},
		{"breakpoint", func(lua.Call) lua.Value { return lua.Bool(false) }},
		{"debug", func(lua.Call) lua.Value { return lua.Results(0) }},
	}
}

// messageOf gives Lua's pcall the text of an error reply rather than its table.
func (e *Engine) messageOf(raised lua.Value) lua.Value {
	if t := raised.AsTable(); t != nil {
		if _, ok := t.Field(e.names.err).ToString(); ok {
			return t.Field(e.names.err)
		}
	}
	return raised
}

func (e *Engine) errorValue(text string) lua.Value {
	t := new(lua.Table)
	t.Set(e.names.err.Value(), lua.Name(text).Value())
	return t.Value()
}

func (e *Engine) require(c lua.Call, ok bool, complaint string) {
	if !ok {
		c.Raise(e.errorValue("ERR " + complaint))
	}
}

func (e *Engine) requireString(c lua.Call, v lua.Value, complaint string) string {
	text, ok := v.ToString()
	e.require(c, ok, complaint)
	return text
}

// onlyInteger returns the one argument of the named function, or 0 if it is no number.
func (e *Engine) onlyInteger(c lua.Call, function string) int64 {
	e.require(c, len(c.Args) == 1, "redis."+function+"() requires one argument.")
	f, _ := c.Arg(1).ToNumber()
	return lua.Truncate(f)
}

func (e *Engine) setProtocol(c lua.Call) lua.Value {
	protocol := e.onlyInteger(c, "setresp")
	e.require(c, protocol == 2 || protocol == 3, "RESP version must be 2 or 3.")
	e.replies.RESP3 = protocol == 3
	return lua.Results(0)
}

func (e *Engine) setAudience(c lua.Call) lua.Value {
	audience := e.onlyInteger(c, "set_repl")
	e.require(c, audience&^int64(effects.Everyone) == 0, "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	e.run.call.DB.Store.Effects.Muted = e.run.muted | effects.Everyone&^effects.Audience(audience)
	return lua.Results(0)
}

func (e *Engine) sha1Hex(c lua.Call) lua.Value {
	e.require(c, len(c.Args) == 1, "wrong number of arguments")
	text, _ := c.Arg(1).ToString()
	c.Spend(len(text) >> 4)
	return c.Text(digest(text))
}

const errReplyArgument = "ERR wrong number or type of arguments"

func (e *Engine) statusReply(c lua.Call) lua.Value {
	if len(c.Args) != 1 || c.Arg(1).Type() != lua.TypeString {
		return e.errorValue(errReplyArgument)
	}
	return wrap(c.State, e.names.ok, c.Arg(1))
}

// errorReply takes the first word as the error's code, if there are more.
func (e *Engine) errorReply(c lua.Call) lua.Value {
	text, ok := c.Arg(1).AsString()
	if len(c.Args) != 1 || !ok {
		return e.errorValue(errReplyArgument)
	}
	code, message, found := strings.Cut(strings.TrimPrefix(lua.CString(text), "-"), " ")
	if !found {
		code, message = "ERR", code
	}
	return e.errorValue(code + " " + strings.Trim(message, "\r\n"))
}

func (e *Engine) writeLog(c lua.Call) lua.Value {
	e.require(c, len(c.Args) >= 2, "redis.log() requires two arguments or more.")
	f, ok := c.Arg(1).ToNumber()
	e.require(c, ok, "First argument must be a number (log level).")
	level := logging.Level(lua.Truncate(f))
	e.require(c, level >= logging.Debug && level <= logging.Warning, "Invalid log level.")
	var line []byte
	for _, v := range c.Args[1:] {
		if line, ok = v.AppendTo(line); ok {
			line = append(line, ' ')
		}
		c.CheckLength(len(line))
	}
	e.log.Logf(level, "%s", line[:max(len(line)-1, 0)])
	return lua.Results(0)
}
