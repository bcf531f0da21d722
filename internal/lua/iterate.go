package lua

// iteratorKind marks the natives that a for loop runs without calling them.
type iteratorKind uint8

const (
	iteratesPairs iteratorKind = iota + 1
	iteratesItems
)

// NextFunction returns a new copy of Lua's next.
func NextFunction() Value { return Value{ref: &Function{native: next, iterator: iteratesPairs}} }

// NextItemFunction returns a new copy of the iterator that ipairs gives.
func NextItemFunction() Value {
	return Value{ref: &Function{native: nextItem, iterator: iteratesItems}}
}

func next(c Call) Value {
	table, key, cursor := c.Table(1), c.Arg(2), 0
	if i := arrayIndex(key); uint(i) < uint(len(table.array)) {
		cursor = i + 1
	} else if !key.IsNil() {
		if i = table.findNode(key); i < 0 {
			c.fail(nil, "invalid key to 'next'")
		}
		cursor = len(table.array) + i + 1
	}
	key, value, _ := table.entryFrom(cursor)
	if key.IsNil() {
		return key
	}
	return c.Return(key, value)
}

func nextItem(c Call) Value {
	i := c.Int32(2) + 1
	if v := c.Table(1).At(i); !v.IsNil() {
		return c.Return(Int(i), v)
	}
	return Results(0)
}
