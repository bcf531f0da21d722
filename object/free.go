package object

import "math"

// freeAtOnce is how many elements are freed on the spot. The rest of a bigger
// value is left to [Env.Reclaim].
const freeAtOnce = 128

// Free releases a detached object, however long that takes.
func (o Object) Free() {
	if o.tag() >= tagSDS && !o.bequeath() {
		for !o.kind().freeSome(o, math.MaxInt32) {
		}
	}
	o.FreeCell()
}

// Discard releases a detached object, leaving most of a big one to [Env.Reclaim].
func (o Object) Discard() {
	o.DiscardBody()
	o.FreeCell()
}

// DiscardBody releases what the cell links to, leaving most of a big value to
// [Env.Reclaim]. The cell keeps its size.
func (o Object) DiscardBody() {
	if o.tag() >= tagSDS && !o.bequeath() && !o.kind().freeSome(o, freeAtOnce) {
		o.env.doomed = append(o.env.doomed, newObject(o.env, o.tag(), o.body()))
	}
}

// FreeCell releases the cell of a detached object whose body has gone elsewhere.
func (o Object) FreeCell() { o.env.Heap.Free(o.cell, o.CellSize()) }

// Doomed returns the number of discarded values that are not yet wholly freed.
func (e *Env) Doomed() int { return len(e.doomed) }

// Reclaim frees about budget elements of discarded values, and reports whether any remain.
func (e *Env) Reclaim(budget int) bool {
	if last := len(e.doomed) - 1; last >= 0 {
		if o := e.doomed[last]; o.kind().freeSome(o, budget) {
			o.FreeCell()
			e.doomed = e.doomed[:last]
		}
	}
	return len(e.doomed) > 0
}
