package dispatch

import (
	"strings"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/hook"
	"goredis/internal/resp"
)

// Transaction is what a client has queued since MULTI.
type Transaction struct {
	// Spoiled is set when a request could not be queued.
	Spoiled bool

	requests resp.Batch
	commands []*command.Command
	anyHas   command.Flags
	anyLacks command.Flags
}

type transactions struct {
	// TransactionEnded hears of EXEC, DISCARD and whatever else ends a transaction.
	TransactionEnded hook.List[func(c *client.Client)]
	// Recheck, if set, may refuse a queued request when EXEC comes to it.
	Recheck Gate

	queues client.Slot[Transaction]
}

func isExec(cmd *command.Command) bool { return cmd.FullName == "exec" }

func abortedBecause(err error) error {
	return resp.Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(err.Error(), "ERR "))
}

func (t *Transaction) add(cmd *command.Command, args [][]byte) {
	t.requests.AppendCopy(args)
	t.commands = append(t.commands, cmd)
	flags := cmd.Spec.Adjust(args, cmd.Flags)
	t.anyHas |= flags
	t.anyLacks |= ^flags
}

// execFlags gives EXEC every demand of the queued commands, and only the allowances that all of them have.
func (t *Transaction) execFlags(own command.Flags) command.Flags {
	const (
		demands    = command.Write | command.ReadOnly | command.DenyOOM | command.MayReplicate | command.NoAsyncLoading | command.Long
		allowances = command.Loading | command.Stale
	)
	return own&^(t.anyLacks&allowances) | t.anyHas&demands
}

// Len returns the number of queued requests.
func (t *Transaction) Len() int { return len(t.commands) }

// Size returns the memory that the queued requests take.
func (t *Transaction) Size() int { return t.requests.Size() }

// Transaction returns the queue of a client, which is empty outside MULTI.
func (d *Dispatcher) Transaction(c *client.Client) *Transaction { return d.queues.Of(c) }

// RunTransaction runs the queued requests, with their replies as one array.
func (d *Dispatcher) RunTransaction(c *client.Client, reply *resp.Writer) {
	t, couldBlock := d.queues.Of(c), !c.Is(client.CannotBlock)
	c.Mark(client.CannotBlock, true)
	reply.Array(t.Len())
	for i, cmd := range t.commands {
		args := t.requests.Args(i)
		if d.Recheck != nil {
			if err := d.Recheck(&Request{Client: c, Command: cmd, Args: args, Flags: cmd.Flags}); err != nil {
				d.WriteError(reply, err)
				continue
			}
		}
		_ = d.Run(c, reply, cmd, args) // an error is one of the replies, and the rest still run
	}
	c.Mark(client.CannotBlock, !couldBlock)
}

// EndTransaction empties a client's queue and takes it out of MULTI.
func (d *Dispatcher) EndTransaction(c *client.Client) {
	if t := d.queues.Peek(c); t != nil {
		t.requests.Reset()
		*t = Transaction{requests: t.requests, commands: t.commands[:0]}
	}
	c.Mark(client.InTransaction, false)
	for ended := range d.TransactionEnded.All() {
		ended(c)
	}
}
