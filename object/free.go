package object

import (
	"math"

	"goredis/zmalloc"
)

// freeAtOnce is how many elements are freed on the spot. The rest of a bigger
// value is left to [Env.Reclaim].
const freeAtOnce = 128

// A Pace keeps what waits to be freed from piling up. A command that builds a big
// value and drops another takes far longer than the slice of freeing that follows
// it, and inside a script or a replay no slice follows at all.
type Pace struct{ used int }

// MayDefer reports whether some freeing may be put off. If earlier freeing is still
// waiting, it may not while the heap is bigger than it was then. So the work done on
// the spot is at most that of the value dropped, and at most what the heap has gained.
func (p *Pace) MayDefer(heap *zmalloc.Heap, waiting int) bool {
	if waiting > 0 && heap.Used() > p.used {
		return false
	}
	p.used = heap.Used()
	return true
}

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
	if o.tag() < tagSDS || o.bequeath() {
		return
	}
	for e := o.env; !o.kind().freeSome(o, freeAtOnce); {
		if e.pace.MayDefer(e.Heap, len(e.doomed)) {
			e.doomed = append(e.doomed, newObject(e, o.tag(), o.body()))
			return
		}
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
