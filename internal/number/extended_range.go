package number

import "math"

// MaxExtended returns the greatest finite Extended. (C: LDBL_MAX.)
func MaxExtended() Extended {
	return Extended{binaryFloat: binaryFloat{math.MaxUint64, maxExtendedExponent}}
}

// Negated returns -x.
func (x Extended) Negated() Extended {
	x.negative = x.Sign() > 0
	return x
}

// Subtract is [Extended.Add] for x - y.
func (x Extended) Subtract(y Extended) (difference Extended, finite bool) { return x.Add(y.Negated()) }
