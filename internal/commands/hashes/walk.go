package hashes

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/listpack"
	"goredis/object"
)

// parts says what a reply shows of each field.
type parts struct{ name, value bool }

func (p parts) write(w *resp.Writer, f *object.Field) {
	if p.name {
		w.Bulk(f.Name)
	}
	if p.value {
		w.Bulk(f.Value)
	}
}

// width returns the number of elements for each field.
func (p parts) width() int {
	if p.name && p.value {
		return 2
	}
	return 1
}

var (
	hgetall = listSpec("hgetall", resp.Map, parts{name: true, value: true}, "Returns all the fields of a hash with their values.")
	hkeys   = listSpec("hkeys", resp.Array, parts{name: true}, "Returns the names of all the fields of a hash.")
	hvals   = listSpec("hvals", resp.Array, parts{value: true}, "Returns the values of all the fields of a hash.")
)

func listSpec(name string, kind resp.Aggregate, show parts, summary string) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key", Summary: summary,
		Flags: command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output_order"},
		Foresee: command.ForeseeWalk,
		Run:     func(c *command.Call) error { return replyAllFields(c, kind, show) },
	}
}

func replyAllFields(c *command.Call, kind resp.Aggregate, show parts) error {
	hash, found, err := c.DB.Hash(c.Args[1])
	if !found {
		return c.Reply.EmptyOr(kind, err)
	}
	if hash.HasDue(c.DB.Now()) {
		open, count := c.Reply.Begin(kind), 0
		for f := range hash.All() {
			if !c.DB.FieldExpired(&f) {
				show.write(c.Reply, &f)
				count++
			}
		}
		return c.Reply.End(open, count)
	}
	c.Reply.Aggregate(kind, hash.Len())
	if lp := hash.Listpack(); lp != nil && !hash.IsTimed() {
		return writePairs(c.Reply, lp, show)
	}
	for f := range hash.All() {
		show.write(c.Reply, &f)
	}
	return nil
}

// writePairs copies names, values or both straight from a listpack of pairs.
func writePairs(w *resp.Writer, lp listpack.View, show parts) error {
	first, count := lp.First(), lp.Len()/2*show.width()
	if !show.name {
		first = lp.Next(first)
	}
	return w.Bulks(lp.BulkSize(count), func(dst []byte) []byte {
		return lp.AppendBulks(dst, first, count, 2-show.width())
	})
}

var hscan = command.Spec{
	Name: "hscan", Syntax: "key cursor [MATCH pattern] [COUNT count] [NOVALUES]",
	Summary: "Walks the fields of a hash, some at a time.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		scan, found, err := c.CollectionScan(object.HashType)
		if !found {
			return err
		}
		fields, next := object.Hash{Object: scan.Value}.Scan(scan.Cursor, scan.Count)
		open, count, show := c.BeginScanReply(next), 0, parts{name: true, value: !scan.NoValues}
		for f := range fields.All {
			if scan.Matches(f.Name) && !c.DB.FieldExpired(&f) {
				show.write(c.Reply, &f)
				count += show.width()
			}
		}
		return c.Reply.End(open, count)
	},
}

var hrandfield = command.Spec{
	Name: "hrandfield", Syntax: "key [count [WITHVALUES]]",
	Summary: "Returns random fields of a hash, with repeats if the count is negative.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		if len(c.Args) > 2 {
			return replyRandomFields(c)
		}
		hash, found, err := c.DB.Hash(c.Args[1])
		if !found || c.DB.ExpireFields(c.Args[1], hash) {
			return c.Reply.NullOr(err)
		}
		hash.Random(1, func(f object.Field) bool {
			c.Reply.Bulk(f.Name)
			return true
		})
		return nil
	},
}

func replyRandomFields(c *command.Call) error {
	count, withValues, err := c.RandomCount("withvalues")
	if err != nil {
		return err
	}
	hash, found, err := c.DB.Hash(c.Args[1])
	if !found || c.DB.ExpireFields(c.Args[1], hash) {
		return c.Reply.EmptyOr(resp.Array, err)
	}
	w, show, size := c.Reply, parts{name: true, value: withValues}, max(-count, min(count, hash.Len()))
	nested := withValues && w.RESP3
	if nested {
		w.Array(size)
	} else {
		w.Array(size * show.width())
	}
	write := func(f object.Field) {
		if nested {
			w.Array(2)
		}
		show.write(w, &f)
	}
	if count >= 0 {
		hash.Sample(size, write)
		return nil
	}
	hash.Random(size, func(f object.Field) bool {
		write(f)
		return !w.Overflowed()
	})
	return nil
}
