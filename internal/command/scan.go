package command

import (
	"bytes"
	"math"
	"strconv"

	"goredis/internal/glob"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
	"goredis/zmalloc"
)

const (
	errInvalidCursor = resp.Error("ERR invalid cursor")
	errNoValues      = resp.Error("ERR NOVALUES option can only be used in HSCAN")
)

// ScanOptions are the options that the SCAN family shares.
type ScanOptions struct {
	Count    int
	Pattern  []byte // nil matches all
	Type     []byte // SCAN only; nil matches all
	NoValues bool   // HSCAN only
}

// Cursor parses argument i as a scan cursor.
func (c *Call) Cursor(i int) (uint64, error) {
	text := bytes.TrimLeft(c.Args[i], " \t\r\n\v\f")
	negated := len(text) > 1 && text[0] == '-'
	if negated || len(text) > 1 && text[0] == '+' {
		text = text[1:]
	}
	cursor, err := strconv.ParseUint(zmalloc.String(text), 10, 64)
	if err != nil {
		return 0, errInvalidCursor
	}
	if negated {
		// Redis refuses a plain negative integer, and lets C wrap any other.
		if _, plain := number.ParseInt(c.Args[i]); plain {
			return 0, errInvalidCursor
		}
		return -cursor, nil
	}
	return cursor, nil
}

// ScanOptions parses the arguments from i on.
func (c *Call) ScanOptions(i int) (ScanOptions, error) {
	options := ScanOptions{Count: 10}
	for ; i < len(c.Args); i += 2 {
		switch hasValue := i+1 < len(c.Args); {
		case hasValue && c.Is(i, "count"):
			n, err := c.Int(i + 1)
			if err != nil {
				return options, err
			}
			if n < 1 {
				return options, ErrSyntax
			}
			options.Count = int(min(n, math.MaxInt32))
		case hasValue && c.Is(i, "match"):
			options.Pattern = c.Args[i+1]
			if err := CheckPatterns(options.Pattern); err != nil {
				return options, err
			}
		case hasValue && c.Is(i, "type") && c.Command.FullName == "scan":
			options.Type = c.Args[i+1]
		case c.Is(i, "novalues"):
			if c.Command.FullName != "hscan" {
				return options, errNoValues
			}
			options.NoValues = true
			i--
		default:
			return options, ErrSyntax
		}
	}
	return options, nil
}

// Matches reports whether a key or member passes the MATCH option.
func (o *ScanOptions) Matches(name []byte) bool {
	return o.Pattern == nil || glob.Selects(o.Pattern, name)
}

// BeginScanReply writes the cursor, and opens the array of what was found.
func (c *Call) BeginScanReply(cursor uint64) resp.Open {
	c.Reply.Array(2)
	c.Scratch = strconv.AppendUint(c.Scratch[:0], cursor, 10)
	c.Reply.Bulk(c.Scratch)
	return c.Reply.Begin(resp.Array)
}

// CollectionScan is the request of SSCAN, HSCAN or ZSCAN.
type CollectionScan struct {
	Value  object.Object
	Cursor uint64
	ScanOptions
}

// CollectionScan parses "key cursor [options]" and looks the key up. Unless ok,
// the handler returns err, which is nil if a missing key has had its reply.
func (c *Call) CollectionScan(t object.Type) (scan CollectionScan, ok bool, err error) {
	if scan.Cursor, err = c.Cursor(2); err != nil {
		return scan, false, err
	}
	scan.Value, ok, err = c.DB.Find(c.Args[1]).Typed(t)
	if ok {
		scan.ScanOptions, err = c.ScanOptions(3)
	} else if err == nil {
		c.Reply.End(c.BeginScanReply(0), 0)
	}
	return scan, ok && err == nil, err
}
