package command

import (
	"math"

	"goredis/internal/client"
	"goredis/internal/keyspace"
	"goredis/object"
)

// Text returns a string's bytes, for reading. They may lie in [Call.Scratch].
func (c *Call) Text(s object.String) []byte {
	if !s.IsInt() {
		return s.Bytes(nil)
	}
	c.Scratch = s.Bytes(c.Scratch)
	return c.Scratch
}

// ReadString looks up the string named by argument i, and returns its [Call.Text].
func (c *Call) ReadString(i int) (text []byte, found bool, err error) {
	s, found, err := c.DB.String(c.Args[i])
	if !found {
		return nil, false, err
	}
	return c.Text(s), true, nil
}

// MaxStringBytes returns the length past which a string may not grow. A master
// or a log is obeyed whatever the limit is here.
func (c *Call) MaxStringBytes() int {
	if c.Client.Is(client.Master | client.Loader) {
		return math.MaxUint32
	}
	return min(c.DB.Store.MaxStringSize, math.MaxUint32)
}

// EditString readies a string for [object.String.Modify] up to the given length,
// creating it empty if need be. e is the key's entry from a write lookup.
func (c *Call) EditString(key []byte, e keyspace.Entry, length int) (object.String, error) {
	s, found, err := e.AsString()
	if err == nil && (!found || length > s.Len()) {
		err = c.Afford(length)
	}
	switch {
	case err != nil:
		return s, err
	case !found:
		e = c.DB.Update(key, e, object.DynamicCell(nil), keyspace.NoDeadline)
	}
	return c.DB.MakeDynamic(e), nil
}

// StringRange is [IndexRange] as the string commands have it: a stop before the
// beginning still takes in the first element.
func StringRange(start, stop int64, length int) (from, count int) {
	return IndexRange(start, max(stop, -int64(length)), length)
}

// Reversed reports whether a range is given backwards from the end. GETRANGE and
// BITCOUNT take that as empty even where [StringRange] would not.
func Reversed(start, stop int64) bool { return start < 0 && stop < start }
