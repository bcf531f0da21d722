package hll

import (
	"encoding/binary"
	"math/bits"

	"goredis/internal/simd"
)

// looseRanks is the registers at a byte each.
type looseRanks [RegisterCount]uint8

// Registers is the union of some sketches, unpacked for vector instructions.
// The zero value is the empty union.
type Registers struct {
	ranks    looseRanks
	anyDense bool

	// Portable turns the vector kernels off. The results are the same.
	Portable bool
}

func (r *Registers) level() simd.Level {
	if r.Portable {
		return simd.Portable
	}
	return simd.Best()
}

// Merge adds the elements of s to the union. After an error the union is of no use.
func (r *Registers) Merge(s Sketch) error {
	if s.IsDense() {
		r.anyDense = true
		merge(r.level(), &r.ranks, s.packed())
		return nil
	}
	return s.mergeSparse(&r.ranks)
}

// Count returns the estimated number of distinct elements in the union.
func (r *Registers) Count() uint64 {
	ranks := r.histogram()
	return ranks.estimate()
}

func (r *Registers) histogram() histogram { return tally(r.level(), &r.ranks) }

// Absorb makes the sketch the union of itself and r, and makes r the same. It
// stays sparse only if everything merged was, and it still fits sparseMax bytes.
// After an error the sketch is unchanged.
func (s *Sketch) Absorb(r *Registers, sparseMax int) error {
	if err := r.Merge(*s); err != nil {
		return err
	}
	s.Invalidate()
	if !r.anyDense {
		if err := s.absorbSparse(&r.ranks, sparseMax); err != nil || !s.IsDense() {
			return err
		}
	}
	s.storeDense(r)
	return nil
}

// absorbSparse raises one register after another, until the sketch turns dense.
// Encoding the union afresh would be simpler, but where the runs are cut depends
// on the order of the changes, and this order gives Redis's bytes.
func (s *Sketch) absorbSparse(ranks *looseRanks, sparseMax int) error {
	c := cursor{at: HeaderSize}
	for base := 0; base < RegisterCount; base += 8 {
		for word := binary.LittleEndian.Uint64(ranks[base:]); word != 0; {
			lane := bits.TrailingZeros64(word) / 8
			word &^= 0xff << (8 * lane)
			if _, err := s.raiseSparse(&c, base+lane, ranks[base+lane], sparseMax); err != nil || s.IsDense() {
				return err
			}
		}
	}
	return nil
}
