package listpack

import (
	"encoding/binary"
	"strconv"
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
	var scratch [MaxIntText]byte
	text := e.Bytes(&scratch)
	dst = append(dst, '$')
	if len(text) < 10 {
		dst = append(dst, '0'+byte(len(text)))
	} else {
		dst = strconv.AppendInt(dst, int64(len(text)), 10)
	}
	dst = append(dst, '\r', '\n')
	dst = append(dst, text...)
	return append(dst, '\r', '\n')
}

// AppendBulks appends count entries to dst as RESP bulk strings, starting at p
// and stepping over skip entries after each. That many must exist.
//
// A short string costs no call: its framing is one store, and its bytes move
// in fixed chunks that may overshoot into space the next store overwrites.
func (v View) AppendBulks(dst []byte, p Pos, count, skip int) []byte {
	for count > 0 {
		if skip == 0 {
			if dst, p, count = v.appendShortRun(dst, p, count); count == 0 {
				break
			}
		}
		e, next := v.Read(p)
		dst = e.AppendBulk(dst)
		p, _ = v.advance(next, skip)
		count--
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
		at := len("$9\r\n")
		if n < 10 {
			binary.LittleEndian.PutUint32(out[:], '$'|uint32('0'+n)<<8|crlf<<16)
		} else {
			tens := n * 26 >> 8 // n / 10, for n below 69
			binary.LittleEndian.PutUint64(out[:], '$'|uint64('0'+tens)<<8|uint64('0'+n-10*tens)<<16|crlf<<24)
			at++
		}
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
