package strings

import (
	"slices"

	"goredis/internal/command"
	"goredis/internal/keyspace"
)

// An option is a keyword that can follow a command's fixed arguments, or a set of them.
type option uint32

const (
	optEX option = 1 << iota
	optPX
	optEXAT
	optPXAT
	optKeepTTL
	optPersist
	optENX
	optNX
	optXX
	optGet
	optIfEq
	optIfNe
	optIfDigestEq
	optIfDigestNe
	optByInt
	optByFloat
	optLowerBound
	optUpperBound
	optSaturate

	optTimes       = optEX | optPX | optEXAT | optPXAT
	optLifetimes   = optTimes | optKeepTTL | optPersist
	optComparisons = optIfEq | optIfNe | optIfDigestEq | optIfDigestNe
	optSteps       = optByInt | optByFloat
	optWithValue   = optTimes | optComparisons | optSteps | optLowerBound | optUpperBound

	timesSyntax       = "EX seconds | PX milliseconds | EXAT unix-time-seconds | PXAT unix-time-milliseconds"
	comparisonsSyntax = "IFEQ value | IFNE value | IFDEQ digest | IFDNE digest"
)

// optionNamed returns the option, or 0, and those that must not come before it.
func optionNamed(word []byte) (found, excludes option) {
	var lower [len("saturate")]byte
	if len(word) > len(lower) {
		return 0, 0
	}
	for i, b := range word {
		lower[i] = b | ('a' - 'A')
	}
	switch string(lower[:len(word)]) {
	case "ex":
		return optEX, optLifetimes
	case "px":
		return optPX, optLifetimes
	case "exat":
		return optEXAT, optLifetimes
	case "pxat":
		return optPXAT, optLifetimes
	case "keepttl":
		return optKeepTTL, optLifetimes
	case "persist":
		return optPersist, optLifetimes | optENX
	case "enx":
		return optENX, optPersist
	case "nx":
		return optNX, optXX
	case "xx":
		return optXX, optNX
	case "get":
		return optGet, 0
	case "ifeq":
		return optIfEq, optComparisons | optNX | optXX
	case "ifne":
		return optIfNe, optComparisons | optNX | optXX
	case "ifdeq":
		return optIfDigestEq, optComparisons | optNX | optXX
	case "ifdne":
		return optIfDigestNe, optComparisons | optNX | optXX
	case "byint":
		return optByInt, optSteps
	case "byfloat":
		return optByFloat, optSteps
	case "lbound":
		return optLowerBound, 0
	case "ubound":
		return optUpperBound, 0
	case "saturate":
		return optSaturate, 0
	}
	return 0, 0
}

// mentions reports whether any of the arguments spells one of some options.
func mentions(args [][]byte, some option) bool {
	return slices.ContainsFunc(args, func(arg []byte) bool {
		found, _ := optionNamed(arg)
		return found&some != 0
	})
}

// options are those that a request has. The numbers are the indexes of their
// values among the arguments, or 0.
type options struct {
	given                              option
	time, compared, step, lower, upper int
}

func (o *options) has(some option) bool { return o.given&some != 0 }

// parse reads the arguments from i on. An option may be repeated, and its last
// value counts, unless it is among once. It keeps what came before an error.
func (o *options) parse(c *command.Call, i int, allowed, once option) error {
	for ; i < len(c.Args); i++ {
		found, excludes := optionNamed(c.Args[i])
		if found&optWithValue != 0 {
			i++
		}
		if found&allowed == 0 || o.has(excludes&^found|found&once) || i == len(c.Args) {
			return command.ErrSyntax
		}
		o.given |= found
		switch {
		case found&optTimes != 0:
			o.time = i
		case found&optComparisons != 0:
			o.compared = i
		case found&optSteps != 0:
			o.step = i
		case found == optLowerBound:
			o.lower = i
		case found == optUpperBound:
			o.upper = i
		}
	}
	return nil
}

// deadline returns the time that the options ask for, or [keyspace.NoDeadline].
func (o *options) deadline(c *command.Call) (int64, error) {
	switch o.given & optTimes {
	case optEX:
		return parseDeadline(c, o.time, command.EX)
	case optPX:
		return parseDeadline(c, o.time, command.PX)
	case optEXAT:
		return parseDeadline(c, o.time, command.EXAT)
	case optPXAT:
		return parseDeadline(c, o.time, command.PXAT)
	}
	return keyspace.NoDeadline, nil
}

func parseDeadline(c *command.Call, i int, unit command.TimeUnit) (int64, error) {
	n, err := c.Int(i)
	if err != nil {
		return 0, err
	}
	at, fits := unit.Deadline(n, c.DB.Now())
	if n <= 0 || !fits {
		return 0, c.InvalidExpireTime()
	}
	return at, nil
}
