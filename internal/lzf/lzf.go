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
// than limit bytes, it returns dst unchanged and false.
func (c *Compressor) Append(dst, src []byte, limit int) ([]byte, bool) {
	out := dst
	pending := 0 // start of the literals not yet written
	misses := 0
	for i := 0; i+4 <= len(src); {
		word := binary.LittleEndian.Uint32(src[i:])
		slot := &c.seen[word*2654435761>>(32-tableBits)]
		distance := int(uint16(i) - *slot)
		*slot = uint16(i)
		if uint(distance-1) >= uint(min(i, maxDistance)) || binary.LittleEndian.Uint32(src[i-distance:]) != word {
			// Stride further the longer nothing matches, so that data which
			// is already compressed costs little.
			misses++
			i += 1 + misses>>4
			continue
		}
		length := 4 + commonPrefix(src[i+4:min(i+maxCopy, len(src))], src[i+4-distance:])
		out = appendCopy(appendLiterals(out, src[pending:i]), distance, length)
		i += length
		pending, misses = i, 0
	}
	rest := src[pending:]
	if len(out)-len(dst)+len(rest)+(len(rest)+maxLiterals-1)/maxLiterals > limit {
		return dst, false
	}
	return appendLiterals(out, rest), true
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

func appendLiterals(dst, literals []byte) []byte {
	for len(literals) > 0 {
		n := min(len(literals), maxLiterals)
		dst = append(append(dst, byte(n-1)), literals[:n]...)
		literals = literals[n:]
	}
	return dst
}

func appendCopy(dst []byte, distance, length int) []byte {
	distance, length = distance-1, length-2
	if length < longCopy {
		return append(dst, byte(length<<5|distance>>8), byte(distance))
	}
	return append(dst, byte(longCopy<<5|distance>>8), byte(length-longCopy), byte(distance))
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
		case length <= 16 && from+length <= written:
			*(*[16]byte)(out[written:]) = [16]byte(out[from:])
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
