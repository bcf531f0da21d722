package listpack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"goredis/zmalloc"
)

// ErrCorrupt is wrapped by every error that describes a malformed listpack.
var ErrCorrupt = errors.New("corrupt listpack")

// Validate checks the header and every entry, so that no walk in either
// direction can leave the bytes (lpValidateIntegrity, deep).
func (v View) Validate() error {
	_, err := v.validate()
	return err
}

// validate also reports whether every entry has its value's shortest encoding.
func (v View) validate() (canonical bool, err error) {
	switch {
	case len(v) < EmptySize:
		return false, fmt.Errorf("%w: only %d bytes", ErrCorrupt, len(v))
	case int(binary.LittleEndian.Uint32(v)) != len(v):
		return false, fmt.Errorf("%w: the size field does not say %d", ErrCorrupt, len(v))
	case v[v.End()] != tagEnd:
		return false, fmt.Errorf("%w: no end byte", ErrCorrupt)
	}
	count, canonical := 0, true
	for p := Pos(HeaderSize); p < v.End(); count++ {
		// The usual entry is a short string that cannot be mistaken for a number.
		if length := Pos(v[p] - tagStr6); length <= maxStr6 && p+length+2 <= v.End() && Pos(v[p+length+1]) == length+1 && v[p+1] > '9' {
			p += length + 2
			continue
		}
		next, ok := v.checkEntry(p)
		if !ok {
			return false, fmt.Errorf("%w: bad entry at offset %d", ErrCorrupt, p)
		}
		canonical = canonical && v.Get(p).canonical().Size() == int(next-p) // any other encoding is longer
		p = next
	}
	if stored := v.storedCount(); stored != unknownCount && stored != count {
		return false, fmt.Errorf("%w: %d entries, but the count field says %d", ErrCorrupt, count, stored)
	}
	return canonical, nil
}

// checkEntry reports whether a whole entry lies between p and the end byte.
func (v View) checkEntry(p Pos) (next Pos, ok bool) {
	tag := v[p]
	if size := fixedSize(tag); size != 0 {
		next = p + size
		return next, next <= v.End() && Pos(v[next-1]) == size-1
	}
	if tag > tagStr32 || tag == tagStr32 && p+5 > v.End() {
		return None, false
	}
	prefix, length := v.longString(p)
	var backlen [5]byte
	width := putBacklen(backlen[:], prefix+length)
	next = p + Pos(prefix+length+width)
	return next, next <= v.End() && bytes.Equal(v[next-Pos(width):next], backlen[:width])
}

// Adopt validates foreign bytes and copies them to the heap. The format lets a
// writer use a wider encoding than a value needs, or spell an integer as text.
// Redis does neither, and [View.Find] relies on that, so Adopt re-encodes a
// listpack that does.
func Adopt(heap *zmalloc.Heap, foreign []byte) (Listpack, error) {
	v := View(foreign)
	if canonical, err := v.validate(); err != nil {
		return Listpack{}, err
	} else if canonical {
		return Copy(heap, v), nil
	}
	size, count := EmptySize, 0
	for _, e := range v.All() {
		size += e.canonical().Size()
		count++
	}
	lp := allocate(heap, size, count)
	dst := lp.View[HeaderSize:]
	for _, e := range v.All() {
		dst = dst[e.canonical().Put(dst):]
	}
	return lp, nil
}

func (e Entry) canonical() Entry {
	if e.IsInt() {
		return e
	}
	return Text(e.str)
}
