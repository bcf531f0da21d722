package stream

import (
	"math"

	"goredis/listpack"
	"goredis/zmalloc"
)

const (
	tombstoneFlag  = 1
	sameFieldsFlag = 2

	// An integer below 128 is its own byte followed by a backlen. The flags
	// always are one, so they can be read and changed in place.
	smallIntSize = 2
	maxSmallInt  = 127
	maxIntSize   = 10

	// markStride is the number of entries between two marks.
	markStride = 8

	maxHeadStart = 8 << 10  // the most a new node is given on speculation
	maxGrowth    = 64 << 20 // past this a node grows in steps instead of doubling
)

// node is the header in front of a listpack of entries. All but the stamp, the
// master ID and the size can be read from the listpack, and is kept to save that.
type node struct {
	stamp         stamp
	master        ID
	allocated     uint32 // bytes, this header included
	elements      uint32
	live, deleted uint32
	fields        uint32 // in the master entry
	countsEnd     uint32 // the offset past the live and deleted counts
	fieldsAt      uint32 // the offset of the master entry's first field
	entriesAt     uint32 // the offset of the first entry

	// marks[i] is the distance from the first entry to entry (i+1)*markStride,
	// or 0 if there is no such entry or it is too far.
	marks [12]uint16
}

func nodeAt(p zmalloc.Ptr) *node { return zmalloc.At[node](p) }

func (n *node) body() zmalloc.Ptr       { return zmalloc.AddressOf(n).Add(zmalloc.SizeOf[node]()) }
func (n *node) listpack() listpack.View { return listpack.ViewAt(n.body()) }
func (n *node) buffer() []byte          { return n.body().Bytes(int(n.allocated) - zmalloc.SizeOf[node]()) }

func (n *node) isFull(payload int, limits Limits) bool {
	maxBytes := limits.NodeMaxBytes
	if maxBytes == 0 || maxBytes > listpack.SafeSize {
		maxBytes = listpack.SafeSize
	}
	return len(n.listpack())+payload >= maxBytes ||
		limits.NodeMaxEntries > 0 && int(n.live+n.deleted) >= limits.NodeMaxEntries
}

// worstSize bounds how much adding an entry can lengthen a node: its text, the
// framing of each element, five integers, and a wider live count.
func worstSize(pairs [][]byte, payload int) int {
	framing := 4
	if payload >= 1<<12 {
		framing = maxIntSize
	}
	return payload + len(pairs)*framing + 5*maxIntSize
}

// builder appends elements to a node that has room for them.
type builder struct {
	buf      []byte
	size     int
	elements int
}

func (b *builder) putText(text []byte) {
	b.size += listpack.Text(text).Put(b.buf[b.size:])
	b.elements++
}

func (b *builder) putInt(v int64) {
	if uint64(v) <= maxSmallInt {
		b.buf[b.size], b.buf[b.size+1] = byte(v), 1
		b.size += smallIntSize
	} else {
		b.size += listpack.Int(v).Put(b.buf[b.size:])
	}
	b.elements++
}

func (n *node) finish(b *builder) {
	n.elements += uint32(b.elements)
	listpack.Frame(b.buf[:b.size+1], int(n.elements))
}

func (n *node) putMaster(pairs [][]byte) {
	b := builder{buf: n.buffer(), size: listpack.HeaderSize}
	n.fields = uint32(len(pairs) / 2)
	b.putInt(0)
	b.putInt(0)
	n.countsEnd = uint32(b.size)
	b.putInt(int64(n.fields))
	n.fieldsAt = uint32(b.size)
	for i := 0; i < len(pairs); i += 2 {
		b.putText(pairs[i])
	}
	b.putInt(0)
	n.entriesAt = uint32(b.size)
	n.finish(&b)
}

func (n *node) hasMasterFields(pairs [][]byte) bool {
	if len(pairs) != 2*int(n.fields) {
		return false
	}
	lp, at := n.listpack(), listpack.Pos(n.fieldsAt)
	for i := 0; i < len(pairs); i += 2 {
		var field listpack.Entry
		if field, at = lp.Read(at); !field.Equal(listpack.Text(pairs[i])) {
			return false
		}
	}
	return true
}

func (n *node) append(id ID, pairs [][]byte) {
	end := n.listpack().End()
	n.mark(int(n.live+n.deleted), end)
	b := builder{buf: n.buffer(), size: int(end)}
	flags, step := int64(0), 1
	if n.hasMasterFields(pairs) {
		flags, step = sameFieldsFlag, 2
	}
	b.putInt(flags)
	b.putInt(int64(id.Ms - n.master.Ms))
	b.putInt(int64(id.Seq - n.master.Seq))
	if flags == 0 {
		b.putInt(int64(len(pairs) / 2))
	}
	for i := step - 1; i < len(pairs); i += step {
		b.putText(pairs[i])
	}
	b.putInt(int64(b.elements))
	n.finish(&b)
	n.setCounts(n.live+1, n.deleted)
}

// mark notes the offset of the entry with the given index, if it is due a mark.
func (n *node) mark(index int, at listpack.Pos) {
	i, distance := index/markStride-1, int(at)-int(n.entriesAt)
	if index%markStride == 0 && i >= 0 && i < len(n.marks) && distance <= math.MaxUint16 {
		n.marks[i] = uint16(distance)
	}
}

// countsGrowth returns how many bytes longer the node is with these counts.
func (n *node) countsGrowth(live, deleted uint32) int {
	return listpack.HeaderSize + listpack.Int(int64(live)).Size() + listpack.Int(int64(deleted)).Size() - int(n.countsEnd)
}

// setCounts rewrites the master entry's counts. Every entry moves if they
// change width, which takes a node of more than 127 entries.
func (n *node) setCounts(live, deleted uint32) {
	n.live, n.deleted = live, deleted
	b := builder{buf: n.buffer(), size: listpack.HeaderSize}
	if live|deleted > maxSmallInt || n.countsEnd != listpack.HeaderSize+2*smallIntSize {
		if growth := n.countsGrowth(live, deleted); growth != 0 {
			size := len(n.listpack())
			copy(b.buf[int(n.countsEnd)+growth:], b.buf[n.countsEnd:size])
			listpack.Frame(b.buf[:size+growth], int(n.elements))
			n.countsEnd += uint32(growth)
			n.fieldsAt += uint32(growth)
			n.entriesAt += uint32(growth)
		}
	}
	b.putInt(int64(live))
	b.putInt(int64(deleted))
}

// readInt is [listpack.View.Read] for an element known to be an integer.
func readInt(lp listpack.View, at listpack.Pos) (int64, listpack.Pos) {
	if b := lp[at]; b <= maxSmallInt {
		return int64(b), at + smallIntSize
	}
	e, next := lp.Read(at)
	return e.Int(), next
}

// idAt returns the ID of the entry at an offset, and the offset after the ID.
func (n *node) idAt(lp listpack.View, at listpack.Pos) (ID, listpack.Pos) {
	ms, at := readInt(lp, at+smallIntSize)
	seq, at := readInt(lp, at)
	return ID{n.master.Ms + uint64(ms), n.master.Seq + uint64(seq)}, at
}

// read decodes the entry at an offset into e.
func (n *node) read(lp listpack.View, at listpack.Pos, e *Entry) {
	e.lp, e.at, e.lengthAt, e.flags = lp, at, listpack.None, lp[at]
	e.ID, e.dataAt = n.idAt(lp, at)
	if e.flags&sameFieldsFlag != 0 {
		e.fields, e.fieldsAt = int(n.fields), listpack.Pos(n.fieldsAt)
		return
	}
	var fields int64
	fields, e.dataAt = readInt(lp, e.dataAt)
	e.fields = int(fields)
}

// before returns the offset of the entry that ends at an offset, or None.
func (n *node) before(lp listpack.View, at listpack.Pos) listpack.Pos {
	if at == listpack.Pos(n.entriesAt) {
		return listpack.None
	}
	at = lp.Prev(at)
	length, _ := readInt(lp, at)
	return lp.Skip(at, -int(length))
}

// seek returns the offset of the first live entry at or above id, or None. It
// scans from the last mark it can find that is not past id.
func (n *node) seek(lp listpack.View, id ID) listpack.Pos {
	at := listpack.Pos(n.entriesAt)
	for low, high := 0, len(n.marks); low < high && n.master.Less(id); {
		middle := (low + high) / 2
		if distance := n.marks[middle]; distance != 0 {
			mark := listpack.Pos(n.entriesAt) + listpack.Pos(distance)
			if marked, _ := n.idAt(lp, mark); !id.Less(marked) {
				at, low = mark, middle+1
				continue
			}
		}
		high = middle
	}
	var e Entry
	for ; at != listpack.None; at = e.after() {
		if n.read(lp, at, &e); e.isLive() && !e.ID.Less(id) {
			break
		}
	}
	return at
}

// lastID returns the ID of the node's last entry, live or not.
func (n *node) lastID() ID {
	lp := n.listpack()
	id, _ := n.idAt(lp, n.before(lp, lp.End()))
	return id
}
