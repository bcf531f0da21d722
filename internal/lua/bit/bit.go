// Package bit is the bit library of Redis scripts: operations on 32-bit integers.
package bit

import (
	"fmt"
	"math"
	"math/bits"

	"goredis/internal/lua"
)

// New returns the library's table.
func New() *lua.Table {
	return lua.Library{
		{"tobit", func(c lua.Call) lua.Value { return signed(word(c, 1)) }},
		{"bnot", func(c lua.Call) lua.Value { return signed(^word(c, 1)) }},
		{"bswap", func(c lua.Call) lua.Value { return signed(bits.ReverseBytes32(word(c, 1))) }},
		{"band", fold(func(a, b uint32) uint32 { return a & b })},
		{"bor", fold(func(a, b uint32) uint32 { return a | b })},
		{"bxor", fold(func(a, b uint32) uint32 { return a ^ b })},
		{"lshift", shift(func(w uint32, n int) uint32 { return w << n })},
		{"rshift", shift(func(w uint32, n int) uint32 { return w >> n })},
		{"arshift", shift(func(w uint32, n int) uint32 { return uint32(int32(w) >> n) })},
		{"rol", shift(bits.RotateLeft32)},
		{"ror", shift(func(w uint32, n int) uint32 { return bits.RotateLeft32(w, -n) })},
		{"tohex", toHex},
	}.Table()
}

// word returns argument i rounded, modulo 2^32. Adding 1.5 * 2^52 leaves no
// room for a fraction, so the integer appears in the low bits of the sum.
func word(c lua.Call, i int) uint32 { return uint32(math.Float64bits(c.Number(i) + 3<<51)) }

func signed(w uint32) lua.Value { return lua.Int(int(int32(w))) }

func fold(combine func(a, b uint32) uint32) lua.Native {
	return func(c lua.Call) lua.Value {
		result := word(c, 1)
		for i := len(c.Args); i > 1; i-- {
			result = combine(result, word(c, i))
		}
		return signed(result)
	}
}

func shift(move func(w uint32, n int) uint32) lua.Native {
	return func(c lua.Call) lua.Value { return signed(move(word(c, 1), int(word(c, 2)%32))) }
}

// toHex gives the last so many digits; a negative count asks for capitals.
func toHex(c lua.Call) lua.Value {
	w, count, layout := word(c, 1), 8, "%08x"
	if len(c.Args) > 1 {
		count = int(int32(word(c, 2)))
	}
	if count < 0 {
		count, layout = -count, "%08X"
	}
	return c.Text(fmt.Sprintf(layout, w)[8-min(count, 8):])
}
