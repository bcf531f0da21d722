package strings

import (
	"cmp"
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	notInteger = "is not an integer or out of range"
	notFloat   = "is not a valid float"

	errStepNotInteger  = resp.Error("ERR Increment " + notInteger)
	errStepNotFloat    = resp.Error("ERR Increment " + notFloat)
	errStepInfinite    = resp.Error("ERR BYFLOAT increment cannot be Infinity")
	errValueInfinite   = resp.Error("ERR value cannot be Infinity")
	errAppliedInfinite = resp.Error("ERR applied increment would be Infinity")
	errAppliedOverflow = resp.Error("ERR applied increment would overflow")
	errENXAlone        = resp.Error("ERR ENX flag requires an expiration")
)

var increx = counter("increx",
	"key [BYFLOAT float | BYINT integer] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] ["+timesSyntax+" | PERSIST] [ENX]",
	"Adds to a number within bounds and changes when it expires. Returns the result and the step taken.",
	func(c *command.Call) error {
		const allowed = optSteps | optSaturate | optLowerBound | optUpperBound | optTimes | optPersist | optENX
		var o options
		// A bad step is reported ahead of a bad option after it.
		syntaxErr := o.parse(c, 2, allowed, allowed)
		if o.has(optByFloat) {
			return addFloatWithin(c, &o, syntaxErr)
		}
		return addIntegerWithin(c, &o, syntaxErr)
	})

func parseInteger(b []byte) (integer, bool) {
	n, ok := number.ParseInt(b)
	return integer(n), ok
}

func addIntegerWithin(c *command.Call, o *options, syntaxErr error) error {
	step := integer(1)
	if o.has(optByInt) {
		var ok bool
		if step, ok = parseInteger(c.Args[o.step]); !ok {
			return errStepNotInteger
		}
	}
	limits := bounds[integer]{math.MinInt64, math.MaxInt64}
	e, at, err := findCounter(c, o, cmp.Or(syntaxErr, limits.parse(c, o, parseInteger, notInteger)))
	if err != nil {
		return err
	}
	old, err := integerIn(e)
	if err != nil {
		return err
	}
	result, fits := limits.apply(old, step, o.has(optSaturate))
	if !fits {
		return errAppliedOverflow
	}
	if !result.refused {
		c.Scratch = number.AppendInt(c.Scratch[:0], int64(result.value))
		storeCounter(c, o, e, object.IntCell(int64(result.value)), c.Scratch, at)
	}
	c.Reply.Array(2)
	c.Reply.Int64(int64(result.value))
	return c.Reply.Int64(int64(result.applied))
}

func addFloatWithin(c *command.Call, o *options, syntaxErr error) error {
	step, ok := number.ParseExtended(c.Args[o.step])
	switch {
	case !ok:
		return errStepNotFloat
	case step.IsInf():
		return errStepInfinite
	}
	limits := bounds[number.Extended]{number.MaxExtended().Negated(), number.MaxExtended()}
	e, at, err := findCounter(c, o, cmp.Or(syntaxErr, limits.parse(c, o, number.ParseExtended, notFloat)))
	if err != nil {
		return err
	}
	old, err := floatIn(c, e)
	switch {
	case err != nil:
		return err
	case old.IsInf():
		return errValueInfinite
	}
	result, fits := limits.apply(old, step, o.has(optSaturate))
	if !fits {
		return errAppliedInfinite
	}
	c.Scratch = number.AppendExtended(c.Scratch[:0], result.value)
	if !result.refused {
		storeCounter(c, o, e, object.TextCell(len(c.Args[1]), c.Scratch), c.Scratch, at)
	}
	c.Reply.Array(2)
	c.Reply.DoubleText(c.Scratch)
	return c.Reply.DoubleText(number.AppendExtended(c.Scratch[:0], result.applied))
}

// findCounter returns the key's entry and the deadline asked for, unless the
// options have already given an error.
func findCounter(c *command.Call, o *options, earlier error) (e keyspace.Entry, at int64, err error) {
	if earlier == nil && o.has(optENX) && !o.has(optTimes) {
		earlier = errENXAlone
	}
	at, err = o.deadline(c)
	if err = cmp.Or(earlier, err); err != nil {
		return e, 0, err
	}
	return c.DB.FindToReplace(c.Args[1]), at, nil
}

// storeCounter writes the new value, which reads as text, and records it as a SET.
func storeCounter(c *command.Call, o *options, e keyspace.Entry, value object.Cell, text []byte, at int64) {
	key, oldDeadline, event := c.Args[1], e.Deadline(), "incrby"
	if o.has(optByFloat) {
		event = "incrbyfloat"
	}
	hadDeadline := oldDeadline != keyspace.NoDeadline
	keeps := !o.has(optTimes|optPersist) || o.has(optENX) && hadDeadline
	if keeps {
		at = oldDeadline
	} else if o.has(optTimes) && c.DB.AlreadyDue(at) {
		expireAtOnce(c, e, c.DB.Store.Lazy.Expiry)
		return
	}
	c.DB.Update(key, e, value, at)
	c.DB.Changed(key, keyspace.StringEvent, event)
	switch {
	case keeps:
		c.Rewrite("SET").Bytes(key, text).String("KEEPTTL")
	case o.has(optTimes):
		c.DB.Notify(key, keyspace.GenericEvent, "expire")
		recordUntil(c, text, at)
	default:
		if hadDeadline {
			c.DB.Notify(key, keyspace.GenericEvent, "persist")
		}
		c.Rewrite("SET").Bytes(key, text)
	}
}
