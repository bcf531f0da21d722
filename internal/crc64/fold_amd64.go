package crc64

import "golang.org/x/sys/cpu"

const blockSize = 64

// multipliers move the two halves of a 16-byte lane one block further along
// the message. Each exponent is one short because a carry-less product of
// reflected operands comes out shifted by a bit.
var multipliers = [2]uint64{powerOfX(8*blockSize + 63), powerOfX(8*blockSize - 1)}

func update(crc uint64, data []byte) uint64 {
	if whole := len(data) &^ (blockSize - 1); whole > blockSize && cpu.X86.HasPCLMULQDQ {
		var folded [blockSize]byte
		fold(&folded, crc, data[:whole], &multipliers)
		crc, data = updatePortable(0, folded[:]), data[whole:]
	}
	return updatePortable(crc, data)
}

// fold reduces two or more whole blocks to one that has the same checksum.
//
//go:noescape
func fold(folded *[blockSize]byte, crc uint64, data []byte, multipliers *[2]uint64)
