package ziplist

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
)

// A View reads a ziplist from any bytes, on or off the Go heap. Bytes that come
// from outside must pass [View.Validate] first.
type View []byte

// A Pos is the byte offset of an entry. A change leaves the positions up to and
// including its own valid, even when the ziplist moves.
type Pos int

// None is the position of no entry.
const None Pos = 0

// ErrCorrupt is wrapped by every error that describes a malformed ziplist.
var ErrCorrupt = errors.New("corrupt ziplist")

func (v View) storedSize() int  { return int(binary.LittleEndian.Uint32(v)) }
func (v View) storedTail() Pos  { return Pos(binary.LittleEndian.Uint32(v[tailAt:])) }
func (v View) storedCount() int { return int(binary.LittleEndian.Uint16(v[countAt:])) }

// Validate checks the header and every entry, so that no walk in either
// direction can leave the bytes (ziplistValidateIntegrity, deep).
func (v View) Validate() error {
	switch {
	case len(v) < emptySize:
		return fmt.Errorf("%w: only %d bytes", ErrCorrupt, len(v))
	case v.storedSize() != len(v):
		return fmt.Errorf("%w: the size field does not say %d", ErrCorrupt, len(v))
	case v[v.End()] != tagEnd:
		return fmt.Errorf("%w: no end byte", ErrCorrupt)
	}
	count, last := 0, layout{start: headerSize, end: headerSize}
	for ; last.end < v.End(); count++ {
		l, ok := v.decode(last.end)
		if !ok || l.prevlen != last.size() {
			return fmt.Errorf("%w: bad entry at offset %d", ErrCorrupt, last.end)
		}
		last = l
	}
	if v.storedTail() != last.start {
		return fmt.Errorf("%w: the tail field does not say %d", ErrCorrupt, last.start)
	}
	if stored := v.storedCount(); stored != unknownCount && stored != count {
		return fmt.Errorf("%w: %d entries, but the count field says %d", ErrCorrupt, count, stored)
	}
	return nil
}

// Len returns the number of entries. From 65,535 on it has to count them.
func (v View) Len() int {
	count := v.storedCount()
	if count == unknownCount {
		_, count = v.advance(headerSize, len(v))
	}
	return count
}

// advance steps over n entries, stopping early at the end byte.
func (v View) advance(p Pos, n int) (reached Pos, steps int) {
	for ; steps < n && p < v.End(); steps++ {
		p = v.layout(p).end
	}
	return p, steps
}

// End returns the offset of the end byte, where an insertion appends.
func (v View) End() Pos { return Pos(len(v) - 1) }

func (v View) orNone(p Pos) Pos {
	if p == v.End() {
		return None
	}
	return p
}

// First returns the first entry's position, or None.
func (v View) First() Pos { return v.orNone(headerSize) }

// Last returns the last entry's position, or None.
func (v View) Last() Pos { return v.orNone(v.storedTail()) }

// Next returns the position after p, or None.
func (v View) Next(p Pos) Pos { return v.orNone(v.layout(p).end) }

// Prev returns the position before p, or None. p may be [View.End].
func (v View) Prev(p Pos) Pos {
	if p == headerSize {
		return None
	}
	return p - Pos(v.sizeBefore(p))
}

// sizeBefore returns the size of the entry that ends at p, or 0 if none does.
func (v View) sizeBefore(p Pos) int {
	if p == v.End() {
		return int(p - v.storedTail())
	}
	return v.layout(p).prevlen
}

// Seek returns the position of the entry with the given index, or None. A
// negative index counts from the end.
func (v View) Seek(index int) Pos {
	if index >= 0 {
		p, _ := v.advance(headerSize, index)
		return v.orNone(p)
	}
	p := v.End()
	for ; index < 0 && p != None; index++ {
		p = v.Prev(p)
	}
	return p
}

// Get returns the entry at p.
func (v View) Get(p Pos) Entry { return v.entry(v.layout(p)) }

// Find returns the position of the first entry equal to e, or None. It compares
// one entry in every stride: 2 looks only at the fields of a hash.
func (v View) Find(e Entry, stride int) Pos {
	for p := Pos(headerSize); p < v.End(); p, _ = v.advance(p, max(stride, 1)) {
		if v.Get(p).Equal(e) {
			return p
		}
	}
	return None
}

// All yields each position and entry from first to last.
func (v View) All() iter.Seq2[Pos, Entry] { return v.walk(v.First(), v.Next) }

// Backward yields each position and entry from last to first.
func (v View) Backward() iter.Seq2[Pos, Entry] { return v.walk(v.Last(), v.Prev) }

func (v View) walk(start Pos, step func(Pos) Pos) iter.Seq2[Pos, Entry] {
	return func(yield func(Pos, Entry) bool) {
		for p := start; p != None && yield(p, v.Get(p)); {
			p = step(p)
		}
	}
}
