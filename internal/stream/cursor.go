package stream

import (
	"iter"

	"goredis/listpack"
	"goredis/rax"
	"goredis/zmalloc"
)

// Entry is an entry as it lies in a node. It dies when the stream's entries change.
type Entry struct {
	ID ID

	lp       listpack.View
	at       listpack.Pos
	dataAt   listpack.Pos // the values, mixed with the fields unless sameFieldsFlag is set
	fieldsAt listpack.Pos // the master entry's fields, if it is
	lengthAt listpack.Pos // the last element, once a reading has found it
	fields   int
	flags    byte
}

// Len returns the number of fields.
func (e *Entry) Len() int { return e.fields }

func (e *Entry) isLive() bool { return e.flags&tombstoneFlag == 0 }

// after returns the offset of the next entry in the node, or None.
func (e *Entry) after() listpack.Pos {
	if e.lengthAt != listpack.None {
		if _, next := readInt(e.lp, e.lengthAt); next != e.lp.End() {
			return next
		}
		return listpack.None
	}
	if e.flags&sameFieldsFlag != 0 {
		return e.lp.Skip(e.dataAt, e.fields+1)
	}
	return e.lp.Skip(e.dataAt, 2*e.fields+1)
}

// Pairs yields each field with its value.
func (e *Entry) Pairs() iter.Seq2[listpack.Entry, listpack.Entry] {
	return func(yield func(listpack.Entry, listpack.Entry) bool) {
		fieldAt, dataAt := e.fieldsAt, e.dataAt
		for range e.fields {
			var field, value listpack.Entry
			if e.flags&sameFieldsFlag != 0 {
				field, fieldAt = e.lp.Read(fieldAt)
			} else {
				field, dataAt = e.lp.Read(dataAt)
			}
			if value, dataAt = e.lp.Read(dataAt); !yield(field, value) {
				return
			}
		}
	}
}

// Cursor walks the live entries in a range of IDs (streamIterator). Its Entry
// is the current one. It dies when the stream's entries change; its groups may.
type Cursor struct {
	Entry

	stream   Stream
	node     *node // nil at the end
	limit    ID
	backward bool
	fresh    bool // Entry.at is the first offset to try, not yet read
}

// Range returns a cursor before the entries from start to end, inclusive.
func (s Stream) Range(start, end ID) (c Cursor) {
	if s.h.history.LastID.Less(start) || s.h.length == 0 {
		return c
	}
	c.stream, c.limit, c.fresh = s, end, true
	if s.h.firstID.Less(start) {
		c.node = s.nodeFor(start)
	} else {
		c.node, start = nodeAt(s.h.head), s.h.firstID
	}
	c.lp = c.node.listpack()
	c.at = c.node.seek(c.lp, start)
	return c
}

// RangeBackward is like [Stream.Range], but walks from end down to start.
func (s Stream) RangeBackward(start, end ID) (c Cursor) {
	if c.node = s.nodeFor(end); c.node == nil {
		return c
	}
	c.stream, c.limit, c.backward = s, start, true
	c.lp = c.node.listpack()
	if end.Less(s.h.history.LastID) {
		above, _ := end.Next()
		c.at = c.node.seek(c.lp, above)
	}
	if c.at == listpack.None {
		c.at = c.lp.End()
	}
	return c
}

// Next moves to the next entry and reports whether there is one.
func (c *Cursor) Next() bool {
	for c.node != nil {
		at := c.at
		switch {
		case c.fresh:
			c.fresh = false
		case c.backward:
			at = c.node.before(c.lp, at)
		default:
			at = c.after()
		}
		if at == listpack.None {
			c.nextNode()
			continue
		}
		if c.node.read(c.lp, at, &c.Entry); !c.isLive() {
			continue
		}
		if c.backward && c.ID.Less(c.limit) || !c.backward && c.limit.Less(c.ID) {
			break
		}
		return true
	}
	c.node = nil
	return false
}

func (c *Cursor) nextNode() {
	switch {
	case c.backward:
		if c.node = c.stream.seekNode(rax.Below, c.node.master); c.node != nil {
			c.lp = c.node.listpack()
			c.at = c.lp.End()
		}
	case zmalloc.AddressOf(c.node) == c.stream.h.tail:
		c.node = nil
	default:
		c.node = c.stream.seekNode(rax.Above, c.node.master)
		c.lp, c.at, c.fresh = c.node.listpack(), listpack.Pos(c.node.entriesAt), true
	}
}

// All yields the live entries in order.
func (s Stream) All() iter.Seq[*Entry] { return entriesOf(s.Range(ID{}, MaxID())) }

// Backward yields the live entries from last to first.
func (s Stream) Backward() iter.Seq[*Entry] { return entriesOf(s.RangeBackward(ID{}, MaxID())) }

func entriesOf(start Cursor) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		c := start
		for c.Next() {
			if !yield(&c.Entry) {
				return
			}
		}
	}
}

// Find returns the live entry with the given ID.
func (s Stream) Find(id ID) (e Entry, found bool) {
	c := s.Range(id, id)
	found = c.Next()
	return c.Entry, found
}

// Contains reports whether a live entry has the given ID.
func (s Stream) Contains(id ID) bool {
	_, found := s.Find(id)
	return found
}

// TopID returns the ID of the last live entry, or 0-0 if there is none.
func (s Stream) TopID() ID {
	if c := s.RangeBackward(ID{}, MaxID()); c.Next() {
		return c.ID
	}
	return ID{}
}
