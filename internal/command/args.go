package command

import (
	"math"
	"strings"

	"goredis/internal/number"
	"goredis/internal/resp"
)

// Errors that many commands share.
const (
	ErrSyntax          = resp.Error("ERR syntax error")
	ErrNotInteger      = resp.Error("ERR value is not an integer or out of range")
	ErrNotFloat        = resp.Error("ERR value is not a valid float")
	ErrNotPositive     = resp.Error("ERR value is out of range, must be positive")
	ErrNoSuchKey       = resp.Error("ERR no such key")
	ErrIndexOutOfRange = resp.Error("ERR index out of range")
	ErrDBOutOfRange    = resp.Error("ERR DB index is out of range")
	ErrTooLong         = resp.Error("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	ErrNoMemory        = resp.Error("OOM command not allowed: the system has no more memory to give")

	errTimeoutNotFloat   = resp.Error("ERR timeout is not a float or out of range")
	errTimeoutNotInteger = resp.Error("ERR timeout is not an integer or out of range")
	errTimeoutNegative   = resp.Error("ERR timeout is negative")
	errTimeoutOutOfRange = resp.Error("ERR timeout is out of range")
)

// Is reports whether arg is the lower-case word, in any letter case.
func Is(arg []byte, word string) bool {
	if len(arg) != len(word) {
		return false
	}
	for i, b := range arg {
		if b-'A' <= 'Z'-'A' {
			b += 'a' - 'A'
		}
		if b != word[i] {
			return false
		}
	}
	return true
}

func equalFold(arg []byte, word string) bool {
	return len(arg) == len(word) && Is(arg, strings.ToLower(word))
}

// Is reports whether argument i exists and is the lower-case word, in any letter case.
func (c *Call) Is(i int, word string) bool { return i < len(c.Args) && Is(c.Args[i], word) }

// ArityError returns the error for a wrong number of arguments.
func (c *Command) ArityError() error {
	return resp.Error("ERR wrong number of arguments for '" + c.FullName + "' command")
}

// SubcommandSyntaxError returns the error for a subcommand whose arguments make no sense.
func (c *Call) SubcommandSyntaxError() error {
	name, _, _ := strings.Cut(c.Command.FullName, "|")
	return resp.Errorf("ERR unknown subcommand or wrong number of arguments for '%.128s'. Try %s HELP.", c.Args[1], strings.ToUpper(name))
}

// Int parses argument i as an integer.
func (c *Call) Int(i int) (int64, error) {
	n, ok := number.ParseInt(c.Args[i])
	if !ok {
		return 0, ErrNotInteger
	}
	return n, nil
}

// IntBetween parses argument i as an integer from least to most. If invalid is
// not nil, it is the error for anything else.
func (c *Call) IntBetween(i int, least, most int64, invalid error) (int64, error) {
	n, err := c.Int(i)
	switch {
	case err == nil && least <= n && n <= most:
		return n, nil
	case invalid != nil:
		return 0, invalid
	case err != nil:
		return 0, err
	}
	return 0, resp.Errorf("ERR value is out of range, value must between %d and %d", least, most)
}

// Count parses argument i as an integer that is not negative.
func (c *Call) Count(i int) (int, error) {
	n, err := c.IntBetween(i, 0, math.MaxInt64, ErrNotPositive)
	return int(n), err
}

// Float parses argument i as a score.
func (c *Call) Float(i int) (float64, error) {
	f, ok := number.ParseFloat(c.Args[i])
	if !ok {
		return 0, ErrNotFloat
	}
	return f, nil
}

// TimeoutSeconds parses argument i as a time to block, and returns [Wait.Deadline].
func (c *Call) TimeoutSeconds(i int) (int64, error) {
	seconds, ok := number.ParseFloat(c.Args[i])
	if !ok {
		// Redis reads a long double, whose range is wider at both ends.
		wide, ok := number.ParseExtended(c.Args[i])
		if !ok {
			return 0, errTimeoutNotFloat
		}
		if seconds, _ = number.ParseBound(c.Args[i]); seconds == 0 {
			seconds = float64(wide.Sign()) * math.SmallestNonzeroFloat64
		}
	}
	millis := math.Ceil(seconds * 1000)
	if millis >= math.MaxInt64 {
		return 0, errTimeoutOutOfRange
	}
	return c.deadlineAfter(int64(max(millis, -1)))
}

// TimeoutMillis is [Call.TimeoutSeconds] for whole milliseconds.
func (c *Call) TimeoutMillis(i int) (int64, error) {
	millis, ok := number.ParseInt(c.Args[i])
	if !ok {
		return 0, errTimeoutNotInteger
	}
	return c.deadlineAfter(millis)
}

func (c *Call) deadlineAfter(millis int64) (int64, error) {
	switch {
	case millis < 0:
		return 0, errTimeoutNegative
	case millis == 0:
		return 0, nil
	case millis > math.MaxInt64-c.DB.Now():
		return 0, errTimeoutOutOfRange
	}
	return c.DB.Now() + millis, nil
}

// TimeUnit is the form in which an argument gives a deadline.
type TimeUnit uint8

// The forms, named after the options of SET.
const (
	EX TimeUnit = iota
	PX
	EXAT
	PXAT
)

// Deadline converts a time in this unit to Unix milliseconds, and reports whether it fits.
func (u TimeUnit) Deadline(n, now int64) (int64, bool) {
	if u == EX || u == EXAT {
		if n > math.MaxInt64/1000 || n < math.MinInt64/1000 {
			return 0, false
		}
		n *= 1000
	}
	if u == EX || u == PX {
		return n + now, n <= math.MaxInt64-now
	}
	return n, true
}

// InvalidExpireTime returns the error for a deadline that is out of range.
func (c *Call) InvalidExpireTime() error {
	return resp.Error("ERR invalid expire time in '" + c.Command.FullName + "' command")
}

// IndexRange turns inclusive indexes, negative ones counting from the end, into
// a start and a count within length elements.
func IndexRange(start, stop int64, length int) (from, count int) {
	if start < 0 {
		start = max(start+int64(length), 0)
	}
	if stop < 0 {
		stop += int64(length)
	}
	if stop = min(stop, int64(length)-1); start > stop {
		return 0, 0
	}
	return int(start), int(stop - start + 1)
}
