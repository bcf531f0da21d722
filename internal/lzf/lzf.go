// Package lzf reads and writes LZF, the compression of strings in RDB files.
//
// A compressed block is a run of items, each told apart by its top three bits:
//
//	000LLLLL bytes...             L+1 literal bytes
//	LLLDDDDD DDDDDDDD             copy L+2 bytes from D+1 bytes back (L is 1 to 6)
//	111DDDDD LLLLLLLL DDDDDDDD    copy L+9 bytes from D+1 bytes back
//
// A copy may overlap the bytes it produces, which is how a run is written.
// The block does not record its uncompressed size; the container does.
package lzf

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

const (
	maxLiterals = 32
	maxDistance = 1 << 13
	longCopy    = 7 // the length field's value that announces a further length byte
	maxCopy     = 2 + longCopy + 255
	tableBits   = 12

	// MaxExpansion bounds how many bytes one compressed byte can stand for.
	MaxExpansion = maxCopy / 3
)

// ErrCorrupt reports a block that is malformed or not of the stated size.
var ErrCorrupt = errors.New("invalid LZF data")

// A Compressor holds the match table, so that compressing allocates nothing.
// The zero value is ready to use.
type Compressor struct {
	// seen maps a hash of four bytes to the low 16 bits of the position where
	// they last occurred. It is never cleared, which would cost more than
	// compressing a short string: a stale slot fails the comparison of bytes.
	seen [1 << tableBits]uint16
}

// Append appends the compressed form of src to dst. If that would take more
// than limit bytes, it appends nothing and reports false.
func (c *Compressor) Append(dst, src []byte, limit int) ([]byte, bool) {
	// There is room for nothing but literals, and for moving them in whole runs.
	room := len(src) + len(src)/maxLiterals + 2*maxLiterals
	grown := slices.Grow(dst, room)
	out := grown[len(dst) : len(dst)+room]
	written, pending := 0, 0 // pending is the start of the literals not yet written
	for i := 0; i+4 <= len(src); {
		word := binary.LittleEndian.Uint32(src[i:])
		slot := &c.seen[word*2654435761>>(32-tableBits)]
		distance := int(uint16(i) - *slot)
		*slot = uint16(i)
		if uint(distance-1) >= uint(min(i, maxDistance)) || binary.LittleEndian.Uint32(src[i-distance:]) != word {
			// Stride further the longer nothing matches, so that data which
			// is already compressed costs little.
			i += 1 + (i-pending)>>5
			continue
		}
		if run := i - pending; run > maxLiterals || pending+maxLiterals > len(src) {
			written += putLiterals(out[written:], src[pending:i])
		} else if run > 0 {
			out[written] = byte(run - 1)
			literals := [maxLiterals]byte(src[pending:])
			*(*[maxLiterals]byte)(out[written+1:]) = literals
			written += 1 + run
		}
		length := 4 + commonPrefix(src[i+4:min(i+maxCopy, len(src))], src[i+4-distance:])
		written += putCopy(out[written:], distance, length)
		i += length
		pending = i
	}
	rest := src[pending:]
	if written+len(rest)+(len(rest)+maxLiterals-1)/maxLiterals > limit {
		return grown, false
	}
	return grown[:len(dst)+written+putLiterals(out[written:], rest)], true
}

// commonPrefix counts the leading bytes of a that b, which is no shorter, shares.
func commonPrefix(a, b []byte) int {
	n := 0
	for ; n+8 <= len(a); n += 8 {
		if diff := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}

func putLiterals(dst, literals []byte) (size int) {
	for len(literals) > 0 {
		run := min(len(literals), maxLiterals)
		dst[size] = byte(run - 1)
		size += 1 + copy(dst[size+1:], literals[:run])
		literals = literals[run:]
	}
	return size
}

func putCopy(dst []byte, distance, length int) (size int) {
	distance, length = distance-1, length-2
	if length < longCopy {
		binary.BigEndian.PutUint16(dst, uint16(length<<13|distance))
		return 2
	}
	dst[2], dst[1], dst[0] = byte(distance), byte(length-longCopy), byte(longCopy<<5|distance>>8)
	return 3
}

// AppendDecompressed appends the size bytes that src stands for to dst.
// It allocates no more than src could expand to.
func AppendDecompressed(dst, src []byte, size int) ([]byte, error) {
	if size < 0 || size > len(src)*MaxExpansion {
		return dst, ErrCorrupt
	}
	// The slack lets short items move a fixed number of bytes, without a call.
	dst = slices.Grow(dst, size+maxLiterals)
	out := dst[len(dst) : len(dst)+size+maxLiterals]
	written := 0
	for i := 0; i < len(src); {
		control := int(src[i])
		i++
		if control < maxLiterals {
			length := control + 1
			switch {
			case i+length > len(src) || written+length > size:
				return dst, ErrCorrupt
			case i+maxLiterals <= len(src):
				literals := [maxLiterals]byte(src[i:])
				*(*[maxLiterals]byte)(out[written:]) = literals
			default:
				copy(out[written:], src[i:i+length])
			}
			i += length
			written += length
			continue
		}
		length := control>>5 + 2
		if control>>5 == longCopy && i < len(src) {
			length += int(src[i])
			i++
		}
		if i == len(src) {
			return dst, ErrCorrupt
		}
		from := written - (control&0x1f<<8 | int(src[i])) - 1
		i++
		end := written + length
		switch {
		case from < 0 || end > size:
			return dst, ErrCorrupt
		case length <= maxLiterals && from+8 <= written:
			// Words, in order, as a later one may read what an earlier one wrote.
			to, back := (*[maxLiterals]byte)(out[written:]), (*[maxLiterals]byte)(out[from:])
			binary.LittleEndian.PutUint64(to[0:], binary.LittleEndian.Uint64(back[0:]))
			binary.LittleEndian.PutUint64(to[8:], binary.LittleEndian.Uint64(back[8:]))
			if length > 16 {
				binary.LittleEndian.PutUint64(to[16:], binary.LittleEndian.Uint64(back[16:]))
				binary.LittleEndian.PutUint64(to[24:], binary.LittleEndian.Uint64(back[24:]))
			}
			written = end
		default:
			for written < end { // each pass doubles an overlapping source
				written += copy(out[written:end], out[from:written])
			}
		}
	}
	if written != size {
		return dst, ErrCorrupt
	}
	return dst[:len(dst)+size], nil
}
