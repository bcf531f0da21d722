package bitmaps

import (
	"bytes"

	"goredis/internal/bitmap"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errFieldType = resp.Error("ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")
	errOverflow  = resp.Error("ERR Invalid OVERFLOW type specified")
	errReadOnly  = resp.Error("ERR BITFIELD_RO only supports the GET subcommand")
)

var bitfield = command.Spec{
	Name: "bitfield",
	Syntax: "key [<GET encoding offset | [OVERFLOW <WRAP | SAT | FAIL>] " +
		"<SET encoding offset value | INCRBY encoding offset increment>> ...]",
	Summary: "Reads, sets and adds to integers of any width at any bit offset of a string.",
	Flags:   command.Write | command.DenyOOM,
	Keys:    command.KeyAt(1, command.Update|command.Access|command.VariableFlags),
	FindKeys: func(args [][]byte, refs []command.KeyRef) []command.KeyRef {
		for rest := args[2:]; len(rest) > 0; {
			switch {
			case command.Is(rest[0], "get") && len(rest) >= 3:
				rest = rest[3:]
			case command.Is(rest[0], "overflow") && len(rest) >= 2:
				rest = rest[2:]
			default:
				return append(refs, command.KeyRef{Index: 1, Flags: command.Update | command.Access})
			}
		}
		return append(refs, command.KeyRef{Index: 1, Flags: command.Read})
	},
	Foresee: foreseeField,
	Run:     runSteps,
}

var bitfieldRO = command.Spec{
	Name: "bitfield_ro", Syntax: "key [GET encoding offset ...]",
	Summary: "Reads integers of any width at any bit offset of a string.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Foresee: foreseeField,
	Run:     runSteps,
}

type action uint8

const (
	getField action = iota
	setField
	addToField
)

// A step is one GET, SET or INCRBY.
type step struct {
	action   action
	overflow bitmap.Overflow
	field    bitmap.Field
	offset   int
	operand  int64
}

// end returns the length of the shortest string that holds the field.
func (s step) end() int { return (s.offset + int(s.field.Bits) + 7) / 8 }

func runSteps(c *command.Call) error {
	steps, err := parseSteps(c, make([]step, 0, 8))
	if err != nil {
		return err
	}
	length := 0
	for _, s := range steps {
		if s.action != getField {
			length = max(length, s.end())
		}
	}
	switch {
	case length == 0:
		return readFields(c, steps)
	case c.Command.Is(command.ReadOnly):
		return errReadOnly
	}

	value, grew, err := grown(c, length)
	if err != nil {
		return err
	}
	changes := 0
	c.Reply.Array(len(steps))
	for _, s := range steps {
		if written, differs := s.run(c.Reply, value); differs || written && grew {
			changes++
		}
	}
	if changes > 0 {
		c.DB.ChangedMany(c.Args[1], keyspace.StringEvent, "setbit", changes)
	} else if grew {
		c.DB.Store.Dirty++ // Redis forgets this, and its replicas keep the shorter string
	}
	return nil
}

func readFields(c *command.Call, steps []step) error {
	text, _, err := c.ReadString(1)
	if err != nil {
		return err
	}
	c.Reply.Array(len(steps))
	for _, s := range steps {
		c.Reply.Int64(s.field.Get(text, s.offset))
	}
	return nil
}

// run writes the step's reply, and reports whether it wrote its field, and with another value.
func (s step) run(w *resp.Writer, value object.String) (written, differs bool) {
	old := s.field.Get(value.Bytes(nil), s.offset)
	next, reply, accepted := old, old, true
	switch s.action {
	case getField:
	case setField:
		next, accepted = s.field.Fit(s.operand, s.overflow)
	case addToField:
		next, accepted = s.field.Add(old, s.operand, s.overflow)
		reply = next
	}
	if !accepted {
		w.Null()
		return false, false
	}
	w.Int64(reply)
	if next != old {
		s.field.Set(value.Modify(s.offset/8, s.end()-s.offset/8), s.offset%8, next)
	}
	return s.action != getField, next != old
}

func parseSteps(c *command.Call, steps []step) (_ []step, err error) {
	var s step // its overflow carries on to later steps
	for i := 2; i < len(c.Args); {
		switch left := len(c.Args) - i - 1; {
		case c.Is(i, "get") && left >= 2:
			s.action = getField
		case c.Is(i, "set") && left >= 3:
			s.action = setField
		case c.Is(i, "incrby") && left >= 3:
			s.action = addToField
		case c.Is(i, "overflow") && left >= 1:
			if s.overflow, err = parseOverflow(c.Args[i+1]); err != nil {
				return nil, err
			}
			i += 2
			continue
		default:
			return nil, command.ErrSyntax
		}
		if s.field, s.offset, err = parseField(c.Args[i+1], c.Args[i+2], c.MaxStringBytes()); err != nil {
			return nil, err
		}
		if i += 3; s.action != getField {
			if s.operand, err = c.Int(i); err != nil {
				return nil, err
			}
			i++
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func parseOverflow(arg []byte) (bitmap.Overflow, error) {
	switch {
	case command.Is(arg, "wrap"):
		return bitmap.Wrap, nil
	case command.Is(arg, "sat"):
		return bitmap.Saturate, nil
	case command.Is(arg, "fail"):
		return bitmap.Fail, nil
	}
	return 0, errOverflow
}

// parseField reads a type such as i16 or u8, and an offset in bits or, after a #, in fields.
func parseField(kind, position []byte, maxBytes int) (field bitmap.Field, offset int, err error) {
	if len(kind) == 0 || kind[0] != 'i' && kind[0] != 'u' {
		return field, 0, errFieldType
	}
	bits, ok := number.ParseInt(kind[1:])
	field = bitmap.Field{Bits: uint8(bits), Signed: kind[0] == 'i'}
	if !ok || bits < 1 || bits > 64 || bits == 64 && !field.Signed {
		return field, 0, errFieldType
	}
	if index, inFields := bytes.CutPrefix(position, []byte("#")); inFields {
		offset, err = parseOffset(index, int(bits), maxBytes)
	} else {
		offset, err = parseOffset(position, 1, maxBytes)
	}
	return field, offset, err
}
