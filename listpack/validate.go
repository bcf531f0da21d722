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
		if p, count = v.skipUsual(p, count); p == v.End() {
			break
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

// skipUsual passes and counts the entries from p on that a glance shows to be
// sound and canonical, which is nearly all of them.
func (v View) skipUsual(p Pos, count int) (Pos, int) {
	for ; p < v.End(); count++ {
		var size Pos
		var shortest bool
		switch tag := Pos(v[p]); {
		case uint(tag-tagStr6) <= maxStr6:
			size, shortest = tag-tagStr6+2, v[p+1] > '9' // it cannot be mistaken for a number
		case tag < tagStr6:
			size, shortest = 2, true
		case tag >= tagInt16 && tag <= tagInt32 && p+tag-tagInt16+4 <= v.End():
			size = tag - tagInt16 + 4
			// The top two bytes say whether the next narrower encoding would have done.
			top := int(v[p+size-3]) | int(int8(v[p+size-2]))<<8
			shortest = uint(top+1<<12) >= 1<<13 || tag != tagInt16 && uint(top+1<<7) >= 1<<8
		}
		if !shortest || p+size > v.End() || Pos(v[p+size-1]) != size-1 {
			break
		}
		p += size
	}
	return p, count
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
