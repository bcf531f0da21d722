package listpack

import (
	"encoding/binary"
	"iter"

	"goredis/zmalloc"
)

// A View reads a listpack from any bytes, on or off the Go heap. Bytes that
// come from outside must pass [View.Validate] first.
type View []byte

// A Pos is the byte offset of an entry. A change leaves the positions up to
// and including its own valid, even when the listpack moves.
type Pos int

// None is the position of no entry.
const None Pos = 0

// ViewAt returns a view of the listpack at p. It dies when that listpack changes.
func ViewAt(p zmalloc.Ptr) View {
	return p.Bytes(int(binary.LittleEndian.Uint32(p.Bytes(countOffset))))
}

// Size returns the listpack's length in bytes.
func (v View) Size() int { return len(v) }

// Bytes returns the encoded listpack, which dies when the listpack changes.
func (v View) Bytes() []byte { return v }

// Len returns the number of entries. From 65,535 on it has to count them.
func (v View) Len() int {
	if count := v.storedCount(); count != unknownCount {
		return count
	}
	return v.CountBetween(HeaderSize, v.End())
}

// CountBetween returns the number of entries from one position up to another.
func (v View) CountBetween(from, to Pos) int {
	count := 0
	for ; from < to; from = v.After(from) {
		count++
	}
	return count
}

// End returns the offset of the end byte, where an insertion appends.
func (v View) End() Pos { return Pos(len(v) - 1) }

// First returns the first entry's position, or None.
func (v View) First() Pos { return v.orNone(HeaderSize) }

// Last returns the last entry's position, or None.
func (v View) Last() Pos { return v.Prev(v.End()) }

// Next returns the position after p, or None.
func (v View) Next(p Pos) Pos { return v.orNone(v.After(p)) }

// Prev returns the position before p, or None. p may be [View.End].
func (v View) Prev(p Pos) Pos {
	if p == HeaderSize {
		return None
	}
	return v.before(p)
}

func (v View) orNone(p Pos) Pos {
	if int(p) == len(v)-1 {
		return None
	}
	return p
}

// Get returns the entry at p.
func (v View) Get(p Pos) Entry {
	e, _ := v.Read(p)
	return e
}

// All yields each position and entry from first to last.
func (v View) All() iter.Seq2[Pos, Entry] {
	return func(yield func(Pos, Entry) bool) {
		for p := Pos(HeaderSize); p < v.End(); {
			e, next := v.Read(p)
			if !yield(p, e) {
				return
			}
			p = next
		}
	}
}

// Backward yields each position and entry from last to first.
func (v View) Backward() iter.Seq2[Pos, Entry] {
	return func(yield func(Pos, Entry) bool) {
		for p := v.Last(); p != None && yield(p, v.Get(p)); {
			p = v.Prev(p)
		}
	}
}

// Walk passes count entries to yield, starting at p and going towards the last
// or, if backward, the first. It reports whether yield let it finish.
func (v View) Walk(p Pos, count int, backward bool, yield func(Entry) bool) bool {
	for ; count > 0; count-- {
		e, next := v.Read(p)
		if !yield(e) {
			return false
		}
		if backward {
			next = v.Prev(p)
		}
		p = next
	}
	return true
}

// Pairs yields the entries two at a time, as hashes and sorted sets keep them.
func (v View) Pairs() iter.Seq2[Entry, Entry] {
	return func(yield func(Entry, Entry) bool) {
		for p := Pos(HeaderSize); p < v.End(); {
			first, middle := v.Read(p)
			second, next := v.Read(middle)
			if !yield(first, second) {
				return
			}
			p = next
		}
	}
}
