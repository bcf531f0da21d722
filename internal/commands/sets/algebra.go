package sets

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

const errTooFewKeys = resp.Error("ERR Number of keys can't be greater than number of args")

// usualOperands is how many sets are combined without allocating.
const usualOperands = 16

var (
	sinter      = combineSpec("sinter", object.Intersection, "Returns the members that are in all of the sets.")
	sunion      = combineSpec("sunion", object.Union, "Returns the members that are in any of the sets.")
	sdiff       = combineSpec("sdiff", object.Difference, "Returns the members of the first set that are in no other.")
	sinterstore = storeSpec("sinterstore", object.Intersection, "Stores the result of SINTER in a key.")
	sunionstore = storeSpec("sunionstore", object.Union, "Stores the result of SUNION in a key.")
	sdiffstore  = storeSpec("sdiffstore", object.Difference, "Stores the result of SDIFF in a key.")
)

func combineSpec(name string, op object.SetOperation, summary string) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key [key ...]", Summary: summary,
		Flags: command.ReadOnly, Keys: command.KeysFrom(1, command.Read), Tips: []string{"nondeterministic_output_order"},
		Run: func(c *command.Call) error { return replyCombined(c, op) },
	}
}

func replyCombined(c *command.Call, op object.SetOperation) error {
	operands, err := appendOperands(make([]object.Set, 0, usualOperands), c.DB, c.Args[1:])
	if err != nil {
		return err
	}
	if values, ok := c.DB.Env().CombineInts(op, operands); ok {
		c.Reply.Set(len(values))
		return writeInts(c.Reply, values)
	}
	open, count := c.Reply.Begin(resp.Set), 0
	c.DB.Env().Combine(op, operands, func(member []byte) bool {
		c.Reply.Bulk(member)
		count++
		return true
	})
	return c.Reply.End(open, count)
}

func storeSpec(name string, op object.SetOperation, summary string) command.Spec {
	return command.Spec{
		Name: name, Syntax: "destination key [key ...]", Summary: summary,
		Flags: command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Overwrite).And(command.KeysFrom(2, command.Read)),
		Run: func(c *command.Call) error { return storeCombined(c, op, name) },
	}
}

func storeCombined(c *command.Call, op object.SetOperation, event string) error {
	operands, err := appendOperands(make([]object.Set, 0, usualOperands), c.DB, c.Args[2:])
	if err == nil {
		err = c.Afford(c.DB.Env().CombinedSetSize(op, operands))
	}
	if err != nil {
		return err
	}
	result := c.DB.Env().Combined(op, operands)
	return c.StoreResult(c.Args[1], result.Object, result.Len(), keyspace.SetEvent, event)
}

var sintercard = command.Spec{
	Name: "sintercard", Syntax: "numkeys key [key ...] [LIMIT limit]",
	Summary: "Counts the members that are in all of the sets.",
	Flags:   command.ReadOnly, Keys: command.KeysCountedAt(1, command.Read),
	Run: func(c *command.Call) error {
		keys, err := c.IntBetween(1, 1, math.MaxInt64, command.ErrNoKeys)
		if err != nil {
			return err
		}
		if int(keys) > len(c.Args)-2 {
			return errTooFewKeys
		}
		limit, err := c.CountLimit(2 + int(keys))
		if err != nil {
			return err
		}
		operands, err := appendOperands(make([]object.Set, 0, usualOperands), c.DB, c.Args[2:2+keys])
		if err != nil {
			return err
		}
		if values, ok := c.DB.Env().CombineInts(object.Intersection, operands); ok {
			return c.Reply.Int(min(len(values), limit))
		}
		count := 0
		c.DB.Env().Combine(object.Intersection, operands, func([]byte) bool {
			count++
			return count < limit
		})
		return c.Reply.Int(count)
	},
}

// appendOperands looks up sets, giving the zero Set for a missing key.
func appendOperands(operands []object.Set, db *keyspace.DB, keys [][]byte) ([]object.Set, error) {
	db.Prefetch(keys)
	for _, key := range keys {
		set, _, err := db.Set(key)
		if err != nil {
			return nil, err
		}
		operands = append(operands, set)
	}
	return operands, nil
}
