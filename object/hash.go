package object

import (
	"goredis/dict"
	"goredis/listpack"
	"goredis/zmalloc"
)

// NoFieldDeadline is the deadline of a field that does not expire.
const NoFieldDeadline = 0

// MaxFieldDeadline is the latest deadline that a field can be stored with, in
// Unix milliseconds.
const MaxFieldDeadline = 1<<48 - 1

// Hash is a hash value: a listpack while it has a few short fields, and otherwise
// a dict. Each has a timed form, which a hash takes with its first field deadline
// and keeps. A hash only stores deadlines; the keyspace decides what has expired.
type Hash struct{ Object }

// Field is a field of a hash, or the place for a missing one. It dies when the
// hash changes, and its bytes also when another field of any hash is read.
type Field struct {
	Name, Value []byte
	Deadline    int64 // in Unix milliseconds, or NoFieldDeadline

	pos  listpack.Pos
	node zmalloc.Ptr
	hash uint64 // of Name, if it was sought in a dict
}

// Exists reports whether the hash has the field.
func (f *Field) Exists() bool { return f.pos != listpack.None || f.node != 0 }

// IsDue reports whether the field's deadline is before now.
func (f *Field) IsDue(now int64) bool { return f.Deadline != NoFieldDeadline && f.Deadline < now }

// NewHash returns a detached empty hash, in the encoding that suits size fields.
func NewHash(env *Env, size int) Hash {
	if size > env.Limits.HashMaxListpackEntries {
		return Hash{newObject(env, tagHashDict, dict.NewSized(env.Dicts, size).Ptr())}
	}
	return Hash{newObject(env, tagHashListpack, listpack.New(env.Heap).Ptr())}
}

func (h Hash) isPacked() bool { return h.tag() <= tagHashListpackEx }

// IsTimed reports whether the hash is in a form that can hold deadlines.
func (h Hash) IsTimed() bool { return h.tag() == tagHashListpackEx || h.tag() == tagHashDictEx }

// TimedHashes returns the number of hashes for which [Hash.IsTimed] is true.
func (e *Env) TimedHashes() int { return e.timedHashes }

// Len returns the number of fields, due or not.
func (h Hash) Len() int {
	if h.isPacked() {
		return h.packed().Len() / h.width()
	}
	return h.table().Len()
}

// Find looks up a field. The result borrows name.
func (h Hash) Find(name []byte) (f Field) {
	f.Name = name
	if h.isPacked() {
		lp := h.packed().View
		if f.pos = lp.Find(name, h.width()-1); f.pos != listpack.None {
			h.readValue(&f, lp, lp.Next(f.pos))
		}
		return f
	}
	f.hash = h.env.Dicts.Hash(name)
	if f.node = h.table().FindHashed(f.hash, name); f.node != 0 {
		f.Value, f.Deadline = fieldNode(f.node).content()
	}
	return f
}

// Expect converts the hash at once if these alternating names and values are too
// many or too long for a listpack (hashTypeTryConversion).
func (h Hash) Expect(pairs [][]byte) {
	if !h.isPacked() {
		return
	}
	size, longest := h.packed().Size(), 0
	for _, text := range pairs {
		size, longest = size+len(text), max(longest, len(text))
	}
	if !h.fitsListpack(len(pairs)/2, longest, size) {
		h.convertToTable(len(pairs) / 2)
	}
}

func (h Hash) fitsListpack(count, longest, size int) bool {
	limits := h.env.Limits
	return count <= limits.HashMaxListpackEntries && longest <= limits.HashMaxListpackValue && size <= listpack.SafeSize
}

// Set gives a field a value and a deadline, and reports whether the field is new.
func (h Hash) Set(name, value []byte, deadline int64) bool {
	f := h.Find(name)
	h.Put(&f, value, deadline)
	return !f.Exists()
}

// Put is [Hash.Set] for a field from [Hash.Find]. value must not be the hash's own.
func (h Hash) Put(f *Field, value []byte, deadline int64) {
	if !h.isPacked() {
		h.putNode(f, value, deadline)
		return
	}
	count := h.Len()
	if !f.Exists() {
		count++
	}
	switch {
	case !h.fitsListpack(count, max(len(f.Name), len(value)), h.packed().Size()+len(f.Name)+len(value)):
		h.convertToTable(count)
		h.Set(f.Name, value, deadline)
	case deadline != NoFieldDeadline && !h.IsTimed():
		h.MakeTimed()
		h.Set(f.Name, value, deadline)
	case f.Exists() && deadline == f.Deadline:
		lp := h.packed()
		lp.Replace(lp.Next(f.pos), listpack.Text(value))
		h.setBody(lp.Ptr())
	default:
		h.placePacked(f, value, deadline)
	}
}

// SetDeadline changes the deadline of an existing field from [Hash.Find]. The
// hash must have been timed when the field was found.
func (h Hash) SetDeadline(f *Field, deadline int64) {
	if !h.isPacked() {
		h.putNode(f, f.Value, deadline)
		return
	}
	value := append(h.env.members.text, f.Value...)
	h.env.members.text = reusable(value)
	h.placePacked(f, value, deadline)
}

// Remove deletes an existing field from [Hash.Find] or [Hash.FirstDue].
func (h Hash) Remove(f *Field) {
	if h.isPacked() {
		lp := h.packed()
		lp.Delete(f.pos, h.width())
		h.setBody(lp.Ptr())
		return
	}
	h.beforeMember(f.Name)
	h.table().UnlinkHashed(f.hash, f.node)
	h.releaseNode(fieldNode(f.node))
}

// MakeTimed puts the hash in the form that can hold deadlines.
func (h Hash) MakeTimed() {
	switch h.tag() {
	case tagHashListpack:
		h.widenListpack()
	case tagHashDict:
		// The dict and its nodes stay as they are, so an observer need not know.
		h.become(tagHashDictEx, newTimedTable(h.env.Heap, h.body()))
	default:
		return
	}
	h.env.timedHashes++
}

// EarliestDeadline returns a time at or before every field's deadline, or
// NoFieldDeadline if no field has one. Once [Hash.FirstDue] has found nothing,
// the time is not before its now.
func (h Hash) EarliestDeadline() int64 {
	switch {
	case h.tag() == tagHashListpackEx && h.Len() > 0:
		lp := h.packed()
		return lp.Get(lp.Skip(listpack.HeaderSize, 2)).Int()
	case h.tag() == tagHashDictEx && h.timed().queue.Len() > 0:
		return h.timed().queue.Earliest()
	}
	return NoFieldDeadline
}

// HasDue reports whether a field's deadline may be before now.
func (h Hash) HasDue(now int64) bool {
	earliest := h.EarliestDeadline()
	return earliest != NoFieldDeadline && earliest < now
}

// FirstDue does one step of the search for the field with the first deadline,
// in a hash for which [Hash.HasDue] is true. If the step only brought a deferred
// deadline up to date, the result does not exist; otherwise it is due.
func (h Hash) FirstDue() (f Field) {
	if h.isPacked() {
		f, _ = h.fieldAt(listpack.HeaderSize)
	} else if record := h.timed().queue.Top(); record != 0 {
		f = nodeOfRecord(record).field()
		f.hash = h.env.Dicts.Hash(f.Name)
	}
	return f
}

// convertToTable re-encodes a listpack, with room for size fields.
func (h Hash) convertToTable(size int) {
	table := h.copyToTable(max(size, h.Len()))
	h.freeSome(0)
	h.become(table.tag(), table.body())
	table.FreeCell()
}

// copyToTable returns a detached copy in the hashtable encoding.
func (h Hash) copyToTable(size int) Hash {
	env := h.env
	table := Hash{newObject(env, tagHashDict, dict.NewSized(env.Dicts, size).Ptr())}
	if h.IsTimed() {
		table.MakeTimed()
	}
	for f := range h.All() {
		table.table().Insert(env.Dicts.Hash(f.Name), table.newNode(f.Name, f.Value, f.Deadline))
	}
	return table
}
