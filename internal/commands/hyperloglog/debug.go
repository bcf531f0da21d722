package hyperloglog

import (
	"bytes"
	"fmt"

	"goredis/hll"
	"goredis/internal/command"
	"goredis/internal/resp"
)

const (
	errMissing   = resp.Error("ERR The specified key does not exist")
	errNotSparse = resp.Error("ERR HLL encoding is not sparse")
	errSwitch    = resp.Error("ERR Argument must be ON or OFF")
)

func (u *unions) pfdebug() *command.Spec {
	return &command.Spec{
		Name: "pfdebug", Syntax: "subcommand key",
		Summary: "Shows a HyperLogLog's insides (ENCODING, DECODE, GETREG), makes it dense (TODENSE), " +
			"or switches the vector kernels for unions (SIMD ON, SIMD OFF).",
		Flags: command.Write | command.DenyOOM | command.Admin, Keys: command.KeyAt(2, command.KeyRW|command.Access),
		Run: func(c *command.Call) error {
			switch {
			case !c.Is(1, "simd"):
				return debugKey(c)
			case c.Is(2, "on"):
				u.portable = false
				return c.Reply.Status("enabled")
			case c.Is(2, "off"):
				u.portable = true
				return c.Reply.Status("disabled")
			}
			return errSwitch
		},
	}
}

func debugKey(c *command.Call) error {
	_, sketch, err := openToChange(c, c.Args[2], c.DB.FindToReplace(c.Args[2]))
	switch {
	case err != nil:
		return err
	case sketch == nil:
		return errMissing
	case c.Is(1, "encoding"):
		return c.Reply.Status(sketch.Encoding())
	case c.Is(1, "decode"):
		return replyRuns(c, sketch)
	case !c.Is(1, "todense") && !c.Is(1, "getreg"):
		return resp.Errorf("ERR Unknown PFDEBUG subcommand '%.128s'", c.Args[1])
	}

	wasSparse := !sketch.IsDense()
	if wasSparse {
		if sketch, err = promote(c, c.Args[2]); err != nil {
			return err
		}
	}
	if c.Is(1, "todense") {
		return c.Reply.Flag(wasSparse)
	}
	c.Reply.Array(hll.RegisterCount)
	for register := range hll.RegisterCount {
		c.Reply.Int(int(sketch.DenseRank(register)))
	}
	return nil
}

func promote(c *command.Call, key []byte) (hll.Sketch, error) {
	change, err := begin(c, key)
	if err != nil || change.sketch.Promote() != nil {
		return nil, errCorrupt
	}
	change.finish(c, key)
	c.DB.Store.Dirty++ // propagated, but as in Redis it breaks no WATCH
	return change.sketch, nil
}

func replyRuns(c *command.Call, sketch hll.Sketch) error {
	if sketch.IsDense() {
		return errNotSparse
	}
	if len(sketch) > hll.HeaderSize+2*hll.RegisterCount { // more than a long opcode for every register
		return errCorrupt
	}
	var text []byte
	for _, run := range sketch.Runs() {
		switch {
		case run.Rank > 0:
			text = fmt.Appendf(text, "v:%d,%d ", run.Rank, run.Length)
		case run.Size == 1:
			text = fmt.Appendf(text, "z:%d ", run.Length)
		default:
			text = fmt.Appendf(text, "Z:%d ", run.Length)
		}
	}
	return c.Reply.Bulk(bytes.TrimSpace(text))
}

var pfselftest = command.Spec{
	Name:    "pfselftest",
	Summary: "Checks the HyperLogLog code on this machine.",
	Flags:   command.Admin,
	Run: func(c *command.Call) error {
		if err := hll.SelfTest(uint64(c.DB.Now())); err != nil {
			return resp.Errorf("ERR TESTFAILED %v", err)
		}
		return c.Reply.OK()
	},
}
