package stdlib

import (
	"math"

	"goredis/internal/lua"
)

func mathTable() *lua.Table {
	const radiansPerDegree = math.Pi / 180
	random := &rand48{state: 0x1234abcd330e}
	t := lua.Library{
		{"abs", unary(math.Abs)},
		{"acos", unary(math.Acos)},
		{"asin", unary(math.Asin)},
		{"atan", unary(math.Atan)},
		{"atan2", binary(math.Atan2)},
		{"ceil", unary(math.Ceil)},
		{"cos", unary(math.Cos)},
		{"cosh", unary(math.Cosh)},
		{"deg", unary(func(x float64) float64 { return x / radiansPerDegree })},
		{"exp", unary(math.Exp)},
		{"floor", unary(math.Floor)},
		{"fmod", binary(math.Mod)},
		{"frexp", frexp},
		{"ldexp", func(c lua.Call) lua.Value { return lua.Number(math.Ldexp(c.Number(1), c.Int32(2))) }},
		{"log", unary(math.Log)},
		{"log10", unary(log10)},
		{"max", extreme(1)},
		{"min", extreme(-1)},
		{"mod", binary(math.Mod)},
		{"modf", modf},
		{"pow", binary(lua.Pow)},
		{"rad", unary(func(x float64) float64 { return x * radiansPerDegree })},
		{"random", random.draw},
		{"randomseed", random.seed},
		{"sin", unary(math.Sin)},
		{"sinh", unary(math.Sinh)},
		{"sqrt", unary(math.Sqrt)},
		{"tan", unary(math.Tan)},
		{"tanh", unary(math.Tanh)},
	}.Table()
	t.Define("huge", lua.Number(math.Inf(1)))
	t.Define("pi", lua.Number(math.Pi))
	return t
}

func unary(f func(float64) float64) lua.Native {
	return func(c lua.Call) lua.Value { return lua.Number(f(c.Number(1))) }
}

func binary(f func(x, y float64) float64) lua.Native {
	return func(c lua.Call) lua.Value { return lua.Number(f(c.Number(1), c.Number(2))) }
}

func extreme(sign float64) lua.Native {
	return func(c lua.Call) lua.Value {
		best := c.Number(1)
		for i := 2; i <= len(c.Args); i++ {
			if x := c.Number(i); sign*x > sign*best {
				best = x
			}
		}
		return lua.Number(best)
	}
}

// log10 is exact at powers of ten, which scripts that count digits rely on.
func log10(x float64) float64 {
	rough := math.Log(x) / math.Ln10
	if whole := math.Round(rough); math.Abs(whole) < 300 && lua.Pow(10, whole) == x {
		return whole
	}
	return rough
}

func frexp(c lua.Call) lua.Value {
	fraction, exponent := math.Frexp(c.Number(1))
	return c.Return(lua.Number(fraction), lua.Int(exponent))
}

func modf(c lua.Call) lua.Value {
	whole, fraction := math.Modf(c.Number(1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return c.Return(lua.Number(whole), lua.Number(fraction))
}

// rand48 is POSIX's generator, so a seed gives the numbers it gives on Redis.
type rand48 struct{ state uint64 }

func (r *rand48) seed(c lua.Call) lua.Value {
	r.state = uint64(uint32(c.Int(1)))<<16 | 0x330e
	return lua.Results(0)
}

func (r *rand48) draw(c lua.Call) lua.Value {
	r.state = (r.state*0x5deece66d + 0xb) & (1<<48 - 1)
	fraction := float64(r.state>>17%math.MaxInt32) / math.MaxInt32
	low := 1
	switch len(c.Args) {
	case 0:
		return lua.Number(fraction)
	case 1:
	case 2:
		low = c.Int32(1)
	default:
		return c.Errorf("wrong number of arguments")
	}
	high := c.Int32(len(c.Args))
	c.Check(low <= high, len(c.Args), "interval is empty")
	return lua.Number(math.Floor(fraction*float64(high-low+1)) + float64(low))
}
