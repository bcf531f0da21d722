package streams

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

const (
	errDeleteCount  = resp.Error("ERR Number of IDs must be a positive integer")
	errDeleteTooFew = resp.Error("ERR The `numids` parameter must match the number of arguments")
	errDeleteNoIDs  = resp.Error("ERR IDS option is required")
)

var xdel = command.Spec{
	Name: "xdel", Syntax: "key id [id ...]",
	Summary: "Deletes entries from a stream.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete),
	Run: func(c *command.Call) error {
		s, found, err := writable(c, c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		ids, err := parseIDs(c, c.Args[2:])
		if err != nil {
			return err
		}
		before := s.Len()
		for i := range ids.len() {
			s.Delete(ids.at(i), stream.KeepRefs)
		}
		reportDeletions(c, before-s.Len(), false)
		return c.Reply.Int(before - s.Len())
	},
}

var xdelex = command.Spec{
	Name: "xdelex", Syntax: "key [KEEPREF | DELREF | ACKED] IDS numids id [id ...]",
	Summary: "Deletes entries, with a choice of what to do about those that groups still need.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete),
	Run: func(c *command.Call) error {
		s, found, err := writable(c, c.Args[1])
		if err != nil {
			return err
		}
		return deleteEach(c, 2, s, found, s.Delete)
	},
}

var xackdel = command.Spec{
	Name: "xackdel", Syntax: "key group [KEEPREF | DELREF | ACKED] IDS numids id [id ...]",
	Summary: "Acknowledges pending entries and then deletes them, as XDELEX does.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update|command.Delete),
	Run: func(c *command.Call) error {
		s, g, found, err := lookup(consumable).group(c)
		if err != nil {
			return err
		}
		return deleteEach(c, 3, s, found, func(id stream.ID, policy stream.RefPolicy) (stream.Outcome, bool) {
			if !g.Ack(id) {
				return stream.Missing, false
			}
			// An entry that was pending but already gone counts as deleted.
			outcome, _ := s.Delete(id, policy)
			return max(outcome, stream.Deleted), true
		})
	},
}

// deleteEach parses the options from argument i on, and replies with the outcome for each ID.
func deleteEach(c *command.Call, i int, s stream.Stream, found bool,
	remove func(stream.ID, stream.RefPolicy) (outcome stream.Outcome, acked bool),
) error {
	idArgs, policy, err := parseDeletion(c, i)
	if err != nil {
		return err
	}
	if !found {
		c.Reply.Array(len(idArgs))
		for range idArgs {
			c.Reply.Int(int(stream.Missing))
		}
		return nil
	}
	ids, err := parseIDs(c, idArgs)
	if err != nil {
		return err
	}
	before, ackedAny := s.Len(), false
	c.Reply.Array(ids.len())
	for i := range ids.len() {
		outcome, acked := remove(ids.at(i), policy)
		ackedAny = ackedAny || acked
		c.Reply.Int(int(outcome))
	}
	reportDeletions(c, before-s.Len(), ackedAny)
	return nil
}

func parseDeletion(c *command.Call, i int) (idArgs [][]byte, policy stream.RefPolicy, err error) {
	var refs policyOption
	for ; i < len(c.Args) && err == nil; i++ {
		switch {
		case refs.parse(c.Args[i]):
		case c.Is(i, "ids") && i+1 < len(c.Args):
			idArgs, err = countedIDs(c, i+1, math.MaxInt64, errDeleteCount, errDeleteTooFew)
			i += 1 + len(idArgs)
		default:
			err = command.ErrSyntax
		}
	}
	if err == nil && idArgs == nil {
		err = errDeleteNoIDs
	}
	return idArgs, refs.policy, err
}

func reportDeletions(c *command.Call, deleted int, acked bool) {
	if deleted > 0 {
		c.DB.Changed(c.Args[1], keyspace.StreamEvent, "xdel")
		c.DB.Store.Dirty += int64(deleted - 1)
	} else if acked {
		changedBookkeeping(c, 1)
	}
}
