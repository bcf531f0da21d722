package strings

import (
	"slices"

	"goredis/internal/command"
	"goredis/internal/lcs"
	"goredis/internal/resp"
)

const (
	errLCSType      = resp.Error("ERR The specified keys must contain string values")
	errLCSAmbiguous = resp.Error("ERR If you want both the length and indexes, please just use IDX.")
	errLCSTooLarge  = resp.Error("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len")

	// redisCellBytes is what a pair of positions takes in Redis's table. Charging
	// the same refuses the same inputs, and so bounds the work.
	redisCellBytes = 4
)

type lcsOptions struct {
	lengthOnly, indexes, matchLengths bool
	minMatch                          int64
}

var lcsOf = command.Spec{
	Name: "lcs", Syntax: "key1 key2 [LEN] [IDX] [MINMATCHLEN length] [WITHMATCHLEN]",
	Summary: "Finds the longest common subsequence of two strings.",
	Flags:   command.ReadOnly, Keys: command.KeyRange(1, 1, 1, command.Read),
	Run: func(c *command.Call) error {
		var texts [2][]byte
		for i := range texts {
			s, found, err := c.DB.String(c.Args[1+i])
			if err != nil {
				return errLCSType
			}
			if found {
				texts[i] = s.Bytes(nil)
			}
		}
		a, b := texts[0], texts[1]
		o, err := parseLCSOptions(c)
		switch {
		case err != nil:
			return err
		case len(a)+1 > c.DB.Store.MaxStringSize/redisCellBytes/(len(b)+1):
			return errLCSTooLarge
		case o.lengthOnly:
			return c.Reply.Int(lcs.Length(a, b))
		case o.indexes:
			return o.replyMatches(c.Reply, lcs.Matches(a, b))
		}
		c.Scratch = c.Scratch[:0]
		for _, m := range slices.Backward(lcs.Matches(a, b)) {
			c.Scratch = append(c.Scratch, a[m.A:m.A+m.Length]...)
		}
		return c.Reply.Bulk(c.Scratch)
	},
}

func parseLCSOptions(c *command.Call) (o lcsOptions, err error) {
	for i := 3; i < len(c.Args) && err == nil; i++ {
		switch {
		case c.Is(i, "len"):
			o.lengthOnly = true
		case c.Is(i, "idx"):
			o.indexes = true
		case c.Is(i, "withmatchlen"):
			o.matchLengths = true
		case c.Is(i, "minmatchlen") && i+1 < len(c.Args):
			i++
			o.minMatch, err = c.Int(i)
		default:
			err = command.ErrSyntax
		}
	}
	if err == nil && o.lengthOnly && o.indexes {
		err = errLCSAmbiguous
	}
	return o, err
}

func (o lcsOptions) replyMatches(w *resp.Writer, matches []lcs.Match) error {
	total := 0
	for _, m := range matches {
		total += m.Length
	}
	matches = slices.DeleteFunc(matches, func(m lcs.Match) bool { return int64(m.Length) < o.minMatch })
	w.Map(2)
	w.BulkString("matches")
	w.Array(len(matches))
	for _, m := range matches {
		if o.matchLengths {
			w.Array(3)
		} else {
			w.Array(2)
		}
		for _, start := range [...]int{m.A, m.B} {
			w.Array(2)
			w.Int(start)
			w.Int(start + m.Length - 1)
		}
		if o.matchLengths {
			w.Int(m.Length)
		}
	}
	w.BulkString("len")
	return w.Int(total)
}
