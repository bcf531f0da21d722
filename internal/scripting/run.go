package scripting

import (
	"fmt"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/effects"
	"goredis/internal/lua"
	"goredis/internal/resp"
)

const errNotReadOnly = resp.Error("ERR Can not execute a script with write flag using *_ro command.")

// Kind tells a script from a function.
type Kind uint8

// The kinds of routine.
const (
	ScriptKind Kind = iota
	FunctionKind
)

// run is the state of the running routine. Its call is nil when there is none.
type run struct {
	call     *command.Call
	routine  *Routine
	kind     Kind
	readOnly bool
	started  int64            // on the clock
	muted    effects.Audience // before the script

	memoryCheckedAt, leastLive int
	wrote, busy, killed        bool
}

// Adjust turns the flags of EVAL or FCALL into those that fit a routine, so
// that the gates refuse it before it starts.
func (f Flags) Adjust(flags command.Flags) command.Flags {
	if f&allowStale == 0 {
		flags &^= command.Stale
	}
	if f&undeclared != 0 {
		return flags
	}
	if f&(noWrites|allowOOM) == 0 {
		flags |= command.DenyOOM
	}
	if f&noWrites == 0 {
		flags |= command.Write
	}
	return flags &^ command.MayReplicate
}

// Run runs a routine for an EVAL or FCALL whose arguments from the fourth on are
// so many keys and then the rest, and gives its result as the reply.
func (e *Engine) Run(c *command.Call, kind Kind, routine *Routine, keyCount int) error {
	readOnly := c.Command.Is(command.ReadOnly)
	if readOnly && routine.Flags&(noWrites|undeclared) == 0 {
		return errNotReadOnly
	}
	log, caller := c.DB.Store.Effects, c.Client
	e.run = run{
		call: c, routine: routine, kind: kind, readOnly: readOnly || routine.Flags&noWrites != 0,
		started: e.clock.Nanos(), muted: log.Muted,
	}
	const borrowed = client.Script | client.CannotBlock
	flags := caller.Flags & borrowed
	caller.Flags |= borrowed
	c.Rewritten, e.replies.RESP3 = true, false

	if kind == ScriptKind {
		defer e.endScript()
	}
	result, raised := e.enter(c.Args[3:3+keyCount], c.Args[3+keyCount:])

	caller.Flags, caller.DB, log.Muted = caller.Flags&^borrowed|flags, c.DB, e.run.muted
	if e.run.busy {
		e.endBusy()
	}
	e.run = run{}
	if raised != nil {
		return e.asReply(raised.Value, fmt.Sprintf("%s script: %s, on %s:%d.", e.errorText(raised.Value), routine.Name, raised.Source, raised.Line))
	}
	return e.reply(c.Reply, result)
}

func (e *Engine) enter(keys, args [][]byte) (lua.Value, *lua.Error) {
	if e.run.kind == FunctionKind {
		e.builder.state = e.functions
		return e.functions.Run(e.run.routine.body, e.list(keys), e.list(args))
	}
	e.builder.state = e.scripts
	e.setInputs(e.list(keys), e.list(args))
	return e.scripts.Run(e.run.routine.body)
}

// endScript follows the reply. Globals are read-only, so unlike a function, which
// has its library's locals, a script cannot have kept any value.
func (e *Engine) endScript() {
	e.setInputs(lua.Nil(), lua.Nil())
	e.scripts.Recycle()
}

func (e *Engine) setInputs(keys, args lua.Value) {
	e.scripts.Globals.Set(e.names.keys.Value(), keys)
	e.scripts.Globals.Set(e.names.args.Value(), args)
}

func (e *Engine) list(items [][]byte) lua.Value {
	b := &e.builder
	b.Begin(resp.Array, -1)
	for _, item := range items {
		b.values = append(b.values, b.state.Bytes(item))
	}
	b.End()
	return b.take()
}

func (e *Engine) reply(w *resp.Writer, result lua.Value) error {
	r := replier{names: e.names, w: w, hasBooleans: e.replies.RESP3}
	if t := result.AsTable(); t != nil {
		if text, failed := t.Field(e.names.err).AsString(); failed {
			return e.asReply(result, text)
		}
		if err := r.measure(result, 0); err != nil {
			return err
		}
	}
	r.write(result)
	return nil
}

// asReply returns the error reply with this text for a Lua error value.
func (e *Engine) asReply(v lua.Value, text string) error {
	if t := v.AsTable(); t != nil && t.Field(e.names.counted).Truthy() {
		return dispatch.CountedError{Reply: errorLine(text)}
	}
	return errorLine(text)
}

// errorText returns the message, with its code, for any value that was raised.
func (e *Engine) errorText(v lua.Value) string {
	t := v.AsTable()
	if t == nil {
		return "ERR " + lua.CString(v.String())
	}
	if text, ok := t.Field(e.names.err).ToString(); ok {
		return lua.CString(text)
	}
	return "ERR unknown error"
}
