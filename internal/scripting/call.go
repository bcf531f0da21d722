package scripting

import (
	"strings"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/lua"
	"goredis/internal/number"
	"goredis/internal/resp"
)

const (
	errNoArguments    = resp.Error("ERR Please specify at least one argument for this redis lib call")
	errArgumentType   = resp.Error("ERR Lua redis lib command arguments must be strings or integers")
	errArgumentsSize  = resp.Error("ERR Lua redis lib command arguments are too large")
	errUnknownCommand = resp.Error("ERR Unknown Redis command called from script")
	errArity          = resp.Error("ERR Wrong number of args calling Redis command from script")
	errNotFromScript  = resp.Error("ERR This Redis command is not allowed from script")
	errWriteForbidden = resp.Error("ERR Write commands are not allowed from read-only scripts.")
	errStaleReplica   = resp.Error("ERR Can not execute the command on a stale replica")

	maxArgumentBytes  = 1 << 30
	keptArgumentBytes = 1 << 20
	// stepsPerCall is high because a command may take any time at all.
	stepsPerCall = lua.StepsPerInterrupt / 16
)

// call is redis.call.
func (e *Engine) call(c lua.Call) lua.Value {
	reply, failed := e.dispatch(c)
	if failed {
		return c.Raise(reply)
	}
	return reply
}

// protectedCall is redis.pcall.
func (e *Engine) protectedCall(c lua.Call) lua.Value {
	reply, _ := e.dispatch(c)
	return reply
}

func (e *Engine) dispatch(c lua.Call) (reply lua.Value, failed bool) {
	c.Spend(stepsPerCall)
	defer e.trimArguments()
	request, err := e.request(c.Args)
	if err != nil {
		return e.errorValue(err.Error()), true
	}
	cmd := request.Command
	if err = e.admit(request); err == nil {
		e.run.wrote = e.run.wrote || cmd.Is(command.Write)
		err = e.dispatcher.Run(request.Client, &e.replies, cmd, request.Args)
	} else {
		if cmd != nil {
			cmd.Stats.Rejected++
		}
		e.dispatcher.WriteError(&e.replies, err)
	}
	return e.builder.take(), err != nil
}

// request turns Lua values into a request, which lives until the next. The
// arguments are copies, since Lua's strings must never change.
func (e *Engine) request(values []lua.Value) (dispatch.Request, error) {
	if len(values) == 0 {
		return dispatch.Request{}, errNoArguments
	}
	args, buf := e.args[:0], e.argBytes[:0]
	for _, v := range values {
		start := len(buf)
		if text, ok := v.AsString(); ok {
			if len(buf)+len(text) > maxArgumentBytes {
				return dispatch.Request{}, errArgumentsSize
			}
			buf = append(buf, text...)
		} else if f, ok := v.AsNumber(); !ok {
			return dispatch.Request{}, errArgumentType
		} else if n, whole := number.WholeFloat(f); whole {
			buf = number.AppendInt(buf, n)
		} else {
			buf = number.AppendFloat(buf, f)
		}
		args = append(args, buf[start:len(buf):len(buf)])
	}
	e.args, e.argBytes = args, buf
	request := dispatch.Request{Client: e.run.call.Client, Command: e.dispatcher.Table.Lookup(args), Args: args}
	if request.Command != nil {
		request.Flags = request.Command.Flags
	}
	return request, nil
}

func (e *Engine) trimArguments() {
	if cap(e.argBytes) > keptArgumentBytes {
		e.args, e.argBytes = nil, nil
	}
}

// admit asks the gates that concern a script's call. Once a script has written,
// only its own flags and ACL can refuse a write: it must not stop half done.
func (e *Engine) admit(r dispatch.Request) error {
	d, cmd := e.dispatcher, r.Command
	switch {
	case cmd == nil:
		return errUnknownCommand
	case !cmd.Accepts(len(r.Args)):
		return errArity
	case cmd.Is(command.NoScript) && (!e.AllowAllCommands || cmd.Is(command.Long|command.NotQueued|command.PubSub)):
		return errNotFromScript
	case d.Ask(dispatch.StaleRank, r) != nil:
		return errStaleReplica
	}
	if err := d.Ask(dispatch.ACLRank, r); err != nil {
		return resp.Error("ERR ACL failure in script: " + strings.TrimPrefix(err.Error(), "NOPERM "))
	}
	if e.run.readOnly && cmd.Is(command.Write|command.MayReplicate) {
		return errWriteForbidden
	}
	if cmd.Is(command.Write) && !e.run.wrote && !r.Client.Is(client.Master|client.Loader) {
		if err := e.admitFirstWrite(r); err != nil {
			return err
		}
	}
	return d.CheckRoom(r.Flags, r.Args)
}

func (e *Engine) admitFirstWrite(r dispatch.Request) error {
	r.Trial = true // nothing may be evicted under a script
	if e.run.routine.Flags&allowOOM != 0 {
		r.Flags &^= command.DenyOOM
	}
	for _, rank := range [...]int{dispatch.ReadOnlyRank, dispatch.DiskRank, dispatch.MinReplicasRank, dispatch.MemoryRank} {
		if err := e.dispatcher.Ask(rank, r); err != nil {
			return err
		}
	}
	return nil
}

// isPermitted is redis.acl_check_cmd.
func (e *Engine) isPermitted(c lua.Call) lua.Value {
	defer e.trimArguments()
	request, err := e.request(c.Args)
	if err != nil {
		return c.Raise(e.errorValue(err.Error()))
	}
	e.require(c, request.Command != nil, "Invalid command passed to redis.acl_check_cmd()")
	e.require(c, request.Command.Accepts(len(request.Args)), "Wrong number of args for redis.acl_check_cmd()")
	request.Trial = true
	return lua.Bool(e.dispatcher.Ask(dispatch.ACLRank, request) == nil)
}
