package command

import (
	"math"

	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// ErrNoKeys is the error for a count of keys that is not positive.
const ErrNoKeys = resp.Error("ERR numkeys should be greater than 0")

const (
	errNegativeLimit = resp.Error("ERR LIMIT can't be negative")
	errNoCount       = resp.Error("ERR count should be greater than 0")
	errTooManyRandom = resp.Error("ERR value is out of range")
)

// MultiPop is the request of LMPOP, ZMPOP or their blocking forms.
type MultiPop struct {
	Keys     [][]byte
	Second   bool // the second of the two ends was named
	Count    int
	Deadline int64 // see [Wait.Deadline]
}

// MultiPop parses "[timeout] numkeys key [key ...] <first | second> [COUNT count]".
func (c *Call) MultiPop(blocking bool, first, second string) (pop MultiPop, err error) {
	keysAt := 2
	if blocking {
		keysAt++
	}
	keys, err := c.IntBetween(keysAt-1, 1, math.MaxInt64, ErrNoKeys)
	if err != nil {
		return pop, err
	}
	endAt := keysAt + int(min(keys, int64(len(c.Args))))
	if pop.Second = c.Is(endAt, second); !pop.Second && !c.Is(endAt, first) {
		return pop, ErrSyntax
	}
	count, next := int64(1), endAt+1
	if c.Is(next, "count") && next+1 < len(c.Args) {
		count, err = c.IntBetween(next+1, 1, math.MaxInt64, errNoCount)
		next += 2
	}
	switch {
	case err != nil:
	case next != len(c.Args):
		err = ErrSyntax
	case blocking:
		pop.Deadline, err = c.TimeoutSeconds(1)
	}
	pop.Keys, pop.Count = c.Args[keysAt:endAt], int(count)
	return pop, err
}

// maxScriptRepeats bounds the random picks of one call from a script, whose
// replies no output limit stops.
const maxScriptRepeats = 1 << 24

// RandomCount parses "count [option]" after the key of SRANDMEMBER, HRANDFIELD
// or ZRANDMEMBER. The option doubles the reply, whose size must not overflow.
func (c *Call) RandomCount(option string) (count int, hasOption bool, err error) {
	n, err := c.IntBetween(2, -math.MaxInt64, math.MaxInt64, nil)
	hasOption = c.Is(3, option)
	switch {
	case err != nil:
	case len(c.Args) > 4 || len(c.Args) == 4 && !hasOption:
		err = ErrSyntax
	case hasOption && max(n, -n) > math.MaxInt64/2, c.Reply.Target != nil && -n > maxScriptRepeats:
		err = errTooManyRandom
	}
	return int(n), hasOption, err
}

// CountLimit parses "[LIMIT limit]" from argument i on, for SINTERCARD and
// ZINTERCARD. No limit, or 0, gives the greatest int.
func (c *Call) CountLimit(i int) (int, error) {
	var limit int64
	for ; i < len(c.Args); i += 2 {
		if !c.Is(i, "limit") || i+1 == len(c.Args) {
			return 0, ErrSyntax
		}
		var err error
		if limit, err = c.IntBetween(i+1, 0, math.MaxInt64, errNegativeLimit); err != nil {
			return 0, err
		}
	}
	if limit == 0 {
		return math.MaxInt, nil
	}
	return int(limit), nil
}

// StoreResult gives a detached collection of size elements to a key, or deletes
// the key if there are none, and replies with the size.
func (c *Call) StoreResult(key []byte, result object.Object, size int, class keyspace.Class, event string) error {
	if size == 0 {
		result.Free()
		return c.StoreNothing(key)
	}
	c.DB.Put(key, result)
	c.DB.Changed(key, class, event)
	return c.Reply.Int(size)
}

// StoreNothing is [Call.StoreResult] for a result that is known to be empty.
// As in Redis, a key that was due anyway is announced as deleted, not as expired.
func (c *Call) StoreNothing(key []byte) error {
	if e := c.DB.Inspect(key); e.Exists() {
		c.DB.Remove(e)
		c.DB.Changed(key, keyspace.GenericEvent, "del")
	}
	return c.Reply.Int(0)
}

// ForeseeMember is the [Spec.Foresee] of a command that looks up the member or
// field which follows its key.
func ForeseeMember(f *object.Forecast, value object.Object, args [][]byte) {
	if len(args) > 2 {
		f.Member(value, args[2])
	}
}

// ForeseeWalk is the [Spec.Foresee] of a command that reads all of a set or hash.
func ForeseeWalk(f *object.Forecast, value object.Object, _ [][]byte) { f.Listpack(value) }
