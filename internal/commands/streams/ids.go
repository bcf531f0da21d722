package streams

import (
	"bytes"
	"math"
	"math/bits"

	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

const (
	errInvalidID    = resp.Error("ERR Invalid stream ID specified as stream command argument")
	errInvalidStart = resp.Error("ERR invalid start ID for the interval")
	errInvalidEnd   = resp.Error("ERR invalid end ID for the interval")

	maxIDArg = 127
)

func isSymbol(arg []byte, symbol byte) bool { return len(arg) == 1 && arg[0] == symbol }

// cutNumber reads the number that b starts with. Like C's strtoull it allows
// leading space, a plus sign and zeros.
func cutNumber(b []byte) (n uint64, rest []byte, ok bool) {
	if len(b) > 0 && b[0] < '0' {
		b = bytes.TrimPrefix(bytes.TrimLeft(b, " \t\n\v\f\r"), []byte("+"))
	}
	i := 0
	for ; i < len(b) && b[i]-'0' <= 9; i++ {
		digit := uint64(b[i] - '0')
		carry, tens := bits.Mul64(n, 10)
		if n = tens + digit; carry != 0 || n < digit {
			return 0, nil, false
		}
	}
	return n, b[i:], i > 0
}

// parseIDOr reads "ms-seq", or "ms" with the given sequence number.
func parseIDOr(arg []byte, seq uint64) (stream.ID, error) {
	ms, rest, ok := cutNumber(arg)
	if len(rest) > 0 && ok && rest[0] == '-' {
		seq, rest, ok = cutNumber(rest[1:])
	}
	if !ok || len(rest) > 0 || len(arg) > maxIDArg {
		return stream.ID{}, errInvalidID
	}
	return stream.ID{Ms: ms, Seq: seq}, nil
}

func parseID(arg []byte) (stream.ID, error) { return parseIDOr(arg, 0) }

// parseBound is [parseIDOr], and also takes "-" and "+" for the extremes.
func parseBound(arg []byte, seq uint64) (stream.ID, error) {
	switch {
	case isSymbol(arg, '-'):
		return stream.ID{}, nil
	case isSymbol(arg, '+'):
		return stream.MaxID(), nil
	}
	return parseIDOr(arg, seq)
}

// parseEdge reads one end of a range. After a "(" the ID itself is left out, by
// taking a step inwards.
func parseEdge(arg []byte, seq uint64, inwards func(stream.ID) (stream.ID, bool), errNoRoom error) (stream.ID, error) {
	if len(arg) < 2 || arg[0] != '(' {
		return parseBound(arg, seq)
	}
	id, err := parseIDOr(arg[1:], seq)
	if err != nil {
		return id, err
	}
	if id, ok := inwards(id); ok {
		return id, nil
	}
	return id, errNoRoom
}

func parseStart(arg []byte) (stream.ID, error) {
	return parseEdge(arg, 0, stream.ID.Next, errInvalidStart)
}

// parseRange returns inclusive bounds.
func parseRange(startArg, endArg []byte) (start, end stream.ID, err error) {
	if start, err = parseStart(startArg); err == nil {
		end, err = parseEdge(endArg, math.MaxUint64, stream.ID.Prev, errInvalidEnd)
	}
	return start, end, err
}

// idList is IDs in binary, so that a call's scratch space can hold them.
type idList []byte

func (l idList) len() int { return len(l) / stream.KeySize }

func (l idList) at(i int) stream.ID {
	return stream.FromKey([stream.KeySize]byte(l[i*stream.KeySize:]))
}

func (l idList) with(id stream.ID) idList {
	key := id.Key()
	return append(l, key[:]...)
}

// parseIDs reads all of a command's IDs before it acts on any. With an error it
// returns those before the bad one.
func parseIDs(c *command.Call, args [][]byte) (idList, error) {
	c.Scratch = c.Scratch[:0]
	for _, arg := range args {
		id, err := parseID(arg)
		if err != nil {
			return c.Scratch, err
		}
		c.Scratch = idList(c.Scratch).with(id)
	}
	return c.Scratch, nil
}

// countedIDs returns the arguments of "IDS numids id ...", where numids is argument i.
func countedIDs(c *command.Call, i int, most int64, errCount, errTooFew error) ([][]byte, error) {
	n, err := c.IntBetween(i, 1, most, errCount)
	if err != nil {
		return nil, err
	}
	if rest := c.Args[i+1:]; n <= int64(len(rest)) {
		return rest[:n], nil
	}
	return nil, errTooFew
}

// withID adds an ID to an effect.
func withID(effect effects.Builder, id stream.ID) effects.Builder {
	var text [stream.MaxIDText]byte
	return effect.Bytes(id.Append(text[:0]))
}
