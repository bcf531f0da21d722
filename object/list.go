package object

import (
	"iter"

	"goredis/listpack"
	"goredis/quicklist"
)

// List is a list value: a listpack for as long as that would fit one quicklist
// node, and then a quicklist. It converts back once it is down to half a node,
// so that a list near the limit does not convert on every push and pop.
//
// Indexes count from 0 at the front, and the elements they name must exist.
type List struct{ Object }

// End is one of a list's two ends.
type End bool

// The ends, which commands call LEFT and RIGHT.
const (
	Front End = false
	Back  End = true
)

// Len returns the number of elements.
func (l List) Len() int {
	if v, ok := l.Listpack(); ok {
		return v.Len()
	}
	return l.Quicklist().Len()
}

// Peek returns the element at an end. It dies when the list changes.
func (l List) Peek(end End) listpack.Entry {
	v, packed := l.Listpack()
	switch {
	case packed && end == Front:
		return v.Get(listpack.HeaderSize)
	case packed:
		return v.Get(v.Last())
	case end == Front:
		return l.Quicklist().Front()
	default:
		return l.Quicklist().Back()
	}
}

// EachRun visits count elements a listpack at a time, starting at an index and
// going away from the end named by from, for as long as visit returns true.
func (l List) EachRun(index, count int, from End, visit func(quicklist.Run) bool) {
	if v, ok := l.Listpack(); !ok {
		l.Quicklist().EachRun(index, count, from == Back, visit)
	} else if count > 0 {
		visit(quicklist.Run{Bytes: v, Start: v.Seek(index), Count: count, Backward: from == Back})
	}
}

// Range yields the elements of [List.EachRun]. Each dies when the next is asked for.
func (l List) Range(index, count int, from End) iter.Seq[listpack.Entry] {
	return func(yield func(listpack.Entry) bool) {
		l.EachRun(index, count, from, func(r quicklist.Run) bool { return r.Each(yield) })
	}
}

// All yields every element, as [List.Range] does.
func (l List) All() iter.Seq[listpack.Entry] { return l.Range(0, l.Len(), Front) }

// Matches yields the index of each element equal to text, among the first
// within elements from an end.
func (l List) Matches(text []byte, from End, within int) iter.Seq[int] {
	return func(yield func(int) bool) {
		last := l.Len() - 1
		bounded := func(index int) bool {
			if from == Back {
				return last-index < within && yield(index)
			}
			return index < within && yield(index)
		}
		if v, ok := l.Listpack(); ok {
			v.Matches(listpack.Text(text), from == Back)(bounded)
		} else {
			l.Quicklist().Matches(text, from == Back, within)(bounded)
		}
	}
}

// Push adds each of texts in turn at an end.
func (l List) Push(end End, texts ...[]byte) {
	if !l.staysPackedWith(texts...) {
		q := l.Quicklist()
		for _, text := range texts {
			if end == Front {
				q.PushFront(text)
			} else {
				q.PushBack(text)
			}
		}
		return
	}
	d := l.deque()
	if len(texts) > 1 {
		d.Reserve(end == Front, texts)
	}
	for _, text := range texts {
		if end == Front {
			d.PushFront(listpack.Text(text))
		} else {
			d.PushBack(listpack.Text(text))
		}
	}
	l.setBody(d.Ptr())
}

// Drop deletes count elements at an end, leaving the freeing of many to [Env.Reclaim].
func (l List) Drop(end End, count int) {
	if count > freeAtOnce && !l.isPacked() && l.watch() == nil {
		cut := l.Quicklist().Cut(count, end == Back)
		count -= cut.Len()
		newObject(l.env, tagQuicklist, cut.Ptr()).Discard()
	}
	l.drop(end, count)
	l.packIfSmall()
}

func (l List) drop(end End, count int) {
	switch packed := l.isPacked(); {
	case count == 0:
	case packed:
		d := l.deque()
		if end == Front {
			d.DropFront(count)
		} else {
			d.DropBack(count)
		}
		l.setBody(d.Ptr())
	case end == Front:
		l.Quicklist().DropFront(count)
	default:
		l.Quicklist().DropBack(count)
	}
}

// Move takes the element at one end of l to an end of target, which may be l.
func (l List) Move(from End, target List, to End) {
	var digits [listpack.MaxIntText]byte
	text := l.Peek(from).Bytes(&digits)
	if !l.Same(target.Object) {
		target.Push(to, text)
		l.Drop(from, 1)
		return
	}
	held := l.env.Heap.Alloc(len(text))
	copy(held.Bytes(len(text)), text)
	l.drop(from, 1)
	l.Push(to, held.Bytes(len(text)))
	l.env.Heap.Free(held, len(text))
	l.packIfSmall()
}

// Insert adds text before the first element equal to pivot, or after it, and
// reports whether there is one. As in Redis, the list converts even if not.
func (l List) Insert(pivot []byte, after bool, text []byte) bool {
	if !l.staysPackedWith(text) {
		q := l.Quicklist()
		index := -1
		for index = range q.Matches(pivot, false, q.Len()) {
			break
		}
		if index >= 0 {
			q.Insert(index, after, text)
		}
		return index >= 0
	}
	d := l.deque()
	p := d.View().Find(pivot, 0)
	if p == listpack.None {
		return false
	}
	if after {
		_, p = d.View().Read(p)
	}
	d.Insert(p, listpack.Text(text))
	l.setBody(d.Ptr())
	return true
}

// Set overwrites the element at index, and reports whether there is one. As in
// Redis, the list converts even if not.
func (l List) Set(index int, text []byte) bool {
	packed := l.staysPackedWith(text)
	switch {
	case index < 0 || index >= l.Len():
		return false
	case packed:
		d := l.deque()
		d.Replace(d.View().Seek(index), listpack.Text(text))
		l.setBody(d.Ptr())
	default:
		l.Quicklist().Replace(index, text)
		l.packIfSmall()
	}
	return true
}

// Remove deletes up to limit elements equal to text, those nearest to an end,
// and returns how many it deleted.
func (l List) Remove(text []byte, limit int, from End) (removed int) {
	if l.isPacked() {
		d := l.deque()
		removed = d.Remove(listpack.Text(text), limit, from == Back)
		l.setBody(d.Ptr())
	} else if removed = l.Quicklist().Remove(text, limit, from == Back); removed > 0 {
		l.packIfSmall()
	}
	return removed
}

// Listpack returns the list's bytes if its encoding is listpack.
func (l List) Listpack() (listpack.View, bool) {
	if !l.isPacked() {
		return nil, false
	}
	return listpack.ViewAt(l.body()), true
}

// Quicklist returns the body of a list whose encoding is quicklist.
func (l List) Quicklist() quicklist.Quicklist {
	q := quicklist.At(l.env.Heap, l.body())
	if w := l.watch(); w != nil {
		return q.Observed(w.observer)
	}
	return q
}
