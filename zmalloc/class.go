package zmalloc

import "math/bits"

const (
	minBlockSize     = 8 // room for the free list's link
	fineStep         = 4
	maxFineSize      = 256
	stepsPerDoubling = 16
	maxSlabBlockSize = 512 << 10

	fineClasses = maxFineSize / fineStep
	classCount  = fineClasses + 11*stepsPerDoubling // 11 doublings lead to maxSlabBlockSize
)

// UsableSize returns the size of the block that serves a request for n bytes.
// The owner may use all of it, provided that it then frees it under that size.
func UsableSize(n int) int {
	if n <= maxFineSize {
		return (max(n, minBlockSize) + fineStep - 1) &^ (fineStep - 1)
	}
	step := 1 << stepShift(n)
	return (n + step - 1) &^ (step - 1)
}

func stepShift(n int) uint { return uint(bits.Len(uint(n-1))-5) & 63 }

func classOf(n int) int {
	if n <= maxFineSize {
		return (max(n, minBlockSize) - 1) / fineStep
	}
	shift := stepShift(n)
	return fineClasses + (int(shift)-5)*stepsPerDoubling + (n-1)>>shift
}
