package quicklist

// Fill is the bound on a node, as list-max-listpack-size gives it. A positive
// Fill is a number of elements, and -1 to -5 stand for 4, 8, 16, 32 and 64 KB.
type Fill int32

// DefaultFill is Redis's default: 8 KB a node.
const DefaultFill Fill = -2

const (
	// safeBytes also bounds a node when Fill counts elements.
	safeBytes = 8192
	// entryOverhead is what a push assumes that a listpack adds to an element.
	entryOverhead = 8
)

// MaxBytes returns the most bytes that a node's listpack may have.
func (f Fill) MaxBytes() int {
	if f >= 0 {
		return safeBytes
	}
	return 2048 << uint(-max(f, -5))
}

// Allows reports whether a listpack of this many bytes and elements is within the bound.
func (f Fill) Allows(size, count int) bool {
	return size <= f.MaxBytes() && (f < 0 || count <= max(int(f), 1))
}

// AllowsHalf reports whether it is within half the bound. Only the measure that
// f names is looked at.
func (f Fill) AllowsHalf(size, count int) bool {
	if f < 0 {
		return size <= f.MaxBytes()/2
	}
	return count <= int(f)/2
}

// Options are fixed when a quicklist is made.
type Options struct {
	Fill Fill
	// CompressDepth is how many nodes at each end stay uncompressed.
	// Zero turns compression off.
	CompressDepth int32
	// PlainFrom is the length from which an element gets a plain node.
	// Zero means any element that is longer than a whole node may be.
	PlainFrom uint32
}

func (o *Options) isLarge(text []byte) bool {
	if o.PlainFrom != 0 {
		return len(text) >= int(o.PlainFrom)
	}
	return len(text) > o.Fill.MaxBytes()
}
