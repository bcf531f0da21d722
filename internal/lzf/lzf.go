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
	"math"
	"math/bits"
	"slices"
)

const (
	maxLiterals = 32
	maxDistance = 1 << 13
	longCopy    = 7 // the length field's value that announces a further length byte
	maxCopy     = 2 + longCopy + 255
	tableBits   = 12

	// Most items are a short run of literals and then a copy, and are handled as a pair.
	shortRun = 16
	maxPair  = 1 + shortRun + 3
	slack    = shortRun + maxLiterals // what writing a pair may touch

	// MaxExpansion bounds how many bytes one compressed byte can stand for.
	MaxExpansion = maxCopy / 3
)

// ErrCorrupt reports a block that is malformed or not of the stated size.
var ErrCorrupt = errors.New("invalid LZF data")

// A Compressor holds the match table, so that compressing allocates nothing.
// The zero value is ready to use.
type Compressor struct {
	// seen maps a hash of four bytes to those bytes, above the position where
	// they last occurred. One subtraction then tells whether they match and how
	// far back. Positions go on from one string to the next, with a gap too wide
	// for a copy, as clearing the table costs more than compressing a short string.
	seen  [1 << tableBits]uint64
	start uint64 // the position of the string's first byte
}

// Append appends the compressed form of src to dst. If that would take more
// than limit bytes, or src has 2 GiB or more, it appends nothing and reports false.
func (c *Compressor) Append(dst, src []byte, limit int) ([]byte, bool) {
	if len(src) > math.MaxInt32 {
		return dst, false
	}
	if c.start+maxDistance+uint64(len(src)) >= math.MaxUint32 {
		*c = Compressor{}
	}
	c.start += maxDistance + 1
	// There is room for nothing but literals, and for moving them in whole runs.
	room := len(src) + len(src)/maxLiterals + 2*maxLiterals
	grown := slices.Grow(dst, room)
	out := grown[len(dst) : len(dst)+room]
	written, pending := c.compress(out, src)
	c.start += uint64(len(src))
	rest := src[pending:]
	if written+len(rest)+(len(rest)+maxLiterals-1)/maxLiterals > limit {
		return grown, false
	}
	return grown[:len(dst)+written+putLiterals(out[written:], rest)], true
}

// compress writes all of src but the literals at its end, which start at pending.
func (c *Compressor) compress(out, src []byte) (written, pending int) {
	out, src = slices.Clip(out), slices.Clip(src) // which spares the checks of capacity
	for {
		var distance int
		i := pending
		for {
			if i+4 > len(src) {
				return written, pending
			}
			word := binary.LittleEndian.Uint32(src[i : i+4])
			slot, entry := &c.seen[word*2654435761>>(32-tableBits)], uint64(word)<<32+c.start+uint64(i)
			back := entry - *slot
			if *slot = entry; back <= maxDistance {
				distance = int(back)
				break
			}
			// Stride further the longer nothing matches, so that data which
			// is already compressed costs little.
			if i++; i-pending > maxLiterals {
				i += (i - pending) >> 5
			}
		}
		if run := i - pending; run < shortRun && i+4+shortRun <= len(src) {
			ahead, behind := (*[shortRun]byte)(src[i+4:i+4+shortRun]), (*[shortRun]byte)(src[i+4-distance:i+4-distance+shortRun])
			length := 4 + equalBytes(ahead[:], behind[:])
			if length == 4+8 {
				length += equalBytes(ahead[8:], behind[8:])
			}
			if length < 4+shortRun {
				pair := (*[2 * shortRun]byte)(out[written : written+2*shortRun])
				pair[0] = byte(run - 1)
				*(*[shortRun]byte)(pair[1:]) = [shortRun]byte(src[pending : pending+shortRun])
				run = run + min(run, 1) // no literals need no control byte
				written += run + putCopy(pair[run:], distance, length)
				pending = i + length
				continue
			}
		}
		written += putLiterals(out[written:], src[pending:i])
		length := 4 + commonPrefix(src[i+4:min(i+maxCopy, len(src))], src[i+4-distance:])
		written += putCopy(out[written:], distance, length)
		pending = i + length
	}
}

// commonPrefix counts the leading bytes of a that b, which is no shorter, shares.
func commonPrefix(a, b []byte) int {
	n := 0
	for ; n+8 <= len(a); n += 8 {
		if equal := equalBytes(a[n:], b[n:]); equal < 8 {
			return n + equal
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}

// equalBytes is commonPrefix for the first eight bytes.
func equalBytes(a, b []byte) int {
	return bits.TrailingZeros64(binary.LittleEndian.Uint64(a)^binary.LittleEndian.Uint64(b)) >> 3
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
	dst = slices.Grow(dst, size+slack)
	out := dst[len(dst) : len(dst)+size+slack]
	written := 0
	for i := 0; i < len(src); {
		if i, written = expandShortPairs(out, src, i, written); written > size {
			return dst, ErrCorrupt
		}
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

// expandShortPairs goes on from src[i] and out[written] for as long as a few
// literals, or none, are followed by a short copy of earlier bytes. It returns
// the new positions, and leaves at least a byte of src.
func expandShortPairs(out, src []byte, i, written int) (int, int) {
	out, src = slices.Clip(out), slices.Clip(src)
	for i+maxPair < len(src) && written+slack <= len(out) {
		in := (*[maxPair]byte)(src[i : i+maxPair])
		run, at := int(in[0])+1, int(in[0])+2
		if run > maxLiterals {
			run, at = 0, 0
		}
		if run > shortRun || at > shortRun+1 {
			break
		}
		control, low := int(in[at]), int(in[at+1])
		length, next := control>>5+2, i+at+2
		if control>>5 == longCopy {
			length, low, next = length+low, int(in[at+2]), next+1
		}
		from := written + run - (control&0x1f<<8 | low) - 1
		if control < maxLiterals || length > maxLiterals || from < 0 || from+length > written {
			break
		}
		// The copy is read before the literals are written. In an array of like records
		// it then reads just what the last copy wrote, which the processor has at hand.
		back, to := (*[maxLiterals]byte)(out[from:from+maxLiterals]), (*[slack]byte)(out[written:written+slack])
		le := binary.LittleEndian
		first, second := le.Uint64(back[:]), le.Uint64(back[8:])
		le.PutUint64(to[:], le.Uint64(in[1:]))
		le.PutUint64(to[8:], le.Uint64(in[9:]))
		copied := (*[maxLiterals]byte)(to[run : run+maxLiterals])
		le.PutUint64(copied[:], first)
		le.PutUint64(copied[8:], second)
		if length > shortRun {
			le.PutUint64(copied[16:], le.Uint64(back[16:]))
			le.PutUint64(copied[24:], le.Uint64(back[24:]))
		}
		i, written = next, written+run+length
	}
	return i, written
}
