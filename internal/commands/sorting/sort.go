// Package sorting holds SORT and SORT_RO, which order the elements of a list,
// set or sorted set by themselves or by other keys.
package sorting

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/listpack"
	"goredis/object"
)

const (
	errNotNumbers = resp.Error("ERR One or more scores can't be converted into double")
	errByDenied   = resp.Error("ERR BY option of SORT denied due to insufficient ACL permissions.")
	errGetDenied  = resp.Error("ERR GET option of SORT denied due to insufficient ACL permissions.")

	syntax     = "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC | DESC] [ALPHA]"
	categories = command.SetCategory | command.SortedSetCategory | command.ListCategory | command.DangerousCategory
)

// Family returns SORT and SORT_RO. mayReadAnyKey says whether a call may follow patterns to other keys.
func Family(mayReadAnyKey func(c *command.Call) bool) command.Family {
	return command.Family{Group: "generic", Categories: categories, Specs: []*command.Spec{
		{
			Name: "sort", Syntax: syntax + " [STORE destination]",
			Summary:  "Sorts the elements of a list, set or sorted set, and returns or stores them.",
			Flags:    command.Write | command.DenyOOM,
			Keys:     readKeys().And(command.UnknownKeys(command.Overwrite)),
			FindKeys: findKeys,
			Run:      func(c *command.Call) error { return run(c, true, mayReadAnyKey(c)) },
		},
		{
			Name: "sort_ro", Syntax: syntax,
			Summary: "Sorts the elements of a list, set or sorted set, and returns them.",
			Flags:   command.ReadOnly, Keys: readKeys(),
			Run: func(c *command.Call) error { return run(c, false, mayReadAnyKey(c)) },
		},
	}}
}

// readKeys are the source and whatever the patterns name.
func readKeys() command.Keys {
	return command.KeyAt(1, command.Read).And(command.UnknownKeys(command.Read))
}

func run(c *command.Call, mayStore, mayReadAnyKey bool) error {
	r, err := parse(c, mayStore, mayReadAnyKey)
	if err != nil {
		return err
	}
	s := sorter{request: r, db: c.DB}
	if entry := c.DB.Find(c.Args[1]); entry.Exists() {
		// A set's own order may differ on a replica, so it is neither stored nor shown to a script.
		if entry.Value().Type() == object.SetType && s.unsorted && (r.stores || c.Client.Is(client.Script)) {
			s.unsorted, s.alpha, s.weighted = false, true, false
		}
		if err := s.load(entry.Value()); err != nil {
			return err
		}
		if err := s.order(); err != nil {
			return err
		}
	}
	if r.stores {
		return store(c, &s)
	}
	c.Reply.Array(s.outputLen())
	for value, found := range s.output {
		if found {
			c.Reply.Bulk(value)
		} else {
			c.Reply.Null()
		}
		if c.Reply.Overflowed() {
			break
		}
	}
	return nil
}

func store(c *command.Call, s *sorter) error {
	if len(s.items) == 0 {
		return c.StoreNothing(s.destination)
	}
	list := object.NewQuicklist(c.DB.Env())
	for value := range s.output {
		// GET can repeat a long value for every element.
		if err := c.Afford(len(value)); err != nil {
			list.Discard()
			return err
		}
		list.Push(object.Back, value)
	}
	list.Settle()
	c.DB.Put(s.destination, list.Object)
	c.DB.ChangedMany(s.destination, keyspace.ListEvent, "sortstore", s.outputLen())
	return c.Reply.Int(s.outputLen())
}

// load copies the elements that the result can hold, since looking up other
// keys may expire this one. Without sorting, those are the ones within LIMIT.
func (s *sorter) load(source object.Object) error {
	switch source.Type() {
	case object.ListType:
		s.loadList(object.List{Object: source})
	case object.SetType:
		s.loadSet(object.Set{Object: source})
	case object.SortedSetType:
		s.loadSortedSet(object.SortedSet{Object: source})
	default:
		return keyspace.ErrWrongType
	}
	return nil
}

func (s *sorter) loadList(list object.List) {
	index, count := s.expect(list.Len())
	from := object.Front
	if s.unsorted && s.descending {
		index, from = list.Len()-1-index, object.Back
	}
	var digits [listpack.MaxIntText]byte
	for e := range list.Range(index, count, from) {
		s.add(e.Bytes(&digits))
	}
}

func (s *sorter) loadSet(set object.Set) {
	skip, count := s.expect(set.Len())
	for member := range set.Each {
		if len(s.items) == count {
			break
		}
		if skip--; skip < 0 {
			s.add(member)
		}
	}
}

func (s *sorter) loadSortedSet(z object.SortedSet) {
	z.Unpack()
	index, count := s.expect(z.Len())
	backward := s.unsorted && s.descending
	if backward {
		index = z.Len() - index - count
	}
	for member := range z.Range(object.Ranks{From: index, To: index + count, Backward: backward}) {
		s.add(member)
	}
}
