package dispatch

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/object"
	"goredis/zmalloc"
)

// Window is how many requests are looked at ahead of running them.
const Window = 32

// lookahead is the commands and keys of the requests about to run.
type lookahead struct {
	commands [Window]*command.Command
	keys     [Window][]byte
	owners   [Window]uint8 // the request that each key is from
	nodes    [Window]zmalloc.Ptr
	forecast object.Forecast
}

// ExecuteBatch runs a client's requests from index next on, for as long as the
// client is runnable, and returns the index of the first that it did not take.
//
// In a big database a request spends most of its time waiting for memory: for the
// bucket, the entry and the value in turn. So the keys of a window of requests are
// fetched together first, then what they will read inside their values, and the
// requests run from the cache.
func (d *Dispatcher) ExecuteBatch(c *client.Client, batch *resp.Batch, next int) int {
	for next < batch.Len() {
		commands := d.lookAhead(c, batch, next)
		d.clock.Tick()
		for _, cmd := range commands {
			if !c.Runnable() || !d.execute(c, cmd, batch.Args(next)) {
				return next
			}
			next++
		}
	}
	return next
}

func (d *Dispatcher) lookAhead(c *client.Client, batch *resp.Batch, from int) []*command.Command {
	commands, keys := d.commands[:min(batch.Len()-from, Window)], d.keys[:0]
	foreseeing := false
	for i := range commands {
		args := batch.Args(from + i)
		cmd := d.Table.Lookup(args)
		commands[i] = cmd
		if cmd != nil && cmd.FirstKey != 0 && cmd.FirstKey < len(args) {
			d.owners[len(keys)] = uint8(i)
			keys = append(keys, args[cmd.FirstKey])
			foreseeing = foreseeing || cmd.Spec.Foresee != nil
		}
	}
	if len(keys) > 1 {
		if anyBody := c.DB.PrefetchInto(keys, d.nodes[:]); anyBody && foreseeing {
			d.foresee(c, batch, from, len(keys))
		}
	}
	clear(keys)
	return commands
}

// foresee fetches what the requests with these prefetched keys will read next.
func (d *Dispatcher) foresee(c *client.Client, batch *resp.Batch, from, keys int) {
	for i, owner := range d.owners[:keys] {
		cmd, args := d.commands[owner], batch.Args(from+int(owner))
		if e := c.DB.Store.EntryAt(d.nodes[i]); cmd.Spec.Foresee != nil && e.Exists() && cmd.Accepts(len(args)) {
			cmd.Spec.Foresee(&d.forecast, e.Value(), args)
		}
	}
	d.forecast.Load()
}
