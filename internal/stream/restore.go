package stream

import (
	"errors"
	"fmt"

	"goredis/listpack"
	"goredis/zmalloc"
)

// ErrCorrupt is wrapped by every error that describes a malformed stream.
var ErrCorrupt = errors.New("corrupt stream")

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))
}

// RestoreNode checks a node from outside and adds a copy after the stream's
// other nodes. A node of nothing but tombstones is dropped.
func (s Stream) RestoreNode(master ID, foreign []byte) error {
	if len(foreign) > 3*listpack.SafeSize {
		return corrupt("node %v has %d bytes", master, len(foreign))
	}
	if s.h.length > 0 && !s.h.history.LastID.Less(master) {
		return corrupt("node %v is out of order", master)
	}
	parsed, first, last, err := parseNode(master, foreign)
	if err != nil || parsed.live == 0 {
		return err
	}
	s.addNode(parsed, foreign)
	if s.h.length == 0 {
		s.h.firstID = first
	}
	s.h.length += int(parsed.live)
	s.h.history.LastID = last
	return nil
}

// RestoreHistory sets a history from outside, once the nodes are in place.
func (s Stream) RestoreHistory(h History) error {
	if h.LastID.Less(s.TopID()) {
		return corrupt("the last ID %v is below an entry's", h.LastID)
	}
	s.SetHistory(h)
	return nil
}

// Adopt gives c a pending entry that was delivered to the zero handle, and
// reports whether id is one. A file lists the entries before their owners.
func (g Group) Adopt(id ID, c Consumer) bool {
	at, found := g.byID().find(id)
	if !found {
		return false
	}
	r := recordAt(at.record())
	if r.owner != 0 || r.isReleased() {
		return false
	}
	g.setOwner(r, zmalloc.AddressOf(c.c))
	c.c.state.Pending++
	return true
}

// nodeScanner reads a valid listpack that may not be a valid node. After a
// fault every read returns zero.
type nodeScanner struct {
	lp       listpack.View
	at       listpack.Pos
	elements int64
	failed   bool
}

func (r *nodeScanner) element() listpack.Entry {
	if r.failed = r.failed || r.at == r.lp.End(); r.failed {
		return listpack.Int(0)
	}
	var e listpack.Entry
	e, r.at = r.lp.Read(r.at)
	r.elements++
	return e
}

func (r *nodeScanner) integer() int64 {
	e := r.element()
	r.require(e.IsInt())
	return e.Int()
}

// count reads an integer that cannot exceed the number of bytes.
func (r *nodeScanner) count() int64 {
	n := r.integer()
	r.require(n >= 0 && n < int64(len(r.lp)))
	return n
}

func (r *nodeScanner) skip(n int64) {
	for ; n > 0 && !r.failed; n-- {
		r.element()
	}
}

func (r *nodeScanner) require(ok bool) { r.failed = r.failed || !ok }

// parseNode validates a node and works out its header, all but the stamp and
// size (streamValidateListpackIntegrity). It returns the first and last live IDs.
func parseNode(master ID, lp listpack.View) (n node, first, last ID, err error) {
	if err := lp.Validate(); err != nil {
		return n, first, last, fmt.Errorf("%w: node %v: %w", ErrCorrupt, master, err)
	}
	r := nodeScanner{lp: lp, at: listpack.HeaderSize}
	live, deleted := r.count(), r.count()
	n = node{master: master, countsEnd: uint32(r.at)}
	n.fields = uint32(r.count())
	n.fieldsAt = uint32(r.at)
	r.skip(int64(n.fields))
	r.require(r.integer() == 0)
	n.entriesAt = uint32(r.at)

	for !r.failed && r.at != lp.End() {
		at, elements := r.at, r.elements
		n.mark(int(n.live+n.deleted), at)
		flags := r.integer()
		r.require(r.at == at+smallIntSize && flags >= 0 && flags <= tombstoneFlag|sameFieldsFlag)
		id := ID{master.Ms + uint64(r.integer()), master.Seq + uint64(r.integer())}
		r.require(n.live == 0 || last.Less(id))
		if flags&sameFieldsFlag != 0 {
			r.skip(int64(n.fields))
		} else {
			r.skip(2 * r.count())
		}
		length := r.elements - elements
		r.require(r.integer() == length)
		if flags&tombstoneFlag != 0 {
			n.deleted++
			continue
		}
		r.require(!id.Less(master) && !id.IsZero())
		if n.live++; n.live == 1 {
			first = id
		}
		last = id
	}
	n.elements = uint32(r.elements)
	if r.require(live == int64(n.live) && deleted == int64(n.deleted)); r.failed {
		err = corrupt("node %v is malformed near offset %d", master, r.at)
	}
	return n, first, last, err
}
