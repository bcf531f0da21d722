package hll

import "encoding/binary"

// packedRanks is the registers of a dense sketch.
type packedRanks [DenseSize - HeaderSize]byte

const rankMask = 1<<registerBits - 1

func (s Sketch) packed() *packedRanks { return (*packedRanks)(s[HeaderSize:]) }

// pair returns two bytes that hold a register, and where in them it begins.
func (p *packedRanks) pair(register int) (bytes []byte, shift uint) {
	bit := uint(register) * registerBits
	at := min(bit/8, uint(len(p))-2) // the last register has no byte after it
	return p[at : at+2], bit - at*8
}

// raise lifts a register to rank, and reports whether it was lower.
func (p *packedRanks) raise(register int, rank uint8) bool {
	bytes, shift := p.pair(register)
	word := binary.LittleEndian.Uint16(bytes)
	if uint8(word>>shift)&rankMask >= rank {
		return false
	}
	binary.LittleEndian.PutUint16(bytes, word&^(rankMask<<shift)|uint16(rank)<<shift)
	return true
}

// DenseRank returns the rank in one register of a dense sketch.
func (s Sketch) DenseRank(register int) uint8 {
	bytes, shift := s.packed().pair(register)
	return uint8(binary.LittleEndian.Uint16(bytes)>>shift) & rankMask
}
