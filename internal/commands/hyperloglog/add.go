package hyperloglog

import (
	"goredis/hll"
	"goredis/internal/command"
	"goredis/internal/keyspace"
)

var pfadd = command.Spec{
	Name: "pfadd", Syntax: "key [element ...]",
	Summary: "Adds elements to a HyperLogLog, and says whether that changed it.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Insert),
	Run: func(c *command.Call) error {
		key := c.Args[1]
		e := c.DB.FindToReplace(key)
		sketch, err := open(c, e)
		if err != nil {
			return err
		}
		changes, drafted := 0, sketch == nil || !sketch.IsDense()
		if drafted {
			sketch = draft(c, sketch)
		} else {
			sketch = inPlace(c, e, hll.DenseSize)
		}
		if !e.Exists() {
			sketch.Invalidate()
			changes++
		}
		for _, element := range c.Args[2:] {
			raised, err := sketch.Add(element, sparseMax(c))
			if err != nil {
				return errCorrupt
			}
			if raised {
				changes++
			}
		}
		if changes == 0 {
			return c.Reply.Int(0)
		}
		if drafted {
			save(c, key, e, sketch)
		}
		c.DB.ChangedMany(key, keyspace.StringEvent, "pfadd", changes)
		return c.Reply.Int(1)
	},
}
