// Package hook holds lists of callbacks that cost nothing while switched off,
// so that the usual command pays only for the features in use.
package hook

import (
	"iter"
	"math/bits"
)

const capacity = 32

// List is an ordered list of callbacks. The zero List is empty.
type List[F any] struct {
	on    uint32
	taken uint32
	funcs [capacity]F
}

// Switch turns one callback on and off. It may be used while the list runs.
type Switch struct {
	on  *uint32
	bit uint32
}

// Add appends a callback, switched on.
func (l *List[F]) Add(f F) Switch { return l.Place(bits.Len32(l.taken), f) }

// Place puts a callback, switched on, at a fixed rank in the order.
func (l *List[F]) Place(rank int, f F) Switch {
	s := Switch{&l.on, 1 << rank}
	if l.taken&s.bit != 0 {
		panic("hook: two callbacks have one rank")
	}
	l.taken |= s.bit
	l.funcs[rank] = f
	return s.Set(true)
}

// Set turns the callback on or off, and returns the switch.
func (s Switch) Set(on bool) Switch {
	*s.on &^= s.bit
	if on {
		*s.on |= s.bit
	}
	return s
}

// Any reports whether any callback is on.
func (l *List[F]) Any() bool { return l.on != 0 }

// At returns the callback of a rank, and whether it is on.
func (l *List[F]) At(rank int) (F, bool) { return l.funcs[rank], l.on&(1<<rank) != 0 }

// All iterates over the callbacks that are on.
func (l *List[F]) All() iter.Seq[F] {
	return func(yield func(F) bool) {
		for on := l.on; on != 0 && yield(l.funcs[bits.TrailingZeros32(on)%capacity]); on &= on - 1 {
		}
	}
}
