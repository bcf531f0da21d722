package keys

import (
	"bytes"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

const errSameObject = resp.Error("ERR source and destination objects are the same")

var source = command.KeyAt(1, command.Delete|command.Access)

var rename = command.Spec{
	Name: "rename", Syntax: "key newkey", Summary: "Renames a key, replacing any key of the new name.",
	Flags: command.Write, Keys: source.And(command.KeyAt(2, command.Overwrite)),
	Run: func(c *command.Call) error {
		if _, err := renameKey(c, true); err != nil {
			return err
		}
		return c.Reply.OK()
	},
}

var renamenx = command.Spec{
	Name: "renamenx", Syntax: "key newkey", Summary: "Renames a key if the new name is free.",
	Flags: command.Write | command.Fast, Keys: source.And(command.KeyAt(2, command.KeyOW|command.KeyInsert)),
	Run: func(c *command.Call) error {
		renamed, err := renameKey(c, false)
		if err != nil {
			return err
		}
		return c.Reply.Flag(renamed)
	},
}

// target is the key that a value is about to be given to.
type target struct {
	db       *keyspace.DB
	key      []byte
	replaced bool
	oldType  object.Type
}

// vacate reports whether the key is free, after deleting it if replace is set.
func (t *target) vacate(replace bool) bool {
	e := t.db.FindToReplace(t.key)
	if e.Exists() && replace {
		t.replaced, t.oldType = true, e.Value().Type()
		t.db.Remove(e)
	}
	return replace || !e.Exists()
}

func (t *target) filled(e keyspace.Entry, event string) {
	t.db.Changed(t.key, keyspace.GenericEvent, event)
	if t.replaced {
		t.db.NotifyOverwrite(t.key, t.oldType, e.Value().Type())
	}
}

func renameKey(c *command.Call, replace bool) (bool, error) {
	from, to := c.Args[1], target{db: c.DB, key: c.Args[2]}
	e := c.DB.FindToReplace(from)
	if !e.Exists() {
		return false, command.ErrNoSuchKey
	}
	if bytes.Equal(from, to.key) || !to.vacate(replace) {
		return false, nil
	}
	e = c.DB.Rename(e, c.DB, to.key)
	c.DB.Report(keyspace.Change{Key: from, Class: keyspace.GenericEvent, Name: "rename_from", Modified: true})
	to.filled(e, "rename_to")
	return true, nil
}

var move = command.Spec{
	Name: "move", Syntax: "key db", Summary: "Moves a key to another database, if it is not there already.",
	Flags: command.Write | command.Fast, Keys: command.KeyAt(1, command.Update|command.Access),
	Run: func(c *command.Call) error {
		db, err := c.Database(2, nil)
		if err != nil {
			return err
		}
		if db == c.DB {
			return errSameObject
		}
		to := target{db: db, key: c.Args[1]}
		e := c.DB.FindToReplace(to.key)
		if !e.Exists() || !to.vacate(false) {
			return c.Reply.Int(0)
		}
		e = c.DB.Rename(e, db, to.key)
		c.DB.Report(keyspace.Change{Key: to.key, Class: keyspace.GenericEvent, Name: "move_from", Modified: true})
		to.filled(e, "move_to")
		return c.Reply.Int(1)
	},
}

var copyKey = command.Spec{
	Name: "copy", Syntax: "source destination [DB destination-db] [REPLACE]", Summary: "Copies a key's value and deadline to another key.",
	Flags: command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Read).And(command.KeyAt(2, command.Overwrite)),
	Run: func(c *command.Call) (err error) {
		to, replace := target{db: c.DB, key: c.Args[2]}, false
		for i := 3; i < len(c.Args); i++ {
			switch {
			case c.Is(i, "replace"):
				replace = true
			case c.Is(i, "db") && i+1 < len(c.Args):
				i++
				if to.db, err = c.Database(i, nil); err != nil {
					return err
				}
			default:
				return command.ErrSyntax
			}
		}
		if to.db == c.DB && bytes.Equal(c.Args[1], to.key) {
			return errSameObject
		}
		e := c.DB.Find(c.Args[1])
		if !e.Exists() {
			return c.Reply.Int(0)
		}
		const samples = 16
		if err := c.Afford(e.Value().Footprint(samples).Total()); err != nil {
			return err
		}
		if !to.vacate(replace) {
			return c.Reply.Int(0)
		}
		to.filled(to.db.Attach(to.key, keyspace.Entry{}, e.Value().Clone(), e.Deadline()), "copy_to")
		return c.Reply.Int(1)
	},
}
