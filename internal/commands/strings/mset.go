package strings

import (
	"iter"
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errKeyCount = resp.Error("ERR invalid numkeys value")
	errPairs    = resp.Error("ERR wrong number of key-value pairs")
)

var mset = command.Spec{
	Name: "mset", Syntax: "key value [key value ...]",
	Summary: "Stores several strings at once.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyRange(1, -1, 2, command.Overwrite),
	Tips: []string{"request_policy:multi_shard", "response_policy:all_succeeded"},
	Run: func(c *command.Call) error {
		if len(c.Args)%2 == 0 {
			return c.Command.ArityError()
		}
		storeAll(c, c.Args[1:], keyspace.NoDeadline, false)
		return c.Reply.OK()
	},
}

var msetnx = command.Spec{
	Name: "msetnx", Syntax: "key value [key value ...]",
	Summary: "Stores several strings, or none if any of the keys exists.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyRange(1, -1, 2, command.KeyOW|command.KeyInsert),
	Run: func(c *command.Call) error {
		if len(c.Args)%2 == 0 {
			return c.Command.ArityError()
		}
		allowed := allKeys(c, c.Args[1:], false)
		if allowed {
			storeAll(c, c.Args[1:], keyspace.NoDeadline, false)
		}
		return c.Reply.Flag(allowed)
	},
}

var msetex = command.Spec{
	Name: "msetex", Syntax: "numkeys key value [key value ...] [NX | XX] [" + timesSyntax + " | KEEPTTL]",
	Summary: "Stores several strings with one deadline, if its condition holds for every key.",
	Flags:   command.Write | command.DenyOOM,
	Keys:    command.Keys{{Flags: command.Overwrite, Index: 1, Counted: true, Step: 2}},
	Tips:    []string{"request_policy:multi_shard", "response_policy:all_succeeded"},
	Run: func(c *command.Call) error {
		count, err := c.IntBetween(1, 1, math.MaxInt32, errKeyCount)
		if err != nil {
			return err
		}
		end := 2 + 2*int(count)
		if end > len(c.Args) {
			return errPairs
		}
		var o options
		if err := o.parse(c, end, optNX|optXX|optTimes|optKeepTTL, 0); err != nil {
			return err
		}
		at, err := o.deadline(c)
		if err != nil {
			return err
		}
		if o.has(optNX|optXX) && !allKeys(c, c.Args[2:end], o.has(optXX)) {
			return c.Reply.Int(0)
		}
		storeAll(c, c.Args[2:end], at, o.has(optKeepTTL))
		if o.has(optEX | optPX) { // any earlier EX or PX goes too, or the replay would be refused
			effect := c.Rewrite("MSETEX").Bytes(c.Args[1:end]...)
			for i := end; i < len(c.Args); i++ {
				if found, _ := optionNamed(c.Args[i]); found&optTimes == 0 {
					effect.Bytes(c.Args[i])
				} else if i++; i == o.time {
					effect.String("PXAT").Int(at)
				}
			}
		}
		return c.Reply.Int(1)
	},
}

// allKeys reports whether every key of the pairs exists, or whether none does.
func allKeys(c *command.Call, pairs [][]byte, exist bool) bool {
	for key := range prefetched(c, pairs) {
		if c.DB.FindToReplace(key).Exists() != exist {
			return false
		}
	}
	return true
}

func storeAll(c *command.Call, pairs [][]byte, at int64, keepDeadlines bool) {
	timed := at != keyspace.NoDeadline
	for key, value := range prefetched(c, pairs) {
		old := c.DB.FindToReplace(key)
		if keepDeadlines {
			at = old.Deadline()
		}
		c.DB.SetValue(key, old, object.StringCell(len(key), value), at)
		if timed {
			c.DB.Notify(key, keyspace.GenericEvent, "expire")
		}
		c.DB.Changed(key, keyspace.StringEvent, "set")
	}
}

// prefetched yields keys and values, having fetched the keys' entries a batch at a time.
func prefetched(c *command.Call, pairs [][]byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var keys [16][]byte
		for start := 0; start < len(pairs); start += 2 * len(keys) {
			rest := pairs[start:]
			batch := keys[:min(len(rest)/2, len(keys))]
			for i := range batch {
				batch[i] = rest[2*i]
			}
			c.DB.Prefetch(batch)
			for i, key := range batch {
				if !yield(key, rest[2*i+1]) {
					return
				}
			}
		}
	}
}
