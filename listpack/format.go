package listpack

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	// HeaderSize is the length of the size and count fields.
	HeaderSize = 6
	// EmptySize is the length of a listpack with no entries.
	EmptySize = HeaderSize + 1
	// MaxSize is the largest listpack that the size field can describe.
	MaxSize = math.MaxUint32
	// SafeSize is where owners stop growing a listpack and convert it,
	// whatever their thresholds say (LISTPACK_MAX_SAFETY_SIZE).
	SafeSize = 1 << 30

	countOffset  = 4
	unknownCount = math.MaxUint16
)

// The first byte of an entry. The first four tags keep part of the value or
// of the length in their low bits.
const (
	tagUint7 = 0x00
	tagStr6  = 0x80
	tagInt13 = 0xc0
	tagStr12 = 0xe0
	tagStr32 = 0xf0
	tagInt16 = 0xf1
	tagInt24 = 0xf2
	tagInt32 = 0xf3
	tagInt64 = 0xf4
	tagEnd   = 0xff

	maxStr6  = 1<<6 - 1
	maxStr12 = 1<<12 - 1
)

// Size returns the bytes that the entry takes in a listpack.
func (e Entry) Size() int {
	body := e.bodySize()
	return body + backlenSize(body)
}

// bodySize is the entry's size without its backlen.
func (e Entry) bodySize() int {
	if e.str != nil {
		switch n := len(e.str); {
		case n <= maxStr6:
			return 1 + n
		case n <= maxStr12:
			return 2 + n
		default:
			return 5 + n
		}
	}
	switch n := e.num; {
	case uint64(n) < 1<<7:
		return 1
	case fitsSigned(n, 13):
		return 2
	case fitsSigned(n, 16):
		return 3
	case fitsSigned(n, 24):
		return 4
	case fitsSigned(n, 32):
		return 5
	default:
		return 9
	}
}

func fitsSigned(n int64, width uint) bool { return uint64(n+1<<(width-1)) < 1<<width }

// Put encodes the entry at the start of dst and returns its [Entry.Size].
func (e Entry) Put(dst []byte) int {
	body := e.bodySize()
	switch n := len(e.str); {
	case e.str == nil:
		putInt(dst[:body], e.num)
	case n <= maxStr6:
		dst[0] = tagStr6 | byte(n)
		copy(dst[1:], e.str)
	case n <= maxStr12:
		binary.BigEndian.PutUint16(dst, tagStr12<<8|uint16(n))
		copy(dst[2:], e.str)
	default:
		dst[0] = tagStr32
		binary.LittleEndian.PutUint32(dst[1:], uint32(n))
		copy(dst[5:], e.str)
	}
	return body + putBacklen(dst[body:], body)
}

// putInt writes n in the integer encoding that fills dst.
func putInt(dst []byte, n int64) {
	switch len(dst) {
	case 1:
		dst[0] = tagUint7 | byte(n)
	case 2:
		binary.BigEndian.PutUint16(dst, tagInt13<<8|uint16(n)&(1<<13-1))
	case 3:
		dst[0] = tagInt16
		binary.LittleEndian.PutUint16(dst[1:], uint16(n))
	case 4:
		binary.LittleEndian.PutUint32(dst, uint32(n)<<8|tagInt24)
	case 5:
		dst[0] = tagInt32
		binary.LittleEndian.PutUint32(dst[1:], uint32(n))
	default:
		dst[0] = tagInt64
		binary.LittleEndian.PutUint64(dst[1:], uint64(n))
	}
}

// backlenSize returns the width of the backlen that follows a body.
func backlenSize(body int) int {
	if body < 1<<7 {
		return 1
	}
	return (bits.Len(uint(body)) + 6) / 7
}

// putBacklen writes body seven bits a byte, lowest bits last. A set top bit
// tells a reader coming from the right that more lies to the left.
func putBacklen(dst []byte, body int) int {
	width := backlenSize(body)
	for i := width - 1; i > 0; i-- {
		dst[i] = byte(body) | 0x80
		body >>= 7
	}
	dst[0] = byte(body)
	return width
}

// Read returns the entry at p and the offset just past it, which is the next
// entry or [View.End]. It suits loops that know how many entries to expect.
func (v View) Read(p Pos) (Entry, Pos) {
	tag := v[p]
	switch {
	case tag < tagStr6:
		return Entry{num: int64(tag)}, p + 2
	case tag < tagInt13:
		end := p + 1 + Pos(tag&maxStr6)
		return Entry{str: v[p+1 : end : end]}, end + 1
	case tag < tagStr12:
		return Entry{num: int64(int16(binary.BigEndian.Uint16(v[p:])<<3) >> 3)}, p + 3
	case tag == tagInt16:
		return Entry{num: int64(int16(binary.LittleEndian.Uint16(v[p+1:])))}, p + 4
	case tag == tagInt24:
		return Entry{num: int64(int32(binary.LittleEndian.Uint32(v[p:])) >> 8)}, p + 5
	case tag == tagInt32:
		return Entry{num: int64(int32(binary.LittleEndian.Uint32(v[p+1:])))}, p + 6
	case tag == tagInt64:
		return Entry{num: int64(binary.LittleEndian.Uint64(v[p+1:]))}, p + 10
	}
	prefix, length := v.longString(p)
	end := p + Pos(prefix+length)
	return Entry{str: v[p+Pos(prefix) : end : end]}, end + Pos(backlenSize(prefix+length))
}

// longString decodes the start of a string too long for a one-byte tag.
func (v View) longString(p Pos) (prefix, length int) {
	switch tag := v[p]; {
	case tag < tagStr32:
		return 2, int(binary.BigEndian.Uint16(v[p:]) & maxStr12)
	case tag == tagStr32:
		return 5, int(binary.LittleEndian.Uint32(v[p+1:]))
	default:
		panic("listpack: no entry starts at this position")
	}
}

// After returns the offset just past the entry at p. Every walk waits on this
// step, so the commonest case is kept small enough to inline.
func (v View) After(p Pos) Pos {
	if n := v[p] - tagStr6; n <= maxStr6 {
		return p + Pos(n) + 2
	}
	return v.afterOther(p)
}

func (v View) afterOther(p Pos) Pos {
	if size := fixedSize(v[p]); size != 0 {
		return p + size
	}
	prefix, length := v.longString(p)
	return p + Pos(prefix+length+backlenSize(prefix+length))
}

// fixedSize returns the size of an entry whose tag alone tells it: an integer
// or a short string. It returns 0 for any other tag.
func fixedSize(tag byte) Pos {
	switch {
	case tag < tagStr6:
		return 2
	case tag < tagInt13:
		return Pos(tag) - (tagStr6 - 2)
	case tag < tagStr12:
		return 3
	case tag-tagInt16 <= tagInt32-tagInt16:
		return Pos(tag) - (tagInt16 - 4)
	case tag == tagInt64:
		return 10
	}
	return 0
}

// before returns the position of the entry that ends just before p.
func (v View) before(p Pos) Pos {
	body, shift := 0, 0
	for p--; v[p] >= 0x80; p-- {
		body |= int(v[p]&0x7f) << (shift & 63)
		shift += 7
	}
	return p - Pos(body|int(v[p])<<(shift&63))
}

// storedCount returns the count field, which may be unknownCount.
func (v View) storedCount() int { return int(binary.LittleEndian.Uint16(v[countOffset:])) }

// countAfter returns what the count field says once delta entries are added.
func (v View) countAfter(delta int) int {
	if delta >= 0 {
		return v.storedCount() + delta // an unknown count stays so
	}
	return v.Len() + delta
}

// Frame makes a listpack of block, which holds count encoded entries between
// room for the header and room for the end byte. It serves owners that manage
// their own memory.
func Frame(block []byte, count int) View {
	v := View(block)
	v.putHeader(count)
	v[len(v)-1] = tagEnd
	return v
}

// putHeader makes v's header describe all of v, holding count entries.
func (v View) putHeader(count int) {
	binary.LittleEndian.PutUint32(v, uint32(len(v)))
	binary.LittleEndian.PutUint16(v[countOffset:], uint16(min(count, unknownCount)))
}
