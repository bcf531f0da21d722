package number

import (
	"math"
	"math/big"
	"math/bits"
)

// Redis prints doubles with Loitsch's Grisu2. Its digits always read back as
// the same double, but now and then they are not the shortest that do, which
// is what strconv prints: 1e23 comes out as 9.999999999999999e22. Clients
// compare scores as text, so this file is Grisu2 too.

// binaryFloat is mantissa × 2^exponent.
type binaryFloat struct {
	mantissa uint64
	exponent int
}

// The table holds every eighth power of ten, from 10^-348 to 10^340.
const (
	firstPower = -348
	powerStep  = 8
	powerCount = 87
)

var powersOfTen = func() (table [powerCount]binaryFloat) {
	for i := range table {
		power := new(big.Float).SetPrec(64).SetRat(powerOfTen(firstPower + i*powerStep))
		exponent := power.MantExp(power) - 64
		mantissa, _ := power.SetMantExp(power, 64).Uint64()
		table[i] = binaryFloat{mantissa, exponent}
	}
	return table
}()

func powerOfTen(n int) *big.Rat {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil)
	if n < 0 {
		return new(big.Rat).SetFrac(big.NewInt(1), power)
	}
	return new(big.Rat).SetInt(power)
}

// scaling picks the power of ten that leaves a 64-bit number with the given
// binary exponent between 32 and 60 bits of fraction.
func scaling(exponent int) (power binaryFloat, decimalExponent int) {
	i := (int(float64(-exponent-powerCount)*(math.Ln2/math.Ln10)) - firstPower) / powerStep
	for exponent+powersOfTen[i].exponent+64 < -60 {
		i++
	}
	return powersOfTen[i], firstPower + i*powerStep
}

func multiplyRounded(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high + low>>63
}

// grisu2 appends digits such that digits × 10^scale identifies f, which is
// positive and finite.
func grisu2(digits []byte, f float64) (_ []byte, scale int) {
	const hiddenBit = 1 << 52
	raw := math.Float64bits(f)
	v := binaryFloat{raw % hiddenBit, -1074}
	if biased := int(raw >> 52); biased > 0 {
		v = binaryFloat{v.mantissa | hiddenBit, biased - 1075}
	}

	// Any number between the midpoints to f's neighbours reads back as f.
	shift := bits.LeadingZeros64(v.mantissa)
	value, halfGap := v.mantissa<<shift, uint64(1)<<(shift-1)
	upper, lower := value+halfGap, value-halfGap
	if v.mantissa == hiddenBit {
		lower += halfGap / 2 // doubles are twice as dense below a power of two
	}

	// Scaling may be off by a unit, so the interval gives one up at each end.
	power, decimalExponent := scaling(v.exponent - shift)
	upper = multiplyRounded(upper, power.mantissa) - 1
	lower = multiplyRounded(lower, power.mantissa) + 1
	value = multiplyRounded(value, power.mantissa)
	fractionBits := uint(-(v.exponent - shift + power.exponent + 64))
	digits, scale = shortPrefix(digits, upper, fractionBits, upper-lower, upper-value)
	return digits, scale - decimalExponent
}

// shortPrefix appends the digits of the fixed-point number upper until what
// is left out is within slack. The true value lies excess below upper.
func shortPrefix(digits []byte, upper uint64, fractionBits uint, slack, excess uint64) (_ []byte, scale int) {
	one := uint64(1) << fractionBits
	whole, fraction := uint32(upper>>fractionBits), upper&(one-1)
	for scale < 9 && uint64(whole) >= exactPowers[scale+1] {
		scale++
	}
	for ; scale >= 0; scale-- {
		unit := uint32(exactPowers[scale])
		digits = append(digits, '0'+byte(whole/unit))
		whole %= unit
		if rest := uint64(whole)<<fractionBits + fraction; rest <= slack {
			digits[len(digits)-1] -= stepsDown(rest, uint64(unit)<<fractionBits, slack, excess)
			return digits, scale
		}
	}
	for ; ; scale-- {
		fraction, slack, excess = fraction*10, slack*10, excess*10
		digits = append(digits, '0'+byte(fraction>>fractionBits))
		fraction &= one - 1
		if fraction < slack {
			digits[len(digits)-1] -= stepsDown(fraction, one, slack, excess)
			return digits, scale
		}
	}
}

// stepsDown counts the units by which the last digit can fall while the
// number stays in the interval and gets closer to the true value.
func stepsDown(rest, unit, slack, excess uint64) (steps byte) {
	for rest < excess && slack-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		rest += unit
		steps++
	}
	return steps
}
