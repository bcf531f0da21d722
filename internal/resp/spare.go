package resp

import (
	"math/bits"
	"sync"
)

// Buffers for requests of up to 1<<maxSpareShift bytes are reused. A new one for each
// big request would cost more, in clearing and collecting, than reading into it does.
const maxSpareShift = 25

// spareBuffers are by the logarithm of their capacity.
var spareBuffers [maxSpareShift + 1]sync.Pool

// takeBuffer returns an empty buffer with room for size bytes.
func takeBuffer(size int) []byte {
	shift := bits.Len(uint(size - 1))
	if size <= maxKeptPending || shift > maxSpareShift {
		return make([]byte, 0, size)
	}
	if spare, ok := spareBuffers[shift].Get().(*[]byte); ok {
		return (*spare)[:0]
	}
	return make([]byte, 0, 1<<shift)
}

// giveBuffer takes back a buffer that nothing refers to.
func giveBuffer(b []byte) {
	if shift := bits.Len(uint(cap(b) - 1)); cap(b) > maxKeptPending && cap(b) == 1<<shift && shift <= maxSpareShift {
		spareBuffers[shift].Put(new(b))
	}
}
