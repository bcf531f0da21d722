package bitmap

import "goredis/internal/simd"

// An Op is an operator of BITOP. Each says when a bit of the result is set.
type Op uint8

// The operators. X is the first source.
const (
	And   Op = iota // in every source
	Or              // in any source
	Xor             // in an odd number of sources
	Not             // not in X, the only source
	Diff            // in X and in no other source
	Diff1           // in another source but not in X
	AndOr           // in X and in another source
	One             // in exactly one source
)

// chunkBytes keeps a chunk of the result in the first-level cache while every
// source is folded into it.
const chunkBytes = 4096

// Combine fills dst with the result of op over sources, each taken as padded
// with zeros to the length of dst. Dst must not overlap a source. Diff, Diff1
// and AndOr need at least two sources.
func Combine(op Op, dst []byte, sources [][]byte) {
	combine(simd.Best(), op, dst, sources)
}

func combine(level simd.Level, op Op, dst []byte, sources [][]byte) {
	for start := 0; start < len(dst); start += chunkBytes {
		c := chunk{level, dst[start:min(start+chunkBytes, len(dst))], start}
		x, others := c.of(sources[0]), sources[1:]
		switch op {
		case And:
			c.fold(and, x, others)
		case Or:
			c.fold(or, x, others)
		case Xor:
			c.fold(xor, x, others)
		case Not:
			c.store(not, x, x)
		case Diff:
			c.fold(andNot, x, others)
		case Diff1:
			c.store(andNot, c.union(others), x)
		case AndOr:
			c.store(and, c.union(others), x)
		case One:
			c.exactlyOne(x, others)
		}
	}
}

// A chunk is the part of the result that begins at byte start.
type chunk struct {
	level simd.Level
	dst   []byte
	start int
}

// of returns the part of source that lies over the chunk. It may be short.
func (c chunk) of(source []byte) []byte {
	return source[min(c.start, len(source)):min(c.start+len(c.dst), len(source))]
}

// store sets the chunk to gate(a, b), padding short operands with zeros.
func (c chunk) store(g gate, a, b []byte) {
	both := min(len(a), len(b))
	apply(c.level, g, c.dst[:both], a, b)
	rest := c.dst[both:]
	switch {
	case g == not:
		for i := range rest {
			rest[i] = 0xff
		}
	case g == and, g == andNot && len(a) == both:
		clear(rest)
	case len(a) > both:
		clear(rest[copy(rest, a[both:]):])
	default:
		clear(rest[copy(rest, b[both:]):])
	}
}

// fold sets the chunk to gate(gate(first, others[0]), others[1]) and so on.
func (c chunk) fold(g gate, first []byte, others [][]byte) {
	if len(others) == 0 {
		c.store(or, first, nil)
	}
	for _, source := range others {
		c.store(g, first, c.of(source))
		first = c.dst
	}
}

// union returns the chunk's part of the union of sources. It may use the chunk.
func (c chunk) union(sources [][]byte) []byte {
	if len(sources) == 1 {
		return c.of(sources[0])
	}
	c.fold(or, c.of(sources[0]), sources[1:])
	return c.dst
}

// exactlyOne takes the bits of odd parity and removes those ever seen twice.
// A bit's second sighting always finds its parity set.
func (c chunk) exactlyOne(first []byte, others [][]byte) {
	var twice, again [chunkBytes]byte
	c.store(or, first, nil)
	for _, source := range others {
		part := c.of(source)
		n := len(part)
		apply(c.level, and, again[:n], c.dst, part)
		apply(c.level, or, twice[:n], twice[:], again[:])
		apply(c.level, xor, c.dst[:n], c.dst, part)
	}
	apply(c.level, andNot, c.dst, c.dst, twice[:])
}
