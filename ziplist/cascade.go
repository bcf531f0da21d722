package ziplist

// A Cascade is the run of entries that a change resized besides its own.
//
// Each entry records the size of the one before, in one byte if that size is
// under 254 and in five otherwise. Put a large entry in front of an entry, and
// its prevlen widens, which makes that entry four bytes larger. If it had 250 to
// 253 bytes, it has now crossed 254 itself, and the next prevlen widens too:
//
//	before        [1|  253  ] [1|  253  ] [1| 20 ] [1| 20 ]
//	after  [ 300 ][5|  257  ] [5|  257  ] [5| 24 ] [1| 20 ]
//	               ^-- First   Count = 3            ^-- rewritten, not resized
//
// So one insertion can rewrite the whole list. So can a deletion, when it removes
// a small entry that stood between a large one and such a run.
//
// Widening entries one at a time would move the rest of the block for each, in
// quadratic time. Instead a first pass only measures how far the cascade goes,
// the block grows once, and a second pass moves each entry to its final place,
// last first so that none is overwritten. Every byte moves once.
//
// A cascade never runs in reverse. Only the changed entry's neighbour may narrow
// its prevlen; beyond it a small size is written into the wide field. Otherwise
// inserting and deleting one entry in turn would rewrite the list every time.
//
// A listpack has none of this, because its entries record their own sizes.
type Cascade struct {
	First Pos // the first resized entry, or None
	Count int // how many entries in a row had their prevlen resized
}

// relink tells the entry at p that the one before it now has the given size.
func (z *Ziplist) relink(p Pos, size int, mayNarrow bool) Cascade {
	l := z.layout(p)
	if !mayNarrow || l.prevlenWidth() <= widthFor(size) {
		return z.cascade(p, size)
	}
	z.splice(p, l.encoding, narrowWidth)[0] = byte(size)
	if next := l.end - widening; next != z.End() {
		z.setTail(z.storedTail() - widening)
		z.cascade(next, l.size()-widening)
	}
	return Cascade{p, 1}
}

// cascade stores size in the prevlen at p, and widens as many prevlens as it must.
func (z *Ziplist) cascade(p Pos, size int) Cascade {
	count, last, stop, lastSize := 0, None, p, size
	for stop != z.End() {
		l := z.layout(stop)
		if l.prevlenWidth() >= widthFor(lastSize) {
			appendPrevlen(z.View[:stop], lastSize, l.prevlenWidth())
			break
		}
		count, last, stop, lastSize = count+1, stop, l.end, l.size()+widening
	}
	if count == 0 {
		return Cascade{}
	}

	growth := Pos(count * widening)
	if stop == z.End() {
		z.setTail(last + growth - widening) // the last entry's own growth does not move its start
	} else {
		z.setTail(z.storedTail() + growth)
	}
	z.splice(stop, stop, int(growth))
	for at, shift := last, growth; shift > 0; shift -= widening {
		l := z.layout(at)
		before := l.prevlen + widening
		if at == p {
			before = size
		}
		copy(z.View[l.encoding+shift:], z.View[l.encoding:l.end])
		appendPrevlen(z.View[:at+shift-widening], before, wideWidth)
		at -= Pos(l.prevlen)
	}
	return Cascade{p, count}
}
