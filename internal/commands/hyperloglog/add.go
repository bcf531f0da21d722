package hyperloglog

import (
	"goredis/hll"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/object"
)

var pfadd = command.Spec{
	Name: "pfadd", Syntax: "key [element ...]",
	Summary: "Adds elements to a HyperLogLog, and says whether that changed it.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Insert),
	Foresee: foreseeAdd,
	Run: func(c *command.Call) error {
		key := c.Args[1]
		change, err := begin(c, key)
		if err != nil {
			return err
		}
		changes := 0
		if change.creates() {
			change.sketch.Invalidate()
			changes++
		}
		for _, element := range c.Args[2:] {
			raised, err := change.sketch.Add(element, sparseMax(c))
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
		change.finish(c, key)
		c.DB.ChangedMany(key, keyspace.StringEvent, "pfadd", changes)
		return c.Reply.Int(1)
	},
}

// foreseeAdd predicts the register of the first element, or a walk over sparse runs.
func foreseeAdd(f *object.Forecast, value object.Object, args [][]byte) {
	if len(args) < 3 || value.Type() != object.StringType {
		return
	}
	if length := (object.String{Object: value}).Len(); length != hll.DenseSize {
		f.Bytes(value, 0, length)
		return
	}
	register, _ := hll.Locate(args[2])
	f.Bytes(value, hll.HeaderSize+register*(hll.DenseSize-hll.HeaderSize)/hll.RegisterCount, 2)
}
