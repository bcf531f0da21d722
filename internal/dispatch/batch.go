package dispatch

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// Window is how many requests are looked at ahead of running them.
const Window = keyspace.LookaheadSize

// lookahead is what is known of the requests about to run.
type lookahead struct {
	commands [Window]*command.Command
	places   [Window]uint8 // of each request's key in the store's Lookahead
	forecast object.Forecast
}

const noKey = 0xff

// ExecuteBatch runs a client's requests from index next on, for as long as the
// client is runnable, and returns the index of the first that it did not take.
//
// In a big database a request spends most of its time waiting for memory: for the
// bucket, the entry and the value in turn. So the keys of a window of requests are
// fetched together first, then what they will read inside their values, and the
// requests run from the cache.
func (d *Dispatcher) ExecuteBatch(c *client.Client, batch *resp.Batch, next int) int {
	ahead := &d.store.Ahead
	defer ahead.Clear()
	defer d.endLoans()
	for next < batch.Len() {
		ahead.Clear()
		commands := d.lookAhead(c, batch, next)
		d.clock.Tick()
		for i, cmd := range commands {
			ahead.Current = d.places[i]
			if cmd == nil || !cmd.Is(command.Lends) {
				d.endLoans()
			} else if d.borrower == nil {
				d.borrower = &c.Reply
				c.Reply.AllowLoans(true)
			}
			if !c.Runnable() || !d.execute(c, cmd, batch.Args(next)) {
				return next
			}
			next++
		}
	}
	return next
}

// endLoans precedes anything that could change or move a value. Until then, the replies to a
// run of reads refer to their big values, which go from there to the socket in one write.
func (d *Dispatcher) endLoans() {
	if d.borrower != nil {
		d.borrower.AllowLoans(false)
		d.borrower = nil
	}
}

func (d *Dispatcher) lookAhead(c *client.Client, batch *resp.Batch, from int) []*command.Command {
	commands, foreseeing := d.commands[:min(batch.Len()-from, Window)], false
	for i := range commands {
		args := batch.Args(from + i)
		cmd := d.Table.Lookup(args)
		commands[i], d.places[i] = cmd, noKey
		if key, ok := firstKey(cmd, args); ok {
			d.places[i] = d.store.Ahead.Add(key)
			foreseeing = foreseeing || cmd.Spec.Foresee != nil
		}
	}
	if anyBody := d.store.Ahead.Search(c.DB); anyBody && foreseeing {
		d.foresee(commands, batch, from)
	}
	return commands
}

// firstKey returns the key to fetch for a request. cmd may be nil.
func firstKey(cmd *command.Command, args [][]byte) (key []byte, ok bool) {
	if cmd == nil || cmd.FirstKey == 0 || cmd.FirstKey >= len(args) {
		return nil, false
	}
	return args[cmd.FirstKey], true
}

// foresee fetches what the requests will read inside their values.
func (d *Dispatcher) foresee(commands []*command.Command, batch *resp.Batch, from int) {
	for i, cmd := range commands {
		if d.places[i] == noKey || cmd.Spec.Foresee == nil {
			continue
		}
		if e, args := d.store.EntryAt(d.store.Ahead.Node(d.places[i])), batch.Args(from+i); e.Exists() && cmd.Accepts(len(args)) {
			cmd.Spec.Foresee(&d.forecast, e.Value(), args)
		}
	}
	d.forecast.Load()
}
