package stdlib

import "goredis/internal/lua"

func tableLibrary() lua.Library {
	return lua.Library{
		{"concat", concat},
		{"foreach", forEach},
		{"foreachi", forEachItem},
		{"getn", func(c lua.Call) lua.Value { return lua.Int(c.Table(1).Len()) }},
		{"insert", insert},
		{"maxn", maxKey},
		{"remove", remove},
		{"setn", func(c lua.Call) lua.Value { c.Table(1); return c.Errorf("'setn' is obsolete") }},
		{"sort", sortTable},
	}
}

func concat(c lua.Call) lua.Value {
	separator, table := c.StringOr(2, ""), c.Table(1)
	first, last := c.Int32Or(3, 1), c.Int32Or(4, table.Len())
	text := make([]byte, 0, smallText)
	for i := first; i <= last; i++ {
		var ok bool
		if text, ok = table.At(i).AppendTo(text); !ok {
			return c.Errorf("invalid value (%s) at index %d in table for 'concat'", table.At(i).Type(), i)
		}
		if i < last {
			text = append(text, separator...)
		}
		c.CheckLength(len(text))
	}
	return c.Bytes(text)
}

func forEach(c lua.Call) lua.Value {
	table, visit := c.Table(1), c.Function(2)
	for key, value := range table.All() {
		if result := c.Call(visit, key, value); !result.IsNil() {
			return result
		}
	}
	return lua.Results(0)
}

func forEachItem(c lua.Call) lua.Value {
	table, visit := c.Table(1), c.Function(2)
	for i := range table.Len() {
		if result := c.Call(visit, lua.Int(i+1), table.At(i+1)); !result.IsNil() {
			return result
		}
	}
	return lua.Results(0)
}

func insert(c lua.Call) lua.Value {
	table := c.Table(1)
	end := table.Len() + 1
	position := end
	switch len(c.Args) {
	case 2:
	case 3:
		position = c.Int32(2)
	default:
		return c.Errorf("wrong number of arguments to 'insert'")
	}
	c.CheckWritable(table)
	for i := end; i > position; i-- {
		c.Spend(1)
		table.SetAt(i, table.At(i-1))
	}
	table.SetAt(position, c.Args[len(c.Args)-1])
	return lua.Results(0)
}

func remove(c lua.Call) lua.Value {
	table := c.Table(1)
	last := table.Len()
	position := c.Int32Or(2, last)
	if position < 1 || position > last {
		return lua.Results(0)
	}
	c.CheckWritable(table)
	removed := table.At(position)
	for i := position; i < last; i++ {
		c.Spend(1)
		table.SetAt(i, table.At(i+1))
	}
	table.SetAt(last, lua.Nil())
	return removed
}

func maxKey(c lua.Call) lua.Value {
	largest := 0.0
	for key := range c.Table(1).All() {
		c.Spend(1)
		if f, ok := key.AsNumber(); ok {
			largest = max(largest, f)
		}
	}
	return lua.Number(largest)
}
