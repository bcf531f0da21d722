package hashes

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errValueNotInteger = resp.Error("ERR hash value is not an integer")
	errValueNotFloat   = resp.Error("ERR hash value is not a float")
	errOverflow        = resp.Error("ERR increment or decrement would overflow")
	errInfiniteStep    = resp.Error("ERR value is NaN or Infinity")
	errInfiniteSum     = resp.Error("ERR increment would produce NaN or Infinity")
)

const growing = command.Write | command.DenyOOM | command.Fast

var hset = command.Spec{
	Name: "hset", Syntax: "key field value [field value ...]",
	Summary: "Sets fields of a hash, clearing their deadlines, and counts the new ones.",
	Flags:   growing, Keys: command.KeyAt(1, command.Update),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		added, err := setFields(c)
		if err != nil {
			return err
		}
		return c.Reply.Int(added)
	},
}

var hmset = command.Spec{
	Name: "hmset", Syntax: "key field value [field value ...]",
	Summary: "Is HSET with OK for its reply.",
	Flags:   growing, Keys: command.KeyAt(1, command.Update),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		if _, err := setFields(c); err != nil {
			return err
		}
		return c.Reply.OK()
	},
}

func setFields(c *command.Call) (added int, err error) {
	pairs := c.Args[2:]
	if len(pairs)%2 != 0 {
		return 0, c.Command.ArityError()
	}
	hash, err := hashForWrite(c)
	if err != nil {
		return 0, err
	}
	hash.Expect(pairs)
	edit := c.DB.EditHash(c.Args[1], hash)
	for i, name := range hash.Prefetched(pairs, 2) {
		if hash.Set(name, pairs[i+1], object.NoFieldDeadline) {
			added++
		}
		edit.Note(keyspace.FieldSet, name)
	}
	edit.Finish()
	return added, nil
}

// slot is the field that a command names after its key, ready to be written.
type slot struct {
	hash  object.Hash
	field object.Field
	live  bool
}

// open finds the slot, creating the hash if need be. The command must then
// fill it, unless it is live.
func (s *slot) open(c *command.Call) (err error) {
	if s.hash, err = hashForWrite(c); err != nil {
		return err
	}
	var gone bool
	if s.field, s.live, gone = c.DB.LiveField(c.Args[1], s.hash, c.Args[2]); gone {
		s.hash = create(c)
		s.field = s.hash.Find(c.Args[2])
	}
	return nil
}

// fill sets the value. A live field keeps its deadline.
func (s *slot) fill(c *command.Call, value []byte, event keyspace.FieldEvent) {
	deadline := int64(object.NoFieldDeadline)
	if s.live {
		deadline = s.field.Deadline
	}
	s.hash.Put(&s.field, value, deadline)
	edit := c.DB.EditHash(c.Args[1], s.hash)
	edit.Note(event, c.Args[2])
	edit.Finish()
}

var hsetnx = command.Spec{
	Name: "hsetnx", Syntax: "key field value",
	Summary: "Sets a field only if the hash does not have it.",
	Flags:   growing, Keys: command.KeyAt(1, command.Insert),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		var s slot
		if err := s.open(c); err != nil || s.live {
			return c.Reply.ZeroOr(err)
		}
		s.fill(c, c.Args[3], keyspace.FieldSet)
		return c.Reply.Int(1)
	},
}

var hincrby = command.Spec{
	Name: "hincrby", Syntax: "key field increment",
	Summary: "Adds to the integer in a field, starting from 0.",
	Flags:   growing, Keys: command.KeyAt(1, command.Update|command.Access),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		sum, err := c.Int(3)
		if err != nil {
			return err
		}
		var s slot
		if err := s.open(c); err != nil {
			return err
		}
		if s.live {
			old, ok := number.ParseInt(s.field.Value)
			if !ok {
				return errValueNotInteger
			}
			if (old+sum > old) != (sum > 0) {
				return errOverflow
			}
			sum += old
		}
		c.Scratch = number.AppendInt(c.Scratch[:0], sum)
		s.fill(c, c.Scratch, keyspace.FieldIncremented)
		return c.Reply.Int64(sum)
	},
}

var hincrbyfloat = command.Spec{
	Name: "hincrbyfloat", Syntax: "key field increment",
	Summary: "Adds to the decimal number in a field, starting from 0.",
	Flags:   growing, Keys: command.KeyAt(1, command.Update|command.Access),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		step, ok := number.ParseExtended(c.Args[3])
		if !ok {
			return command.ErrNotFloat
		}
		if step.IsInf() {
			return errInfiniteStep
		}
		var s slot
		if err := s.open(c); err != nil {
			return err
		}
		var old number.Extended
		if s.live {
			if old, ok = number.ParseExtended(s.field.Value); !ok {
				return errValueNotFloat
			}
		}
		sum, finite := old.Add(step)
		if !finite {
			return errInfiniteSum
		}
		c.Scratch = number.AppendExtended(c.Scratch[:0], sum)
		s.fill(c, c.Scratch, keyspace.FieldIncrementedByFloat)
		// A replica gets the result, in case its arithmetic differs.
		c.Rewrite("HSETEX").Bytes(c.Args[1]).String("KEEPTTL").String("FIELDS").Int(1).Bytes(c.Args[2], c.Scratch)
		return c.Reply.Bulk(c.Scratch)
	},
}

var hdel = command.Spec{
	Name: "hdel", Syntax: "key field [field ...]",
	Summary: "Removes fields from a hash, and deletes it if none is left.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		hash, found, err := c.DB.HashForWrite(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		edit := c.DB.EditHash(c.Args[1], hash)
		for _, name := range hash.Prefetched(c.Args[2:], 1) {
			if f := hash.Find(name); f.Exists() {
				hash.Remove(&f)
				edit.Note(keyspace.FieldDeleted, name)
			}
		}
		c.Reply.Int(len(edit.Noted(keyspace.FieldDeleted)))
		edit.Finish()
		return nil
	},
}

var hgetdel = command.Spec{
	Name: "hgetdel", Syntax: "key " + fieldsSyntax,
	Summary: "Removes fields from a hash, and returns their values.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete|command.Access),
	Run: func(c *command.Call) error {
		hash, names, err := hashAndFields(c, (*keyspace.DB).HashForWrite)
		if err != nil || !hash.Exists() {
			return writeNulls(c.Reply, len(names), err)
		}
		edit := c.DB.EditHash(c.Args[1], hash)
		writeValues(c.Reply, edit, hash, names, func(f object.Field) {
			hash.Remove(&f)
			edit.Note(keyspace.FieldDeleted, f.Name)
		})
		if len(edit.Noted(keyspace.FieldDeleted)) > 0 {
			c.Rewrite("HDEL").Bytes(c.Args[1]).Bytes(names...)
		}
		edit.Finish()
		return nil
	},
}
