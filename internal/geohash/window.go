package geohash

import "math/bits"

// Window is a rectangle of the grid, given by the hashes of its south-western
// and north-eastern squares. Every hash inside it lies between those two, but
// the curve that joins them leaves the rectangle and comes back many times.
type Window struct{ First, Last uint64 }

// Contains reports whether hash is inside w. Interleaving keeps the order of
// each coordinate, so masking the other one off is all the decoding it needs.
func (w Window) Contains(hash uint64) bool {
	column, row := hash&columnBits, hash&rowBits
	return column >= w.First&columnBits && column <= w.Last&columnBits &&
		row >= w.First&rowBits && row <= w.Last&rowBits
}

// Sparse reports whether a good part of the hashes from w.First to w.Last lie
// outside w. Such a window can be split.
func (w Window) Sparse() bool {
	columns := uint64(gather(w.Last>>1)-gather(w.First>>1)) + 1
	rows := uint64(gather(w.Last)-gather(w.First)) + 1
	return columns*rows < (w.Last-w.First+1)*2/3
}

// Split cuts w at the highest bit in which its corners differ. Every hash of
// the lower part is below every hash of the upper, and the gap between them is
// the curve's longest excursion. (Tropf and Herzog call its ends LITMAX and BIGMIN.)
func (w Window) Split() (lower, upper Window) {
	cut := uint64(1) << (bits.Len64(w.First^w.Last) - 1)
	finer := (cut - 1) & rowBits // the lower bits of the coordinate being cut
	if cut&columnBits != 0 {
		finer = (cut - 1) & columnBits
	}
	return Window{w.First, w.Last&^cut | finer}, Window{w.First&^finer | cut, w.Last}
}
