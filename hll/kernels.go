package hll

import "encoding/binary"

// The portable kernels take eight registers at a time: six bytes packed, one
// word loose. The vector kernels take the first registers and leave these the
// rest, from register start on.

// mergePortable lifts each of dst's registers to at least src's.
func mergePortable(dst *looseRanks, src *packedRanks, start int) {
	const highBits = 0x8080808080808080
	for register := start; register < RegisterCount; register += 8 {
		in, out := (*[6]byte)(src[register/8*6:]), dst[register:register+8]
		theirs := uint64(binary.LittleEndian.Uint32(in[:])) | uint64(binary.LittleEndian.Uint16(in[4:]))<<32
		theirs = theirs&0xffffff | theirs>>24<<32
		theirs = theirs&0x00000fff00000fff | theirs<<4&0x0fff00000fff0000
		theirs = theirs&0x003f003f003f003f | theirs<<2&0x3f003f003f003f00
		ours := binary.LittleEndian.Uint64(out)
		// A lane keeps its borrowed high bit where ours is no lower.
		keep := ((ours | highBits) - theirs) & highBits >> 7 * 0xff
		binary.LittleEndian.PutUint64(out, ours&keep|theirs&^keep)
	}
}

// packPortable replaces dst's registers with src's.
func packPortable(dst *packedRanks, src *looseRanks, start int) {
	for register := start; register < RegisterCount; register += 8 {
		word, out := binary.LittleEndian.Uint64(src[register:]), (*[6]byte)(dst[register/8*6:])
		word = word&0x003f003f003f003f | word&0x3f003f003f003f00>>2
		word = word&0x00000fff00000fff | word&0x0fff00000fff0000>>4
		word = word&0xffffff | word>>32<<24
		binary.LittleEndian.PutUint32(out[:], uint32(word))
		binary.LittleEndian.PutUint16(out[4:], uint16(word>>32))
	}
}

// tallyPortable counts the registers of each rank. Neighbours often hold the
// same rank, so they go to separate tables and do not wait on one counter.
func tallyPortable(ranks *looseRanks) (h histogram) {
	var tables [4]histogram
	for register := 0; register < RegisterCount; register += 4 {
		four := (*[4]uint8)(ranks[register:])
		tables[0][four[0]&rankMask]++
		tables[1][four[1]&rankMask]++
		tables[2][four[2]&rankMask]++
		tables[3][four[3]&rankMask]++
	}
	for rank := range h {
		h[rank] = tables[0][rank] + tables[1][rank] + tables[2][rank] + tables[3][rank]
	}
	return h
}
