package streams

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

const (
	errTwoAttempts     = resp.Error("ERR syntax error, IDMP/IDMPAUTO specified multiple times")
	errAttemptWithID   = resp.Error("ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs")
	errAutoNoProducer  = resp.Error("ERR syntax error, IDMPAUTO requires a non-empty producer ID")
	errIdmpNoProducer  = resp.Error("ERR syntax error, IDMP requires a non-empty producer ID")
	errIdmpNoIID       = resp.Error("ERR syntax error, IDMP requires a non-empty idempotent ID")
	errEmptyProducer   = resp.Error("ERR producer ID must be non-empty")
	errEmptyIID        = resp.Error("ERR idempotent ID must be non-empty")
	errNoSuchEntry     = resp.Error("ERR No such message in stream")
	errReceiptConflict = resp.Error("ERR IID already exists for this producer with a different stream ID")
	errNoParameter     = resp.Error("ERR At least one parameter must be specified")
)

// attempt is the IDMP or IDMPAUTO option of XADD.
type attempt struct {
	producer []byte // nil without the option
	iid      []byte // nil until computed, for IDMPAUTO
}

// parse is like [trimOptions.parse].
func (a *attempt) parse(c *command.Call, i int) (used int, err error) {
	errNoProducer := errIdmpNoProducer
	switch {
	case c.Is(i, "idmpauto") && i+1 < len(c.Args):
		used, errNoProducer = 2, errAutoNoProducer
	case c.Is(i, "idmp") && i+2 < len(c.Args):
		used, a.iid = 3, c.Args[i+2]
	default:
		return 0, nil
	}
	switch {
	case a.producer != nil:
		err = errTwoAttempts
	case len(c.Args[i+1]) == 0:
		err = errNoProducer
	case used == 3 && len(a.iid) == 0:
		err = errIdmpNoIID
	}
	a.producer = c.Args[i+1]
	return used, err
}

// recognise returns the ID of the entry that an earlier try added, and counts the retry.
func (a *attempt) recognise(c *command.Call, s stream.Stream) (id stream.ID, retried bool) {
	// A first try is propagated with its ID, so a replayed "*" was a retry, even if
	// the window has closed since.
	if id, retried = s.Receipt(a.producer, a.iid, c.DB.Now()); !retried && !isReplayed(c) {
		return id, false
	}
	s.SetDedupCounts(s.Dedup().Added, s.Dedup().Duplicates+1)
	changedBookkeeping(c, 1)
	return id, true
}

// contentIID returns the IID for IDMPAUTO, in the call's scratch space: a
// 128-bit digest of the pairs, in any order. Receipts are saved in RDB files,
// so it has to be the digest that Redis computes.
func contentIID(c *command.Call, pairs [][]byte) []byte {
	var sum, xor xxh3.Uint128
	for i := 0; i < len(pairs); i += 2 {
		field, value := pairs[i], pairs[i+1]
		c.Scratch = binary.LittleEndian.AppendUint64(append(c.Scratch[:0], field...), uint64(len(field)))
		c.Scratch = append(c.Scratch, value...)
		hash := xxh3.Hash128(c.Scratch)
		sum.Lo, sum.Hi = sum.Lo+hash.Lo, sum.Hi+hash.Hi
		xor.Lo, xor.Hi = xor.Lo^hash.Lo, xor.Hi^hash.Hi
	}
	c.Scratch = binary.LittleEndian.AppendUint64(c.Scratch[:0], sum.Lo^bits.RotateLeft64(xor.Hi, 1))
	c.Scratch = binary.LittleEndian.AppendUint64(c.Scratch, sum.Hi^bits.RotateLeft64(xor.Lo, 1))
	return c.Scratch
}

var xidmprecord = command.Spec{
	Name: "xidmprecord", Syntax: "key pid iid stream-id",
	Summary: "Records that a producer added an existing entry. Redis's rewritten AOF uses it.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		key, producer, iid := c.Args[1], c.Args[2], c.Args[3]
		id, err := parseID(c.Args[4])
		switch {
		case err != nil:
			return err
		case len(producer) == 0:
			return errEmptyProducer
		case len(iid) == 0:
			return errEmptyIID
		}
		s, err := lookup(writable).existing(c, key)
		if err != nil {
			return err
		}
		if !s.Contains(id) {
			return errNoSuchEntry
		}
		switch recorded, found := s.Receipt(producer, iid, c.DB.Now()); {
		case !found:
			s.AddReceipt(producer, iid, id)
			changedBookkeeping(c, 1)
		case recorded != id:
			return errReceiptConflict
		}
		return c.Reply.OK()
	},
}

var xcfgset = command.Spec{
	Name: "xcfgset", Syntax: "key [IDMP-DURATION seconds] [IDMP-MAXSIZE count]",
	Summary: "Sets how long a stream recognises retried XADDs. A change forgets those it knows.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		s, err := lookup(writable).existing(c, c.Args[1])
		if err != nil {
			return err
		}
		if len(c.Args) == 2 {
			return errNoParameter
		}
		var w stream.Window
		for i := 2; i < len(c.Args) && err == nil; i += 2 {
			switch hasValue := i+1 < len(c.Args); {
			case hasValue && c.Is(i, "idmp-duration"):
				err = parseWindowBound(c, i+1, &w.Seconds, "IDMP-DURATION", stream.MaxWindowSeconds, "seconds")
			case hasValue && c.Is(i, "idmp-maxsize"):
				err = parseWindowBound(c, i+1, &w.Size, "IDMP-MAXSIZE", stream.MaxWindowSize, "entries")
			default:
				err = command.ErrSyntax
			}
		}
		if err != nil {
			return err
		}
		if s.SetWindow(stream.Window{Seconds: cmp.Or(w.Seconds, s.Dedup().Seconds), Size: cmp.Or(w.Size, s.Dedup().Size)}) {
			changedBookkeeping(c, 1)
		}
		return c.Reply.OK()
	},
}

func parseWindowBound(c *command.Call, i int, bound *int, name string, most int64, unit string) error {
	if *bound != 0 {
		return resp.Errorf("ERR %s specified multiple times", name)
	}
	n, err := c.Int(i)
	if err == nil && (n < 1 || n > most) {
		return resp.Errorf("ERR %s must be between 1 and %d %s", name, most, unit)
	}
	*bound = int(n)
	return err
}
