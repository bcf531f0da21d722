package streams

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/resp"
)

const (
	errNackMode       = resp.Error("ERR mode must be SILENT, FAIL, or FATAL")
	errNackCount      = resp.Error("ERR numids must be a positive integer")
	errNackTooFew     = resp.Error("ERR number of IDs doesn't match numids")
	errNackNoIDs      = resp.Error("ERR syntax error, expected IDS keyword")
	errNackRetryCount = resp.Error("ERR Invalid RETRYCOUNT value, must be >= 0")
)

var xack = command.Spec{
	Name: "xack", Syntax: "key group id [id ...]",
	Summary: "Acknowledges entries, so that they are no longer pending in a group.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		_, g, found, err := lookup(consumable).group(c)
		if !found {
			return c.Reply.ZeroOr(err)
		}
		ids, err := parseIDs(c, c.Args[3:])
		if err != nil {
			return err
		}
		acked := 0
		for i := range ids.len() {
			if g.Ack(ids.at(i)) {
				acked++
			}
		}
		changedBookkeeping(c, acked)
		return c.Reply.Int(acked)
	},
}

var xnack = command.Spec{
	Name: "xnack", Syntax: "key group <SILENT | FAIL | FATAL> IDS numids id [id ...] [RETRYCOUNT count] [FORCE]",
	Summary: "Releases pending entries from their consumers, so that any other can claim them at once.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		s, g, err := lookup(writable).existingGroup(c)
		if err != nil {
			return err
		}
		var o nackOptions
		if err := o.parse(c); err != nil {
			return err
		}
		released := 0
		for i := range o.ids.len() {
			id := o.ids.at(i)
			if p, pending := g.Pending(id); pending || o.force && s.Contains(id) {
				g.Release(id, o.deliveriesAfter(p.Deliveries))
				released++
			}
		}
		changedBookkeeping(c, released)
		if released > 0 {
			c.DB.Notify(c.Args[1], 0, "") // for the clients that are blocked in a CLAIM
		}
		return c.Reply.Int(released)
	},
}

type nackOptions struct {
	ids           idList
	silent, force bool
	deliveries    int64 // the count to set, or negative
}

func (o *nackOptions) parse(c *command.Call) (err error) {
	o.deliveries = -1
	switch {
	case c.Is(3, "silent"):
		o.silent = true
	case c.Is(3, "fatal"):
		o.deliveries = math.MaxInt64
	case !c.Is(3, "fail"):
		return errNackMode
	}
	var idArgs [][]byte
	for i := 4; i < len(c.Args) && err == nil; i++ {
		switch hasValue := i+1 < len(c.Args); {
		case hasValue && c.Is(i, "ids"):
			idArgs, err = countedIDs(c, i+1, math.MaxInt32, errNackCount, errNackTooFew)
			i += 1 + len(idArgs)
		case hasValue && c.Is(i, "retrycount"):
			i++
			if o.deliveries, err = c.Int(i); o.deliveries < 0 {
				err = errNackRetryCount
			}
		case c.Is(i, "force"):
			o.force = true
		default:
			err = resp.Errorf("ERR Unrecognized XNACK option '%s'", c.Args[i])
		}
	}
	switch {
	case err != nil:
	case idArgs == nil:
		err = errNackNoIDs
	default:
		o.ids, err = parseIDs(c, idArgs)
	}
	return err
}

// deliveriesAfter returns a released entry's count. SILENT takes the last delivery back.
func (o *nackOptions) deliveriesAfter(deliveries int64) int64 {
	switch {
	case o.deliveries >= 0:
		return o.deliveries
	case o.silent:
		return max(deliveries-1, 0)
	}
	return deliveries
}
