package ziplist

import (
	"encoding/binary"
	"math"

	"goredis/listpack"
)

// An Entry is one element, a string or an integer: the same thing as in a
// listpack. One read from a ziplist points into it, and dies when it changes.
type Entry = listpack.Entry

// The header and the end.
const (
	tailAt       = 4
	countAt      = 8
	headerSize   = 10
	emptySize    = headerSize + 1
	unknownCount = math.MaxUint16
	tagEnd       = 0xff
)

// Prevlen fields.
const (
	tagWide     = 0xfe // also the least size that needs a wide field
	narrowWidth = 1
	wideWidth   = 5
	widening    = wideWidth - narrowWidth
)

// Encodings.
const (
	tagStr14     = 0x40
	tagStr32     = 0x80
	firstIntTag  = 0xc0
	tagImmediate = 0xf1 // the integer 0
	maxImmediate = 12

	// intTags[n] is the tag of an n-byte integer, or 0 if there is none.
	intTags = "\x00\xfe\xc0\xf0\xd0\x00\x00\x00\xe0"

	// maxHeadSize is the most that an entry takes besides a string's own bytes.
	maxHeadSize = wideWidth + 1 + 8
)

// A layout says where an entry's three fields lie, and what its prevlen holds.
type layout struct {
	start, encoding, data, end Pos
	prevlen                    int
}

func (l layout) size() int         { return int(l.end - l.start) }
func (l layout) prevlenWidth() int { return int(l.encoding - l.start) }

// decode lays out the entry at p. It reports false unless a whole entry with a
// known encoding lies between p and the end byte.
func (v View) decode(p Pos) (l layout, ok bool) {
	var head [2 * wideWidth]byte // padded, so that a cut-off entry is safe to read
	copy(head[:], v[p:])
	l = layout{start: p, encoding: p + narrowWidth, prevlen: int(head[0])}
	if head[0] == tagWide {
		l.encoding, l.prevlen = p+wideWidth, int(binary.LittleEndian.Uint32(head[1:]))
	}
	prefix, length := decodeEncoding(head[l.prevlenWidth():])
	l.data = l.encoding + Pos(prefix)
	l.end = l.data + Pos(length)
	return l, head[0] != tagEnd && prefix > 0 && l.end <= v.End()
}

// layout is decode for a ziplist that is known to be sound.
func (v View) layout(p Pos) layout {
	l, ok := v.decode(p)
	if !ok {
		panic("ziplist: no entry at that position")
	}
	return l
}

// decodeEncoding returns the sizes of the encoding field that b starts with and
// of the data after it, or zeros if the encoding is unknown.
func decodeEncoding(b []byte) (prefix, length int) {
	switch tag := b[0]; {
	case tag < tagStr14:
		return 1, int(tag)
	case tag < tagStr32:
		return 2, int(binary.BigEndian.Uint16(b)) - tagStr14<<8
	case tag < firstIntTag:
		return 5, int(binary.BigEndian.Uint32(b[1:]))
	case tag >= tagImmediate && tag <= tagImmediate+maxImmediate:
		return 1, 0
	}
	for width := range len(intTags) {
		if intTags[width] == b[0] {
			return 1, width
		}
	}
	return 0, 0
}

func (v View) entry(l layout) Entry {
	tag, data := v[l.encoding], v[l.data:l.end:l.end]
	switch {
	case tag < firstIntTag:
		return listpack.Text(data)
	case len(data) == 0:
		return listpack.Int(int64(tag - tagImmediate))
	}
	var word [8]byte // filled from the top, so that the shift extends the sign
	copy(word[8-len(data):], data)
	return listpack.Int(int64(binary.LittleEndian.Uint64(word[:])) >> (64 - 8*len(data)))
}

// widthFor returns the size of the narrowest prevlen field that holds size.
func widthFor(size int) int {
	if size < tagWide {
		return narrowWidth
	}
	return wideWidth
}

func appendPrevlen(dst []byte, size, width int) []byte {
	if width == narrowWidth {
		return append(dst, byte(size))
	}
	return binary.LittleEndian.AppendUint32(append(dst, tagWide), uint32(size))
}

// appendEncoding appends the narrowest encoding for e, with the data of an
// integer but not that of a string.
func appendEncoding(dst []byte, e Entry) []byte {
	switch n := len(e.Str()); {
	case e.IsInt():
		return appendInt(dst, e.Int())
	case n < 1<<6:
		return append(dst, byte(n))
	case n < 1<<14:
		return binary.BigEndian.AppendUint16(dst, tagStr14<<8|uint16(n))
	default:
		return binary.BigEndian.AppendUint32(append(dst, tagStr32), uint32(n))
	}
}

func appendInt(dst []byte, n int64) []byte {
	if n >= 0 && n <= maxImmediate {
		return append(dst, tagImmediate+byte(n))
	}
	for width := 1; ; width++ {
		if unused := 64 - 8*width; intTags[width] != 0 && n<<unused>>unused == n {
			return binary.LittleEndian.AppendUint64(append(dst, intTags[width]), uint64(n))[:len(dst)+1+width]
		}
	}
}
