package dispatch

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
)

// Request is what a [Gate] judges.
type Request struct {
	Client  *client.Client
	Command *command.Command
	Args    [][]byte
	// Flags are the command's. For EXEC they stand for the whole transaction.
	Flags command.Flags
	// Trial asks for the verdict alone: the gate must not evict keys or log a refusal.
	Trial bool
}

// Gate refuses a request by returning an error. A gate is switched on only while it can refuse.
type Gate func(r *Request) error

// The ranks of the gates. A request that several would refuse gets the error that Redis gives.
const (
	AuthRank = iota
	ACLRank
	MemoryRank
	DiskRank
	MinReplicasRank
	ReadOnlyRank
	SubscribedRank
	StaleRank
	LoadingRank
	BusyRank
	PauseRank
)

// ErrPostponed is returned by a gate that has suspended the client. The request
// is offered again when the client is resumed.
const ErrPostponed = resp.Error("ERR the request is postponed")

const (
	errNotInTransaction = resp.Error("ERR Command not allowed inside a transaction")
	errFromReplica      = resp.Error("ERR Replica can't interact with the keyspace")
)

// Admit returns the reason why a client may not run a request now, if there is
// one. cmd is nil if the table has no such command.
func (d *Dispatcher) Admit(c *client.Client, cmd *command.Command, args [][]byte) error {
	if cmd == nil {
		return d.Table.Unknown(args)
	}
	c.LastCommand = cmd.FullName
	if !cmd.Accepts(len(args)) {
		return cmd.ArityError()
	}
	flags := cmd.Flags
	if c.Is(client.Replica|client.Monitor) && !suitsFollower(c, cmd) {
		return errFromReplica
	}
	if c.Is(client.InTransaction) {
		if cmd.Is(command.NoMulti) {
			return errNotInTransaction
		}
		if isExec(cmd) {
			flags = d.queues.Of(c).execFlags(flags)
		}
	}
	d.request.Flags = flags
	if d.Gates.Any() {
		if err := d.passGates(Request{Client: c, Command: cmd, Args: args, Flags: cmd.Spec.Adjust(args, flags)}); err != nil {
			return err
		}
	}
	return d.CheckRoom(flags, args)
}

// suitsFollower reports whether a replica or a monitor may send a command.
func suitsFollower(c *client.Client, cmd *command.Command) bool {
	if c.Is(client.Replica) {
		return cmd.Is(command.WhileReplica)
	}
	return !cmd.Is(command.Write | command.ReadOnly | command.MayReplicate)
}

// CheckRoom refuses a request that the system has no memory for.
func (d *Dispatcher) CheckRoom(flags command.Flags, args [][]byte) error {
	if flags&command.DenyOOM != 0 && !d.store.Env.Heap.CanAllocate(2*sizeOf(args)) {
		return command.ErrNoMemory
	}
	return nil
}

// Ask puts a request to the gate of one rank, if that is on. A script's calls pass
// only some of the gates, and come from its sender with [client.Script] set.
func (d *Dispatcher) Ask(rank int, r Request) error {
	gate, on := d.Gates.At(rank)
	if !on {
		return nil
	}
	d.request = r
	err := gate(&d.request)
	d.request.Args = nil
	return err
}

func (d *Dispatcher) passGates(r Request) (err error) {
	d.request = r
	for gate := range d.Gates.All() {
		if err = gate(&d.request); err != nil {
			break
		}
	}
	d.request.Args = nil
	return err
}

func sizeOf(args [][]byte) (size int) {
	const perElement = 32
	for _, arg := range args {
		size += len(arg) + perElement
	}
	return size
}

// refuse answers a request that was not admitted, and spoils the transaction that it is in.
func (d *Dispatcher) refuse(c *client.Client, reply *resp.Writer, cmd *command.Command, args [][]byte, err error) {
	if cmd == nil && (command.Is(args[0], "post") || command.Is(args[0], "host:")) {
		// A web page can make a browser send HTTP here, with commands in its body.
		c.Kill()
		return
	}
	if cmd != nil {
		cmd.Stats.Rejected++
	}
	if c.Is(client.Replica) { // its connection carries the stream, with no room for a reply
		c.Kill()
	} else if c.Is(client.Master) {
		d.MasterFailed(args, true, err)
	}
	if cmd != nil && isExec(cmd) {
		d.EndTransaction(c)
		err = abortedBecause(err)
	} else if c.Is(client.InTransaction) {
		d.queues.Of(c).Spoiled = true
	}
	if !c.Is(client.InTransaction) {
		c.Mark(client.Caching, false)
	}
	d.WriteError(reply, err)
}
