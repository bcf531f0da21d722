package hashes

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// Redis has three parsers for FIELDS, each with its own errors.
const (
	errFieldsMisplaced   = resp.Error("ERR Mandatory argument FIELDS is missing or not at the right position")
	errCountNotPositive  = resp.Error("ERR Number of fields must be a positive integer")
	errCountMismatch     = resp.Error("ERR The `numfields` parameter must match the number of arguments")
	errFieldsMissing     = resp.Error("ERR missing FIELDS argument")
	errFieldsRepeated    = resp.Error("ERR FIELDS keyword specified multiple times")
	errFieldsCutShort    = resp.Error("ERR FIELDS requires at least numfields and one field argument")
	errExpireCount       = resp.Error("ERR Parameter `numFields` should be greater than 0")
	errInvalidCount      = resp.Error("ERR invalid number of fields")
	errTooFewFields      = resp.Error("ERR wrong number of arguments")
	errSeveralConditions = resp.Error("ERR Multiple condition flags specified")
	errSeveralExistence  = resp.Error("ERR Only one of FXX or FNX arguments can be specified")
	errSeveralGetTimes   = resp.Error("ERR Only one of EX, PX, EXAT, PXAT or PERSIST arguments can be specified")
	errSeveralSetTimes   = resp.Error("ERR Only one of EX, PX, EXAT, PXAT or KEEPTTL arguments can be specified")
	errTimeMissing       = resp.Error("ERR missing expire time")
	errTimeNegative      = resp.Error("ERR invalid expire time, must be >= 0")
)

const fieldsSyntax = "FIELDS numfields field [field ...]"

// latestDeadline is the latest that a command may give. Redis keeps two bits of the 48 in reserve.
const latestDeadline = object.MaxFieldDeadline >> 2

// hashAndFields serves a command that takes nothing but a key and FIELDS. The
// hash does not exist if the key is missing.
func hashAndFields(c *command.Call, lookup func(*keyspace.DB, []byte) (object.Hash, bool, error)) (hash object.Hash, names [][]byte, err error) {
	if hash, _, err = lookup(c.DB, c.Args[1]); err != nil {
		return hash, nil, err
	}
	if !c.Is(2, "fields") {
		return hash, nil, errFieldsMisplaced
	}
	count, err := c.IntBetween(3, 1, math.MaxInt64, errCountNotPositive)
	if names = c.Args[4:]; err == nil && int(count) != len(names) {
		err = errCountMismatch
	}
	return hash, names, err
}

// parseDeadline reads argument i as a field deadline.
func parseDeadline(c *command.Call, i int, unit command.TimeUnit) (int64, error) {
	n, err := c.Int(i)
	if err != nil {
		return 0, err
	}
	if n < 0 {
		return 0, errTimeNegative
	}
	at, fits := unit.Deadline(n, c.DB.Now())
	if !fits || at > latestDeadline {
		return 0, c.InvalidExpireTime()
	}
	return max(at, object.NoFieldDeadline+1), nil
}

// fieldBlock is "FIELDS numfields ...", which may come before, between or after the options.
type fieldBlock struct {
	at   int // where the keyword is, or 0
	args [][]byte
}

// parse reads a block of width arguments a field, whose keyword is argument i.
func (b *fieldBlock) parse(c *command.Call, i, width int, invalidCount error) error {
	count, err := c.IntBetween(i+1, 1, math.MaxInt32, invalidCount)
	if err != nil {
		return err
	}
	rest := c.Args[i+2:]
	if int(count)*width > len(rest) {
		return errTooFewFields
	}
	b.at, b.args = i, rest[:int(count)*width]
	return nil
}

// last returns the index of the block's last argument.
func (b *fieldBlock) last() int { return b.at + 1 + len(b.args) }

func unknownArgument(arg []byte) error { return resp.Errorf("ERR unknown argument: %s", arg) }

// condition is a set of the options that restrict HEXPIRE.
type condition uint8

const (
	ifNone condition = 1 << iota
	ifAny
	ifLater
	ifEarlier
)

// allows reports whether a deadline may replace the old one. Having none counts as the latest.
func (cond condition) allows(old, at int64) bool {
	if old == object.NoFieldDeadline {
		return cond&(ifAny|ifLater) == 0
	}
	return cond == 0 || cond == ifAny || cond == ifLater && at > old || cond == ifEarlier && at < old
}

// parseExpireOptions reads what follows the time of HEXPIRE.
func parseExpireOptions(c *command.Call) (fields fieldBlock, cond condition, err error) {
	for i := 3; i < len(c.Args) && err == nil; i++ {
		switch {
		case c.Is(i, "nx"):
			cond |= ifNone
		case c.Is(i, "xx"):
			cond |= ifAny
		case c.Is(i, "gt"):
			cond |= ifLater
		case c.Is(i, "lt"):
			cond |= ifEarlier
		case !c.Is(i, "fields"):
			err = unknownArgument(c.Args[i])
		case fields.at != 0:
			err = errFieldsRepeated
		case i+2 >= len(c.Args):
			err = errFieldsCutShort
		default:
			err = fields.parse(c, i, 1, errExpireCount)
			i = fields.last()
		}
	}
	switch {
	case err != nil:
	case fields.at == 0:
		err = errFieldsMissing
	case cond&(cond-1) != 0:
		err = errSeveralConditions
	}
	return fields, cond, err
}

// exOptions are the arguments of HGETEX and HSETEX.
type exOptions struct {
	fields   fieldBlock
	deadline int64 // or object.NoFieldDeadline
	unit     command.TimeUnit
	unitAt   int
	timeless bool // PERSIST or KEEPTTL
	allNew   bool // FNX
	allExist bool // FXX
}

func (o *exOptions) hasDeadline() bool { return o.deadline != object.NoFieldDeadline }

func (o *exOptions) parse(c *command.Call, isSet bool) (err error) {
	width, timelessWord, severalTimes := 1, "persist", error(errSeveralGetTimes)
	if isSet {
		width, timelessWord, severalTimes = 2, "keepttl", errSeveralSetTimes
	}
	for i := 2; i < len(c.Args) && err == nil; i++ {
		switch unit, isUnit := timeUnit(c.Args[i]); {
		case (isUnit || c.Is(i, timelessWord)) && (o.hasDeadline() || o.timeless):
			err = severalTimes
		case isUnit && i+1 == len(c.Args):
			err = errTimeMissing
		case isUnit:
			o.unit, o.unitAt = unit, i
			i++
			o.deadline, err = parseDeadline(c, i, unit)
		case c.Is(i, timelessWord):
			o.timeless = true
		case isSet && (c.Is(i, "fnx") || c.Is(i, "fxx")):
			if o.allNew || o.allExist {
				err = errSeveralExistence
			}
			o.allNew, o.allExist = c.Is(i, "fnx"), c.Is(i, "fxx")
		case !c.Is(i, "fields"):
			err = unknownArgument(c.Args[i])
		case o.fields.at != 0:
			err = errFieldsRepeated
		case i+1 == len(c.Args):
			err = c.Command.ArityError()
		default:
			err = o.fields.parse(c, i, width, errInvalidCount)
			i = o.fields.last()
		}
	}
	if err == nil && o.fields.at == 0 {
		err = errFieldsMissing
	}
	return err
}

func timeUnit(arg []byte) (command.TimeUnit, bool) {
	for unit, word := range [...]string{command.EX: "ex", command.PX: "px", command.EXAT: "exat", command.PXAT: "pxat"} {
		if command.Is(arg, word) {
			return command.TimeUnit(unit), true
		}
	}
	return 0, false
}
