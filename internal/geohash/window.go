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

// Next returns the least hash inside w that is not below hash, which must not
// be above w.Last. (This is Tropf and Herzog's BIGMIN.)
//
// The highest bit in which the corners differ cuts the window in two, with
// every hash of one half below every hash of the other. The answer is in the
// lower half unless hash is past that half's end.
func (w Window) Next(hash uint64) uint64 {
	for hash > w.First {
		cut := uint64(1) << (bits.Len64(w.First^w.Last) - 1)
		finer := (cut - 1) & rowBits // the lower bits of the coordinate being cut
		if cut&columnBits != 0 {
			finer = (cut - 1) & columnBits
		}
		if lowerLast := w.Last&^cut | finer; hash <= lowerLast {
			w.Last = lowerLast
		} else {
			w.First = w.First&^finer | cut
		}
	}
	return w.First
}
