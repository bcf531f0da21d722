package listpack

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"goredis/internal/number"
)

const (
	crlf = '\r' | '\n'<<8
	// chunk is how much of a short string one move copies.
	chunk = 16
	// shortBulkRoom holds the longest short string, rounded up to whole chunks,
	// with its framing.
	shortBulkRoom = len("$63\r\n") + maxStr6 + 1 + len("\r\n")
)

// AppendBulk appends the entry to dst as a RESP bulk string.
func (e Entry) AppendBulk(dst []byte) []byte {
	if e.IsInt() && uint64(e.num) < 1e16 && cap(dst)-len(dst) >= shortBulkRoom {
		return dst[:len(dst)+putIntBulk((*[shortBulkRoom]byte)(dst[len(dst):cap(dst)]), uint64(e.num))]
	}
	var scratch [MaxIntText]byte
	text := e.Bytes(&scratch)
	dst = append(strconv.AppendInt(append(dst, '$'), int64(len(text)), 10), '\r', '\n')
	return append(append(dst, text...), '\r', '\n')
}

// putShortHeader writes the start of a bulk string of up to 63 bytes.
func putShortHeader(out *[shortBulkRoom]byte, n int) (size int) {
	if n < 10 {
		binary.LittleEndian.PutUint32(out[:], '$'|uint32('0'+n)<<8|crlf<<16)
		return len("$9\r\n")
	}
	tens := n * 26 >> 8 // n / 10, for n below 69
	binary.LittleEndian.PutUint64(out[:], '$'|uint64('0'+tens)<<8|uint64('0'+n-10*tens)<<16|crlf<<24)
	return len("$10\r\n")
}

// putIntBulk writes a number of up to 16 digits as a bulk string, a word at a time.
func putIntBulk(out *[shortBulkRoom]byte, n uint64) (size int) {
	lead, rest := n, 0
	if n >= 1e8 {
		lead, rest = n/1e8, 8
	}
	digits := number.EightDigits(lead)
	unused := bits.TrailingZeros64(digits|1<<56) / 8
	size = putShortHeader(out, 8-unused+rest)
	binary.LittleEndian.PutUint64(out[size:], (digits|number.ZeroDigits)>>(8*unused))
	if size += 8 - unused; rest != 0 {
		binary.LittleEndian.PutUint64(out[size:], number.EightDigits(n-lead*1e8)|number.ZeroDigits)
		size += rest
	}
	binary.LittleEndian.PutUint16(out[size:], crlf)
	return size + len("\r\n")
}

// BulkSize estimates the room that appending count entries as bulk strings takes.
func (v View) BulkSize(count int) int {
	const framing = 8
	return count*(2*len(v)/max(v.storedCount(), 1)+framing) + shortBulkRoom
}

// AppendBulks appends count entries to dst as RESP bulk strings, starting at p
// and stepping over skip entries after each. That many must exist.
//
// A short string costs no call: its framing is one store, and its bytes move
// in fixed chunks that may overshoot into space the next store overwrites.
func (v View) AppendBulks(dst []byte, p Pos, count, skip int) []byte {
	for count > 0 {
		if skip == 0 && v[p]-tagStr6 <= maxStr6 {
			if dst, p, count = v.appendShortRun(dst, p, count); count == 0 {
				break
			}
		}
		e, next := v.Read(p)
		dst, p = e.AppendBulk(dst), next
		if count--; skip != 0 {
			p, _ = v.advance(p, skip)
		}
	}
	return dst
}

// appendShortRun serves entries for as long as they are short strings, dst has
// room, and whole chunks can be read. It calls nothing, so that its state
// stays in registers.
func (v View) appendShortRun(dst []byte, p Pos, count int) (_ []byte, next Pos, left int) {
	buf, used := dst[:cap(dst)], len(dst)
	for ; count > 0 && len(buf)-used >= shortBulkRoom; count-- {
		n := int(v[p] - tagStr6)
		if n > maxStr6 || int(p)+n+chunk >= len(v) {
			break
		}
		out := (*[shortBulkRoom]byte)(buf[used:])
		at := putShortHeader(out, n)
		*(*[chunk]byte)(out[at:]) = [chunk]byte(v[p+1 : p+1+chunk])
		for i := chunk; i < n; i += chunk {
			*(*[chunk]byte)(out[at+i:]) = [chunk]byte(v[int(p)+1+i:])
		}
		binary.LittleEndian.PutUint16(out[at+n:], crlf)
		used += at + n + len("\r\n")
		p += Pos(n) + 2
	}
	return buf[:used], p, count
}

// AppendBulksBackward is [View.AppendBulks] walking towards the first entry.
func (v View) AppendBulksBackward(dst []byte, p Pos, count, skip int) []byte {
	for ; count > 0; count-- {
		dst = v.AppendBulks(dst, p, 1, 0)
		for i := 0; i <= skip && p > HeaderSize; i++ {
			p = v.before(p)
		}
	}
	return dst
}
