package strings

import (
	"cmp"

	"goredis/internal/command"
	"goredis/internal/resp"
)

const errBoundsCrossed = resp.Error("ERR LBOUND can't be greater than UBOUND")

// An amount is an [integer] or a number.Extended. Add and Subtract also report
// whether the result is in the type's range.
type amount[T any] interface {
	Add(T) (T, bool)
	Subtract(T) (T, bool)
	Compare(T) int
}

type integer int64

func (n integer) Add(m integer) (integer, bool)      { return n + m, (n+m > n) == (m > 0) }
func (n integer) Subtract(m integer) (integer, bool) { return n - m, (n-m < n) == (m > 0) }
func (n integer) Compare(m integer) int              { return cmp.Compare(n, m) }

// bounds are the least and greatest result that INCREX may store.
type bounds[T amount[T]] struct{ lower, upper T }

// parse replaces the bounds with those that the options give.
func (b *bounds[T]) parse(c *command.Call, o *options, read func([]byte) (T, bool), problem resp.Error) error {
	var ok bool
	if o.has(optLowerBound) {
		if b.lower, ok = read(c.Args[o.lower]); !ok {
			return "ERR LBOUND " + problem
		}
	}
	if o.has(optUpperBound) {
		if b.upper, ok = read(c.Args[o.upper]); !ok {
			return "ERR UBOUND " + problem
		}
	}
	if b.lower.Compare(b.upper) > 0 {
		return errBoundsCrossed
	}
	return nil
}

// add returns the sum, or the bound that it passes, and whether it stayed within them.
func (b *bounds[T]) add(old, step T) (result T, within bool) {
	var zero T
	switch sum, fits := old.Add(step); {
	case fits && sum.Compare(b.upper) > 0, !fits && step.Compare(zero) > 0:
		return b.upper, false
	case !fits || sum.Compare(b.lower) < 0:
		return b.lower, false
	default:
		return sum, true
	}
}

// An outcome is what INCREX makes of a number. One that is refused keeps the old value.
type outcome[T any] struct {
	value, applied T
	refused        bool
}

// apply reports false if the distance from the old value to the new is out of the type's range.
func (b *bounds[T]) apply(old, step T, saturate bool) (outcome[T], bool) {
	value, within := b.add(old, step)
	if !within && !saturate {
		return outcome[T]{value: old, refused: true}, true
	}
	applied, fits := value.Subtract(old)
	return outcome[T]{value: value, applied: applied}, fits
}
