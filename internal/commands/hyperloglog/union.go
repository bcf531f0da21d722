package hyperloglog

import (
	"goredis/hll"
	"goredis/internal/command"
	"goredis/internal/keyspace"
)

func (u *unions) pfcount() *command.Spec {
	return &command.Spec{
		Name: "pfcount", Syntax: "key [key ...]",
		Summary: "Estimates how many distinct elements were added to any of some HyperLogLogs.",
		Flags:   command.ReadOnly | command.MayReplicate, Keys: command.KeysFrom(1, command.KeyRW|command.Access),
		Run: func(c *command.Call) error {
			if len(c.Args) == 2 {
				return countOne(c)
			}
			return u.countAll(c)
		},
	}
}

// countOne caches its answer in the value, which makes this read a write.
func countOne(c *command.Call) error {
	e, sketch, err := openToChange(c, c.Args[1], c.DB.Find(c.Args[1]))
	if sketch == nil {
		return c.Reply.ZeroOr(err)
	}
	count, current := sketch.Cached()
	if !current {
		if count, err = inPlace(c, e, hll.HeaderSize).Count(); err != nil {
			return errCorrupt
		}
		c.DB.Changed(c.Args[1], 0, "") // without an event, as the elements are the same
	}
	return c.Reply.Int64(int64(count))
}

func (u *unions) countAll(c *command.Call) error {
	var union hll.Registers
	if err := u.gather(c, c.Args[1:], &union); err != nil {
		return err
	}
	return c.Reply.Int64(int64(union.Count()))
}

// gather merges the sketches of some keys.
func (u *unions) gather(c *command.Call, keys [][]byte, union *hll.Registers) (err error) {
	union.Portable = u.portable
	c.DB.FindEach(keys, func(e keyspace.Entry) {
		if err != nil {
			return
		}
		var sketch hll.Sketch
		if sketch, err = open(c, e); sketch != nil && union.Merge(sketch) != nil {
			err = errCorrupt
		}
	})
	return err
}

func (u *unions) pfmerge() *command.Spec {
	return &command.Spec{
		Name: "pfmerge", Syntax: "destkey [sourcekey ...]",
		Summary: "Adds the elements of other HyperLogLogs to one.",
		Flags:   command.Write | command.DenyOOM,
		Keys:    command.KeyAt(1, command.Insert|command.Access).And(command.KeysFrom(2, command.Read)),
		Run: func(c *command.Call) error {
			key := c.Args[1]
			destination, err := open(c, c.DB.Find(key))
			if err != nil {
				return err
			}
			var union hll.Registers
			if err := u.gather(c, c.Args[2:], &union); err != nil {
				if destination != nil && union.Merge(destination) != nil {
					return errCorrupt // the first key's fault is the one to report
				}
				return err
			}
			change, err := begin(c, key)
			if err != nil {
				return err
			}
			if change.sketch.Absorb(&union, sparseMax(c)) != nil {
				return errCorrupt
			}
			change.finish(c, key)
			c.DB.Changed(key, keyspace.StringEvent, "pfadd")
			return c.Reply.OK()
		},
	}
}
