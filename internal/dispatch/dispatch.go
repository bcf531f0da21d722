// Package dispatch takes a request from its name to its reply: lookup, arity,
// the gates, queueing in a transaction, running, effects and statistics.
package dispatch

import (
	"errors"

	"math"

	"goredis/ae"
	"goredis/internal/blocking"
	"goredis/internal/client"
	"goredis/internal/clock"
	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

// Outcome is how a call went.
type Outcome struct {
	Nanos   int64
	Err     error // [command.ErrBlocked] if it is now waiting
	Retried bool  // it had been blocked, and has been seen before
}

// Dispatcher runs requests, on the command goroutine.
type Dispatcher struct {
	Table *command.Table
	// Gates may refuse a request. Each has its place among the ranks.
	Gates hook.List[Gate]
	// Starting and Finished see every call, those in transactions and scripts too.
	Starting hook.List[func(c *command.Call)]
	Finished hook.List[func(c *command.Call, outcome Outcome)]
	// UnitEnded hears that a request and all that it caused is over.
	UnitEnded hook.List[func()]
	// Committed hears that a client's request has had its effects, if any, committed.
	Committed hook.List[func(c *client.Client)]
	// MasterFailed gets the errors of a master's requests, refused or run, which no reply can carry.
	MasterFailed func(args [][]byte, refused bool, err error)
	// OnSlow hears of every answered call that took SlowNanos or more.
	OnSlow    func(c *command.Call, nanos int64)
	SlowNanos int64
	Stats     Stats

	store    *keyspace.Store
	clock    *clock.Clock
	blocking *blocking.Manager
	retry    blocking.Retry
	retrying bool
	calls    []*command.Call // by depth
	depth    int
	request  Request
	muted    resp.Writer  // for replies that nobody gets
	borrower *resp.Writer // the reply that may refer to values, if any

	lookahead
	transactions
	long
}

// New returns a dispatcher with an empty table.
func New(loop *ae.Loop, store *keyspace.Store, clients *client.Registry, blocked *blocking.Manager) *Dispatcher {
	d := &Dispatcher{Table: new(command.Table), SlowNanos: math.MaxInt64, store: store, clock: loop.Clock, blocking: blocked}
	d.retry = d.retryBlocked
	store.Expelling.Add(d.endLoans)
	blocked.OnRetryDue = func() {
		if d.BeginUpkeep() {
			d.EndUpkeep()
		}
	}
	d.queues = clients.NewSlot[Transaction]()
	clients.Reset.Add(d.EndTransaction)
	d.resume = loop.NewTask(d.resumeLong)
	return d
}

// execute runs one request from a client, or queues or refuses it. It reports
// false if the request was postponed and must be offered again.
func (d *Dispatcher) execute(c *client.Client, cmd *command.Command, args [][]byte) bool {
	if d.depth == 0 {
		d.store.Now = d.clock.UnixMilli()
	}
	c.LastActive = d.store.Now
	err := d.Admit(c, cmd, args)
	if err == ErrPostponed { //nolint:errorlint // it is never wrapped
		return false
	}
	reply := d.replyFor(c)
	switch {
	case err != nil:
		d.refuse(c, reply, cmd, args, err)
	case c.Is(client.InTransaction) && !cmd.Is(command.NotQueued):
		d.queues.Of(c).add(cmd, args)
		reply.Status("QUEUED")
	case d.request.Flags&command.Long != 0 && d.depth == 0:
		d.startLong(c, reply, cmd, args)
	default:
		d.runRequest(c, reply, cmd, args)
	}
	if d.blocking.HasReady() {
		d.ServeBlocked()
	}
	return true
}

func (d *Dispatcher) replyFor(c *client.Client) *resp.Writer {
	if !c.Is(client.Silent | client.SkipsReply) {
		return &c.Reply
	}
	c.Mark(client.SkipsReply, false)
	if d.depth > 0 {
		return new(resp.Writer) // the busy command may be using the other
	}
	d.muted.Drop()
	d.muted = resp.Writer{}
	d.muted.Limit = c.Reply.Limit // an absurd reply must end even if nobody gets it
	return &d.muted
}

// runRequest runs a whole unit, and reports whether the command answered rather than blocked.
func (d *Dispatcher) runRequest(c *client.Client, reply *resp.Writer, cmd *command.Command, args [][]byte) bool {
	c.Flags |= client.Running
	if d.depth == 0 {
		d.store.NoTouch = c.Is(client.NoTouch)
	}
	err := d.Run(c, reply, cmd, args)
	if d.depth == 0 {
		if log := d.store.Effects; log.Pending() {
			if cmd.Is(command.LooseEffects) {
				log.CommitLoosely()
			} else {
				log.Commit()
			}
		}
		for committed := range d.Committed.All() {
			committed(c)
		}
		d.endUnit()
	}
	c.FinishRequest()
	return err != command.ErrBlocked //nolint:errorlint // it is never wrapped
}

func (d *Dispatcher) endUnit() {
	for ended := range d.UnitEnded.All() {
		ended()
	}
}

// Run calls a command that has been admitted, and writes its error, if any, as
// well as returning it. Transactions and scripts run their commands with it.
func (d *Dispatcher) Run(c *client.Client, reply *resp.Writer, cmd *command.Command, args [][]byte) error {
	if d.depth == len(d.calls) {
		d.calls = append(d.calls, new(command.Call))
	}
	call := d.calls[d.depth]
	call.Args, call.Reply, call.DB, call.Client, call.Command, call.Rewritten = args, reply, c.DB, c, cmd, false
	for starting := range d.Starting.All() {
		starting(call)
	}

	dirty, start := d.store.Dirty, d.clock.Nanos()
	d.depth++
	err := cmd.Run(call)
	d.depth--
	if d.store.Dirty != dirty && d.store.Effects.Wanted() {
		if c.Flags |= client.Wrote; !call.Rewritten {
			d.propagate(call)
		}
	}
	outcome := Outcome{Nanos: d.clock.Tick() - start, Err: err, Retried: d.retrying}

	if err == command.ErrBlocked { //nolint:errorlint // it is never wrapped
		if !d.retrying {
			d.blocking.Block(call)
		}
		d.blocking.ScheduleRetry(call)
		call.Wait = command.Wait{}
		if reply == &d.muted && !c.Is(client.Silent) {
			c.Mark(client.SkipsReply, true) // the reply to drop is still to come
		}
	} else {
		if err != nil {
			cmd.Stats.Failed++
			d.WriteError(reply, err)
			if c.Is(client.Master) && !c.Is(client.Script) {
				d.MasterFailed(args, false, err)
			}
		}
		cmd.Stats.Record(outcome.Nanos)
		d.Stats.Commands++
		c.Commands++
		if outcome.Nanos >= d.SlowNanos {
			d.OnSlow(call, outcome.Nanos)
		}
	}
	for finished := range d.Finished.All() {
		finished(call, outcome)
	}
	call.Args = nil
	if cap(call.Scratch) > maxKeptScratch {
		call.Scratch = nil
	}
	return err
}

const maxKeptScratch = 1 << 20

func (d *Dispatcher) propagate(call *command.Call) {
	if log := d.store.Effects; d.depth == 0 && !log.Pending() {
		log.CommitOnly(call.DB.Index, call.Args)
	} else {
		call.Propagate(effects.Everyone)
	}
}

// Current returns the outermost call that is running, or nil.
func (d *Dispatcher) Current() *command.Call {
	if d.depth == 0 {
		return nil
	}
	return d.calls[0]
}

// BeginUpkeep readies the store for work that no request asked for. It reports
// false while a long command has the data to itself.
func (d *Dispatcher) BeginUpkeep() bool {
	if d.depth == 0 {
		d.store.Now = d.clock.UnixMilli()
	}
	return d.depth == 0
}

// EndUpkeep finishes work that may have changed keys outside any request.
func (d *Dispatcher) EndUpkeep() {
	d.store.Effects.CommitLoosely()
	d.endUnit()
	d.ServeBlocked()
}

// ServeBlocked gives changed keys to the clients that wait for them.
func (d *Dispatcher) ServeBlocked() {
	if d.depth == 0 && !d.retrying {
		d.retrying = true
		d.blocking.Serve(d.retry)
		d.retrying = false
	}
}

func (d *Dispatcher) retryBlocked(c *client.Client, cmd *command.Command, args [][]byte) bool {
	// The key may have expired during the request that made it.
	d.store.Now = d.clock.UnixMilli()
	switch err := d.Admit(c, cmd, args); {
	case err == nil:
		return d.runRequest(c, d.replyFor(c), cmd, args)
	case errors.Is(err, ErrPostponed):
		return false
	default:
		d.refuse(c, d.replyFor(c), cmd, args, err)
		return true
	}
}
