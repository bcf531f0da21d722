// Package hyperloglog has the commands that treat a string as a HyperLogLog.
package hyperloglog

import "goredis/internal/command"

// unions is how the family merges sketches.
type unions struct {
	portable bool // PFDEBUG SIMD OFF
}

// Family returns the HyperLogLog commands.
func Family() command.Family {
	u := new(unions)
	return command.Family{Group: "hyperloglog", Categories: command.HyperLogLogCategory, Specs: []*command.Spec{
		&pfadd, u.pfcount(), u.pfmerge(), u.pfdebug(), &pfselftest,
	}}
}
