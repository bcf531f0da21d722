package command

import (
	"goredis/internal/client"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// Call is one run of a command. It is reused, and it and its arguments die when
// the handler returns.
type Call struct {
	Args    [][]byte // Args[0] is the command's name
	Reply   *resp.Writer
	DB      *keyspace.DB
	Client  *client.Client
	Command *Command

	// Rewritten is set once the command has stated its own effects.
	Rewritten bool
	// Wait is what the command asked to wait for, if it returned [ErrBlocked].
	Wait Wait
	// Scratch is room that a handler may use and regrow, such as for printing a number.
	Scratch []byte
}

// Rewrite starts an effect that stands in for the command's own arguments in the
// append-only file and on replicas. Call it again for more effects.
func (c *Call) Rewrite(name string) effects.Builder {
	c.Rewritten = true
	return c.DB.Store.Effects.Add(c.DB.Index, name)
}

// Propagate records the command's own arguments as an effect, whether or not it changed a key.
func (c *Call) Propagate(audience effects.Audience) {
	c.Rewritten = true
	c.DB.Store.Effects.AddFor(audience, c.DB.Index).Bytes(c.Args...)
}

// EffectsWanted reports whether effects go anywhere, for skipping costly preparation.
func (c *Call) EffectsWanted() bool { return c.DB.Store.Effects.Wanted() }

// Wait is what a blocked client waits for.
type Wait struct {
	// Keys wake the client when one of them holds a value of this Type. The command
	// is then run again with the Args as it left them; if it blocks again, it keeps
	// its place in line and its first Deadline.
	Keys [][]byte
	Type object.Type
	// WakeOnLoss also wakes it when a key is deleted or changes type.
	WakeOnLoss bool
	// Deadline is in Unix milliseconds, or 0 for none.
	Deadline int64
	// RetryAt, if not 0, is when to run the command again even if no key has changed.
	RetryAt int64
	// OnTimeout writes the reply at the deadline. If nil, that is a null array.
	OnTimeout func(w *resp.Writer)
	// OnEnd, if set, is called when the wait ends for any reason.
	OnEnd func()
}

// ErrBlocked is what a handler returns, through [Call.Block], in place of a reply.
const ErrBlocked = resp.Error("ERR the client is blocked")

// CanBlock reports whether the command may wait. In a transaction or script it
// must answer at once.
func (c *Call) CanBlock() bool { return !c.Client.Is(client.CannotBlock) }

// Block suspends the client. The handler returns its result.
func (c *Call) Block(wait Wait) error {
	c.Wait = wait
	return ErrBlocked
}

// Afford returns an error unless the system can supply n more bytes. Dispatch
// sees to what the arguments need; a command asks when it will allocate far more.
func (c *Call) Afford(n int) error {
	if !c.DB.Env().Heap.CanAllocate(n) {
		return ErrNoMemory
	}
	return nil
}
