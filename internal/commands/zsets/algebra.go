package zsets

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const errWeight = resp.Error("ERR weight value is not a float")

var (
	zunion      = combineSpec("zunion", object.Union, "Returns the members that are in any of the sorted sets.")
	zinter      = combineSpec("zinter", object.Intersection, "Returns the members that are in all of the sorted sets.")
	zdiff       = combineSpec("zdiff", object.Difference, "Returns the members of the first sorted set that are in no other.")
	zunionstore = combineStoreSpec("zunionstore", object.Union, "Stores the result of ZUNION in a key.")
	zinterstore = combineStoreSpec("zinterstore", object.Intersection, "Stores the result of ZINTER in a key.")
	zdiffstore  = combineStoreSpec("zdiffstore", object.Difference, "Stores the result of ZDIFF in a key.")
)

func combineSyntax(op object.SetOperation) string {
	if op == object.Difference {
		return "numkeys key [key ...]"
	}
	return "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM | MIN | MAX | COUNT>]"
}

func combineSpec(name string, op object.SetOperation, summary string) command.Spec {
	return command.Spec{
		Name: name, Syntax: combineSyntax(op) + " [WITHSCORES]", Summary: summary,
		Flags: command.ReadOnly, Keys: command.KeysCountedAt(1, command.Read),
		Run: func(c *command.Call) error {
			result, withScores, err := combine(c, op, 1)
			if err != nil {
				return err
			}
			layoutFor(c.Reply, withScores).writeArray(c.Reply, result, object.Ranks{To: result.Len()})
			result.Discard()
			return nil
		},
	}
}

func combineStoreSpec(name string, op object.SetOperation, summary string) command.Spec {
	return command.Spec{
		Name: name, Syntax: "destination " + combineSyntax(op), Summary: summary,
		Flags: command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Overwrite).And(command.KeysCountedAt(2, command.Read)),
		Run: func(c *command.Call) error {
			result, _, err := combine(c, op, 2)
			if err != nil {
				return err
			}
			return Store(c, c.Args[1], result, name)
		},
	}
}

var zintercard = command.Spec{
	Name: "zintercard", Syntax: "numkeys key [key ...] [LIMIT limit]",
	Summary: "Counts the members that are in all of the sorted sets.",
	Flags:   command.ReadOnly, Keys: command.KeysCountedAt(1, command.Read),
	Run: func(c *command.Call) error {
		var storage [8]object.Operand
		operands, err := appendOperands(storage[:0], c, 1)
		if err != nil {
			return err
		}
		limit, err := c.CountLimit(2 + len(operands))
		if err != nil {
			return err
		}
		return c.Reply.Int(object.CountIntersection(operands, limit))
	},
}

// appendOperands looks up the keys whose number is argument countAt.
func appendOperands(operands []object.Operand, c *command.Call, countAt int) ([]object.Operand, error) {
	count, err := c.Int(countAt)
	switch {
	case err != nil:
		return nil, err
	case count < 1:
		return nil, resp.Errorf("ERR at least 1 input key is needed for '%s' command", c.Command.FullName)
	case count >= int64(len(c.Args)-countAt):
		return nil, command.ErrSyntax
	}
	for _, key := range c.Args[countAt+1:][:count] {
		operand := object.Operand{Weight: 1}
		if e := c.DB.Find(key); e.Exists() {
			if operand.Object = e.Value(); operand.Type() != object.SortedSetType && operand.Type() != object.SetType {
				return nil, keyspace.ErrWrongType
			}
		}
		operands = append(operands, operand)
	}
	return operands, nil
}

// combine computes a detached result. The number of keys is argument countAt,
// which is 1 unless a destination comes before it.
func combine(c *command.Call, op object.SetOperation, countAt int) (result object.SortedSet, withScores bool, err error) {
	var storage [8]object.Operand
	operands, err := appendOperands(storage[:0], c, countAt)
	aggregate := object.AggregateSum
	for i := countAt + 1 + len(operands); i < len(c.Args) && err == nil; i++ {
		switch {
		case c.Is(i, "weights") && op != object.Difference && i+len(operands) < len(c.Args):
			err = parseWeights(c.Args[i+1:], operands)
			i += len(operands)
		case c.Is(i, "aggregate") && op != object.Difference:
			i++
			aggregate, err = parseAggregate(c, i)
		case c.Is(i, "withscores") && countAt == 1:
			withScores = true
		default:
			err = command.ErrSyntax
		}
	}
	if err == nil {
		err = c.Afford(object.CombinedSizeBound(op, operands))
	}
	if err != nil {
		return result, false, err
	}
	return c.DB.Env().CombineSorted(op, operands, aggregate), withScores, nil
}

func parseWeights(args [][]byte, operands []object.Operand) error {
	for i := range operands {
		weight, ok := number.ParseFloat(args[i])
		if !ok {
			return errWeight
		}
		operands[i].Weight = weight
	}
	return nil
}

func parseAggregate(c *command.Call, i int) (object.Aggregate, error) {
	for aggregate, name := range [...]string{
		object.AggregateSum: "sum", object.AggregateMin: "min", object.AggregateMax: "max", object.AggregateCount: "count",
	} {
		if c.Is(i, name) {
			return object.Aggregate(aggregate), nil
		}
	}
	return 0, command.ErrSyntax
}
