package hll

import (
	"encoding/binary"
	"errors"
)

// The dimensions of a sketch.
const (
	// RegisterCount is the number of registers.
	RegisterCount = 1 << indexBits
	// HeaderSize is the number of bytes before the registers.
	HeaderSize = 16
	// DenseSize is the number of bytes in a dense sketch.
	DenseSize = HeaderSize + RegisterCount*registerBits/8
	// DefaultSparseMax is Redis's default for hll-sparse-max-bytes.
	DefaultSparseMax = 3000

	indexBits    = 14
	registerBits = 6
	maxRank      = 64 - indexBits + 1
)

// The header.
const (
	magic      = "HYLL"
	encodingAt = 4
	countAt    = 8
	staleBit   = 1 << 63

	encodingDense  = 0
	encodingSparse = 1
)

var (
	// ErrNotSketch means that a string lacks the header or the size of a sketch.
	ErrNotSketch = errors.New("hll: not a HyperLogLog")
	// ErrCorrupt means that the runs of a sparse sketch do not cover the registers.
	ErrCorrupt = errors.New("hll: corrupt sparse registers")
)

// A Sketch is a HyperLogLog in its stored form. Its methods change it in place,
// and lengthen it as append does. With a capacity of [DenseSize], and a limit
// on the sparse size no higher than that, it never moves.
type Sketch []byte

// New returns an empty sketch, built over buf, which may be nil.
func New(buf []byte) Sketch {
	var header [HeaderSize]byte
	copy(header[:], magic)
	header[encodingAt] = encodingSparse
	return Run{Length: RegisterCount}.appendTo(append(buf[:0], header[:]...))
}

// Open returns b as a sketch, without copying. It checks only the header and
// size; the other methods notice broken runs as they meet them.
func Open(b []byte) (Sketch, error) {
	if len(b) < HeaderSize || string(b[:len(magic)]) != magic {
		return nil, ErrNotSketch
	}
	if b[encodingAt] == encodingSparse || b[encodingAt] == encodingDense && len(b) == DenseSize {
		return b, nil
	}
	return nil, ErrNotSketch
}

// Validate checks that b is a whole and consistent sketch.
func Validate(b []byte) error {
	s, err := Open(b)
	if err != nil || s.IsDense() {
		return err
	}
	return s.mergeSparse(new(looseRanks))
}

// IsDense reports whether the sketch has the dense encoding.
func (s Sketch) IsDense() bool { return s[encodingAt] == encodingDense }

// Add observes element, and reports whether that raised a register. A sparse
// sketch that would outgrow sparseMax bytes turns dense.
func (s *Sketch) Add(element []byte, sparseMax int) (raised bool, err error) {
	register, rank := Locate(element)
	return s.Raise(register, rank, sparseMax)
}

// Raise is Add for an element that has been through [Locate].
func (s *Sketch) Raise(register int, rank uint8, sparseMax int) (raised bool, err error) {
	if s.IsDense() {
		raised = s.packed().raise(register, rank)
	} else {
		raised, err = s.raiseSparse(&cursor{at: HeaderSize}, register, rank, sparseMax)
	}
	if raised {
		s.Invalidate()
	}
	return raised, err
}

// Cached returns the count in the header, and whether it is still current.
func (s Sketch) Cached() (count uint64, current bool) {
	count = binary.LittleEndian.Uint64(s[countAt:])
	return count &^ staleBit, count&staleBit == 0
}

// Invalidate marks the cached count as stale.
func (s Sketch) Invalidate() { s[countAt+7] |= staleBit >> 56 }

// Count returns the estimated number of distinct elements, and caches it.
func (s Sketch) Count() (uint64, error) {
	count, current := s.Cached()
	if current {
		return count, nil
	}
	ranks, err := s.histogram()
	if err != nil {
		return 0, err
	}
	count = ranks.estimate()
	binary.LittleEndian.PutUint64(s[countAt:], count)
	return count, nil
}

func (s Sketch) histogram() (histogram, error) {
	var r Registers
	err := r.Merge(s)
	return r.histogram(), err
}

// Promote gives the sketch the dense encoding. The count stays as it is.
func (s *Sketch) Promote() error {
	if s.IsDense() {
		return nil
	}
	var r Registers
	if err := r.Merge(*s); err != nil {
		return err
	}
	s.storeDense(&r)
	return nil
}

// storeDense replaces the sketch's registers.
func (s *Sketch) storeDense(r *Registers) {
	if cap(*s) < DenseSize {
		*s = append(make(Sketch, 0, DenseSize), (*s)[:HeaderSize]...)
	}
	*s = (*s)[:DenseSize]
	(*s)[encodingAt] = encodingDense
	pack(r.level(), s.packed(), &r.ranks)
}
