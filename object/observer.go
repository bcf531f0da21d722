package object

import "goredis/zmalloc"

// Observer is told what part of a big value is about to change, so that a
// snapshot can save that part first. Compact encodings do not call it: they are
// small enough to be saved whole.
type Observer interface {
	// BeforeMember precedes adding, changing or removing a member or field of a
	// hashtable or skiplist value.
	BeforeMember(name []byte)
	// BeforeNode precedes changing or freeing a node of a quicklist. A stream
	// is frozen instead: see [Stream].
	BeforeNode(node zmalloc.Ptr)
	// BeforeBytes precedes changing n bytes of a string.
	BeforeBytes(offset, n int)
}

// A Watch ties an observer to the body of a value. It is found by the body's
// address, so it follows the value through renames and changes of deadline. A
// watched body is not relocated, and if its owner lets go of it, the watch
// keeps it until [Watch.Close].
type Watch struct {
	value    Object // a cell of the watch's own, linked to the same body
	observer Observer
	orphaned bool // the body belongs to the watch
	size     int  // of an orphaned body, roughly
}

// Watch starts reporting the value's changes. The value must have a body that
// is not a listpack or an intset, and no other watch.
func (o Object) Watch(observer Observer) *Watch {
	w := &Watch{value: newObject(o.env, o.tag(), o.body()), observer: observer}
	if o.env.watches == nil {
		o.env.watches = map[zmalloc.Ptr]*Watch{}
	}
	o.env.watches[o.body()] = w
	return w
}

// Value returns the watched value as it is now, for reading.
func (w *Watch) Value() Object { return w.value }

// Close ends the watch.
func (w *Watch) Close() {
	if w.orphaned {
		w.value.env.orphaned -= w.size
		w.value.Discard()
		return
	}
	w.unlist()
	w.value.FreeCell()
}

func (w *Watch) unlist() {
	env := w.value.env
	if delete(env.watches, w.value.body()); len(env.watches) == 0 {
		env.watches = nil
	}
}

// watch returns the watch on a value that has a body, or nil.
func (o Object) watch() *Watch {
	if o.env.watches == nil {
		return nil
	}
	return o.env.watches[o.body()]
}

// bequeath gives the body to its watch, and reports whether there is one.
func (o Object) bequeath() bool {
	w := o.watch()
	if w != nil {
		w.unlist()
		const samples = 16
		w.orphaned, w.size = true, o.Footprint(samples).Total()
		o.env.orphaned += w.size
	}
	return w != nil
}

// Orphaned estimates the bytes of the discarded values that watches are keeping.
func (e *Env) Orphaned() int { return e.orphaned }

// follow keeps a watch on a value that is getting a new body.
func (o Object) follow(body zmalloc.Ptr) {
	if w := o.watch(); w != nil {
		delete(o.env.watches, o.body())
		o.env.watches[body] = w
		w.value.cell.SetU8(0, uint8(o.tag()))
		w.value.cell.SetLink(1, body)
	}
}

func (o Object) beforeMember(name []byte) {
	if w := o.watch(); w != nil {
		w.observer.BeforeMember(name)
	}
}

func (o Object) beforeBytes(offset, n int) {
	if w := o.watch(); w != nil {
		w.observer.BeforeBytes(offset, n)
	}
}
