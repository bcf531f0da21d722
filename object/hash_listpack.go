package object

import (
	"errors"

	"goredis/listpack"
)

// A listpack hash alternates names and values. Its timed form, listpackex, adds
// a deadline to each pair and keeps the triples in the order of their deadlines,
// with 0, for none, last. The first triple is therefore the next to expire.
const (
	pairWidth   = 2
	tripleWidth = 3
)

// AdoptHashListpack returns a detached hash from the bytes of a foreign listpack
// of pairs, or of triples if timed, converted if it is over the limit on entries.
// It may be empty.
func AdoptHashListpack(env *Env, foreign []byte, timed bool) (Hash, error) {
	t, width := tagHashListpack, pairWidth
	if timed {
		t, width = tagHashListpackEx, tripleWidth
	}
	lp, err := env.adoptGroups(foreign, width)
	if err != nil {
		return Hash{}, err
	}
	h := Hash{newObject(env, t, lp.Ptr())}
	if timed {
		env.timedHashes++
		if err := checkDeadlineOrder(lp.View); err != nil {
			h.Free()
			return Hash{}, err
		}
	}
	if h.Len() > env.Limits.HashMaxListpackEntries {
		h.convertToTable(0)
	}
	return h, nil
}

func checkDeadlineOrder(lp listpack.View) error {
	previous := int64(1)
	for p := lp.Seek(tripleWidth - 1); p != listpack.None; p = lp.Skip(p, tripleWidth) {
		e := lp.Get(p)
		if !e.IsInt() || e.Int() < 0 || e.Int() > MaxFieldDeadline || expiresBefore(e.Int(), previous) {
			return errors.New("a listpack's field deadlines are invalid or out of order")
		}
		previous = e.Int()
	}
	return nil
}

// expiresBefore orders deadlines with NoFieldDeadline, which wraps around, last.
func expiresBefore(a, b int64) bool { return uint64(a-1) < uint64(b-1) }

func (h Hash) packed() listpack.Listpack { return listpack.At(h.env.Heap, h.body()) }

func (h Hash) width() int {
	if h.tag() == tagHashListpackEx {
		return tripleWidth
	}
	return pairWidth
}

// Listpack returns the hash's pairs, or triples if it is timed, or nil in the
// hashtable encoding. The view dies when the hash changes.
func (h Hash) Listpack() listpack.View {
	if !h.isPacked() {
		return nil
	}
	return h.packed().View
}

// fieldAt reads the field at p, and returns the offset after it.
func (h Hash) fieldAt(p listpack.Pos) (f Field, next listpack.Pos) {
	lp := h.packed().View
	name, next := lp.Read(p)
	f.pos, f.Name = p, name.Bytes(&h.env.members.name)
	next = h.readValue(&f, lp, next)
	return f, next
}

// readValue fills in the value at p and its deadline, and returns the offset after them.
func (h Hash) readValue(f *Field, lp listpack.View, p listpack.Pos) listpack.Pos {
	e, p := lp.Read(p)
	f.Value = e.Bytes(&h.env.members.value)
	if h.tag() == tagHashListpackEx {
		e, p = lp.Read(p)
		f.Deadline = e.Int()
	}
	return p
}

// placePacked writes a field where its deadline puts it, removing its old entries.
func (h Hash) placePacked(f *Field, value []byte, deadline int64) {
	lp := h.packed()
	if f.Exists() {
		lp.Delete(f.pos, h.width())
	}
	entries := [tripleWidth]listpack.Entry{listpack.Text(f.Name), listpack.Text(value), listpack.Int(deadline)}
	lp.Insert(placeFor(lp.View, deadline), entries[:h.width()]...)
	h.setBody(lp.Ptr())
}

// placeFor returns the position of the first triple that does not expire before
// deadline. It searches from the end, where new deadlines tend to belong.
func placeFor(lp listpack.View, deadline int64) listpack.Pos {
	place := lp.End()
	if deadline == NoFieldDeadline {
		return place
	}
	for place != listpack.HeaderSize {
		last := lp.Prev(place)
		if expiresBefore(lp.Get(last).Int(), deadline) {
			break
		}
		place = lp.Skip(last, 1-tripleWidth)
	}
	return place
}

// widenListpack turns pairs into triples.
func (h Hash) widenListpack() {
	pairs, count, none := h.packed(), h.Len(), listpack.Int(NoFieldDeadline)
	size := pairs.Size() + count*none.Size()
	body := h.env.Heap.Alloc(size)
	rest := listpack.Frame(body.Bytes(size), count*tripleWidth)[listpack.HeaderSize:]
	for name, value := range pairs.Pairs() {
		for _, e := range [...]listpack.Entry{name, value, none} {
			rest = rest[e.Put(rest):]
		}
	}
	pairs.Free()
	h.become(tagHashListpackEx, body)
}
