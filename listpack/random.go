package listpack

import "math/rand/v2"

// Random returns the position of a random group of width entries. The
// listpack must not be empty.
func (v View) Random(rng *rand.Rand, width int) Pos {
	return v.Seek(rng.IntN(v.Len()/width) * width)
}

// AppendPositions appends the position of every group of width entries to dst.
// Indexing the result gives any number of random picks for one walk.
func (v View) AppendPositions(dst []Pos, width int) []Pos {
	for p := Pos(HeaderSize); p < v.End(); p, _ = v.advance(p, width) {
		dst = append(dst, p)
	}
	return dst
}

// AppendSample appends the positions of count distinct random groups of width
// entries, or of all groups if there are no more, in the listpack's order.
// Taking each group with probability wanted/left makes every subset equally
// likely.
func (v View) AppendSample(dst []Pos, rng *rand.Rand, width, count int) []Pos {
	p := Pos(HeaderSize)
	for left := v.Len() / width; left > 0 && count > 0; left-- {
		if rng.IntN(left) < count {
			dst = append(dst, p)
			count--
		}
		p, _ = v.advance(p, width)
	}
	return dst
}
