package listpack

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// Find returns the position of the first entry equal to text, or None. After
// each comparison it steps over skip entries: 1 looks only at the first of
// each pair.
func (v View) Find(text []byte, skip int) Pos {
	return v.FindFrom(HeaderSize, Text(text), skip)
}

// FindFrom is [View.Find] for an entry, starting at p, which may be [View.End].
func (v View) FindFrom(p Pos, want Entry, skip int) Pos {
	found, _ := v.find(p, want, skip)
	return found
}

// find also returns how many entries it passed.
//
// A value has one encoding, so the search encodes what it wants and decodes
// nothing. It compares the tag, which holds a short string's length, and then
// the entry's last eight bytes, since names tend to share their beginnings.
func (v View) find(p Pos, want Entry, skip int) (found Pos, passed int) {
	if len(want.str) > maxStr6 {
		return v.findLong(p, want.str, skip)
	}
	const word = 8
	var buf [word + maxStr6 + 2]byte
	size := Pos(want.Put(buf[word:]))
	encoded := buf[word : word+size]
	wantTag := encoded[0]
	wantTail := binary.LittleEndian.Uint64(buf[size:])
	// In an entry shorter than a word, the low bytes belong to its neighbour.
	tailMask := ^uint64(0) << (8 * uint(max(word-size, 0)))

	for due := 0; ; passed++ {
		tag := v[p]
		if passed == due {
			if tag == wantTag && binary.LittleEndian.Uint64(v[p+size-word:p+size])&tailMask == wantTail &&
				(size <= word+1 || bytes.Equal(v[p:p+size], encoded)) {
				return p, passed
			}
			due += skip + 1
		}
		if n := tag - tagStr6; n <= maxStr6 {
			p += Pos(n) + 2
		} else if n := fixedSize(tag); n != 0 {
			p += n
		} else if tag != tagEnd {
			p = v.afterOther(p)
		} else {
			return None, passed
		}
	}
}

func (v View) findLong(p Pos, want []byte, skip int) (found Pos, passed int) {
	for ; p < v.End(); passed += skip + 1 {
		e, next := v.Read(p)
		if bytes.Equal(e.str, want) {
			return p, passed
		}
		p, _ = v.advance(next, skip)
	}
	return None, passed
}

// findBefore searches leftwards for an entry that ends at or before p.
func (v View) findBefore(p Pos, want Entry) (found Pos, passed int) {
	size := Pos(want.Size())
	for ; p > HeaderSize; passed++ {
		end := p
		if p = v.before(p); end-p == size && v.Get(p).Equal(want) {
			return p, passed
		}
	}
	return None, passed
}

// Matches yields the index of each entry equal to want, in rising order or,
// if backward, in falling order.
func (v View) Matches(want Entry, backward bool) iter.Seq[int] {
	return func(yield func(int) bool) { v.eachMatch(want, backward, yield) }
}

func (v View) eachMatch(want Entry, backward bool, yield func(int) bool) {
	if backward {
		for p, index := v.End(), v.Len(); ; {
			found, passed := v.findBefore(p, want)
			if p, index = found, index-passed-1; p == None || !yield(index) {
				return
			}
		}
	}
	for p, index := Pos(HeaderSize), -1; ; p = v.After(p) {
		found, passed := v.find(p, want, 0)
		if p, index = found, index+passed+1; p == None || !yield(index) {
			return
		}
	}
}
