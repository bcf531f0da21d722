package hll

import (
	"encoding/binary"

	"goredis/internal/simd"
)

// Finding a register in a sparse sketch means adding up the lengths of the runs
// before it. Done an opcode at a time, that is a branch the processor cannot
// predict for each of up to 3,000 bytes, and nearly all the cost of PFADD.
//
// So the walk treats eight bytes as lanes of one word and adds up their runs
// without a branch. The catch is an XZERO's second byte, which can look like any
// opcode. Of two neighbours that both look like an XZERO, the second is the
// first one's tail. Three in a row would need two XZEROs side by side, which no
// sketch gets by adding; there the walk goes on an opcode at a time. A vector
// kernel does the same 32 bytes at a step, and leaves words the rest.

// A cursor is the byte offset of an opcode, and the first register of its run.
type cursor struct{ at, first int }

// seek returns the opcode whose run holds register, or a Run of Size 0 if there
// is none. It begins at c and moves c to the opcode before the one it found, or
// to the first opcode if there is none before.
func (s Sketch) seek(c *cursor, register int) (cursor, Run) {
	found := *c
	leap := func(size, length, lastSize int) {
		if size > 0 {
			found = cursor{found.at + size, found.first + length}
			*c = cursor{found.at - lastSize, found.first - s.runAt(found.at-lastSize).Length}
		}
	}
	leap(skipVectors(simd.Best(), s[found.at:], register-found.first))
	leap(skipWords(s[found.at:], register-found.first))
	for found.at < len(s) {
		run := s.runAt(found.at)
		if run.Size == 0 {
			break
		}
		if register >= found.first+run.Length {
			*c, found = found, cursor{found.at + int(run.Size), found.first + run.Length}
			continue
		}
		if found == *c && found.at > HeaderSize { // the opcode before lies behind the starting point
			*c = cursor{at: HeaderSize}
			return s.seek(c, register)
		}
		return found, run
	}
	return found, Run{}
}

// skipWords passes the opcodes of whole words while their runs total at most
// limit registers. It returns their size, that total, and the last one's size.
func skipWords(ops []byte, limit int) (size, total, lastSize int) {
	const (
		lanes     = 0x0101010101010101 // the lowest bit of each byte
		wideLanes = 0x0001000100010001
	)
	var carry, tails uint64 // carry is 1 if the next word begins with a tail
	for ; size+9 <= len(ops); size += 8 {
		bytes := (*[9]byte)(ops[size:])
		word, following := binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[1:])
		high := word >> 7 & lanes
		lookalikes := word >> 6 & lanes &^ high &^ carry
		if lookalikes&(lookalikes<<8)&(lookalikes<<16) != 0 {
			break
		}
		xzeros := lookalikes &^ (lookalikes << 8)
		wordTails := xzeros<<8 | carry
		opcodes := lanes &^ wordTails
		vals := opcodes & high
		zeros := opcodes &^ vals &^ xzeros

		// Each opcode stores its length less one. Only an XZERO has a high byte.
		lowBytes := word&(zeros*63|vals*3) | following&(xzeros*255)
		pairs := lowBytes&(wideLanes*255) + lowBytes>>8&(wideLanes*255)
		length := pairs*wideLanes>>48 + opcodes*lanes>>56 + (word&(xzeros*63))*lanes>>56<<8
		if total+int(length) > limit {
			break
		}
		total += int(length)
		carry, tails = xzeros>>56, wordTails
	}
	return size + int(carry), total, 1 + int(carry|tails>>56)
}
