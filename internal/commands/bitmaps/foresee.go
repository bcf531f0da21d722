package bitmaps

import (
	"math"

	"goredis/internal/number"
	"goredis/object"
)

func foreseeBit(f *object.Forecast, value object.Object, args [][]byte) {
	offset, _ := number.ParseInt(args[2])
	f.Bytes(value, int(offset/8), 1)
}

// foreseeField predicts the first GET, SET or INCRBY.
func foreseeField(f *object.Forecast, value object.Object, args [][]byte) {
	for i := 3; i+1 < min(len(args), 7); i += 2 { // an OVERFLOW may come first
		if _, offset, err := parseField(args[i], args[i+1], math.MaxInt); err == nil {
			f.Bytes(value, offset/8, 2)
			return
		}
	}
}

// foreseeWalk returns a prediction for a command that reads the whole string
// when it has no more than so many arguments.
func foreseeWalk(plainArgs int) func(*object.Forecast, object.Object, [][]byte) {
	return func(f *object.Forecast, value object.Object, args [][]byte) {
		if len(args) == plainArgs {
			f.Bytes(value, 0, math.MaxInt)
		}
	}
}
