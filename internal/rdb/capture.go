package rdb

import (
	"bytes"

	"goredis/internal/stream"
	"goredis/object"
	"goredis/quicklist"
	"goredis/zmalloc"
)

const (
	// SliceWork is the [Encoder.Work] of one slice: tens of microseconds.
	SliceWork = 8 << 10

	// pageSize is how much of a string is saved at a time.
	pageSize = 16 << 10
	// bigFootprint is the size from which a collection is worth capturing.
	bigFootprint = 16 << 10
	// bigStream is the same for a stream, in allocations.
	bigStream = 16
)

// A Capture writes a big value, a slice at a time, as it was when the capture
// began. The value may be changed, renamed or deleted in between. Just before
// a part changes it is saved, so a change costs in proportion to its own size.
type Capture interface {
	// WriteSome writes a slice, and reports whether the value is complete.
	WriteSome() (done bool)
	// Close ends the capture, complete or not.
	Close()
}

// IsBig reports whether a collection is too big to write in one go.
func IsBig(o object.Object, typ Type) bool {
	switch typ {
	case TypeListQuicklist:
		l := object.List{Object: o}
		_, packed := l.Listpack()
		return !packed && l.Quicklist().NodeCount() > 2
	case TypeHash, TypeHashDeadlines:
		return object.Hash{Object: o}.Listpack() == nil && o.Footprint(2).Total() > bigFootprint
	case TypeSet, TypeSortedSet:
		return o.Footprint(2).Total() > bigFootprint
	case TypeStream3, TypeStream4, TypeStream5:
		return object.Stream{Object: o}.Log().Allocations(bigStream) >= bigStream
	}
	return false
}

// Capture begins writing a string held in an sds, or a value for which [IsBig]
// is true. Nothing else may write to e until the capture is complete.
func (e *Encoder) Capture(env *object.Env, o object.Object) Capture {
	switch o.Type() {
	case object.StringType:
		return captureString(e, object.String{Object: o})
	case object.ListType:
		return captureList(e, object.List{Object: o})
	case object.StreamType:
		return captureStream(e, object.Stream{Object: o})
	}
	return captureMembers(e, env, o)
}

// watcher is the part of a capture that hears of changes. Each kind of value
// reports through just one method, which its capture overrides.
type watcher struct {
	*object.Watch
	out *Encoder
}

func (watcher) BeforeMember([]byte)    {}
func (watcher) BeforeNode(zmalloc.Ptr) {}
func (watcher) BeforeBytes(int, int)   {}

// A stringCapture keeps the pages that change before their turn.
type stringCapture struct {
	watcher
	length, written int
	kept            map[int][]byte // by offset
}

func captureString(e *Encoder, s object.String) Capture {
	c := &stringCapture{length: s.Len(), kept: map[int][]byte{}}
	c.watcher = watcher{s.Watch(c), e}
	e.Len(c.length)
	return c
}

func (c *stringCapture) livePage(offset int) []byte {
	return object.String{Object: c.Value()}.Bytes(nil)[offset:min(offset+pageSize, c.length)]
}

func (c *stringCapture) BeforeBytes(offset, n int) {
	if offset >= c.length {
		return
	}
	for page := max(offset&^(pageSize-1), c.written); page < min(offset+n, c.length); page += pageSize {
		if c.kept[page] == nil {
			c.kept[page] = bytes.Clone(c.livePage(page))
		}
	}
}

func (c *stringCapture) WriteSome() bool {
	page := c.kept[c.written]
	if page == nil {
		page = c.livePage(c.written)
	}
	delete(c.kept, c.written)
	c.out.Raw(page)
	c.written += len(page)
	return c.written == c.length
}

// A listCapture keeps the nodes that change before their turn, each with its
// old link. Following old links leads through exactly the old nodes.
type listCapture struct {
	watcher
	next    quicklist.Node
	kept    map[quicklist.Node]*keptNode // nil once written
	scratch []byte
}

type keptNode struct {
	contents []byte
	plain    bool
	next     quicklist.Node
}

func captureList(e *Encoder, l object.List) Capture {
	c := &listCapture{next: l.Quicklist().FirstNode(), kept: map[quicklist.Node]*keptNode{}}
	c.watcher = watcher{l.Watch(c), e}
	e.Len(l.Quicklist().NodeCount())
	return c
}

func (c *listCapture) BeforeNode(address zmalloc.Ptr) {
	node := quicklist.Node(address)
	if _, seen := c.kept[node]; !seen {
		c.kept[node] = &keptNode{bytes.Clone(node.Bytes(&c.scratch)), node.IsPlain(), node.Next()}
	}
}

func (c *listCapture) WriteSome() bool {
	node := c.next
	if kept := c.kept[node]; kept != nil {
		c.out.listNode(kept.contents, kept.plain)
		c.next = kept.next
	} else {
		c.out.listNode(node.Bytes(&c.scratch), node.IsPlain())
		c.next = node.Next()
	}
	c.kept[node] = nil
	return c.next == 0
}

// A streamCapture leaves the keeping of old parts to the frozen stream. Its
// watch only keeps the stream alive and in place.
type streamCapture struct {
	watcher
	view   *stream.View
	writer *slicedStream
}

func captureStream(e *Encoder, s object.Stream) Capture {
	c := &streamCapture{view: s.Log().Freeze()}
	c.watcher, c.writer = watcher{s.Watch(c), e}, newSlicedStream(c.view)
	return c
}

func (c *streamCapture) WriteSome() bool { return c.writer.WriteSome(c.out, SliceWork) }

func (c *streamCapture) Close() {
	c.writer.Close()
	object.Stream{Object: c.Value()}.Thaw(c.view)
	c.Watch.Close()
}
