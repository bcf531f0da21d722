package listpack

import (
	"bytes"
	"encoding/binary"
)

// Find returns the position of the first entry equal to text, or None. After
// each comparison it steps over skip entries: 1 looks only at the first of
// each pair.
func (v View) Find(text []byte, skip int) Pos {
	return v.FindFrom(HeaderSize, Text(text), skip)
}

// FindFrom is [View.Find] for an entry, starting at p, which may be [View.End].
//
// A value has one encoding, so the search encodes what it wants and decodes
// nothing. It compares the tag, which holds a short string's length, and then
// the entry's last eight bytes, since names tend to share their beginnings.
func (v View) FindFrom(p Pos, want Entry, skip int) Pos {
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

	for wait := 0; ; wait-- {
		tag := v[p]
		if wait == 0 {
			if tag == wantTag && binary.LittleEndian.Uint64(v[p+size-word:p+size])&tailMask == wantTail &&
				(size <= word+1 || bytes.Equal(v[p:p+size], encoded)) {
				return p
			}
			wait = skip + 1
		}
		if n := tag - tagStr6; n <= maxStr6 {
			p += Pos(n) + 2
		} else if n := fixedSize(tag); n != 0 {
			p += n
		} else if tag != tagEnd {
			p = v.afterOther(p)
		} else {
			return None
		}
	}
}

func (v View) findLong(p Pos, want []byte, skip int) Pos {
	for p < v.End() {
		e, next := v.Read(p)
		if bytes.Equal(e.str, want) {
			return p
		}
		p, _ = v.advance(next, skip)
	}
	return None
}
