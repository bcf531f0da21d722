package strings

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/object"
)

var get = command.Spec{
	Name: "get", Syntax: "key",
	Summary: "Returns a string.",
	Flags:   command.ReadOnly | command.Fast | command.Lends, Keys: command.KeyAt(1, command.Read),
	Foresee: foreseeCopy,
	Run:     func(c *command.Call) error { return replyValue(c, c.DB.Find(c.Args[1])) },
}

// foreseeCopy predicts a copy out of a string, or over it. The processor follows
// a longer one by itself.
func foreseeCopy(f *object.Forecast, value object.Object, _ [][]byte) { f.Bytes(value, 0, 512) }

// replyValue writes the entry's string, or a null if there is no entry.
func replyValue(c *command.Call, e keyspace.Entry) error {
	s, found, err := e.AsString()
	if !found {
		return c.Reply.NullOr(err)
	}
	return c.Reply.LentBulk(c.Text(s))
}

var mget = command.Spec{
	Name: "mget", Syntax: "key [key ...]",
	Summary: "Returns several strings, with a null for each key that holds none.",
	Flags:   command.ReadOnly | command.Fast | command.Lends, Keys: command.KeysFrom(1, command.Read),
	Tips: []string{"request_policy:multi_shard"},
	Run: func(c *command.Call) error {
		c.Reply.Array(len(c.Args) - 1)
		c.DB.FindEach(c.Args[1:], func(e keyspace.Entry) {
			if e.Exists() && e.Value().Type() == object.StringType {
				c.Reply.LentBulk(c.Text(object.String{Object: e.Value()}))
			} else {
				c.Reply.Null()
			}
		})
		return nil
	},
}

var getdel = command.Spec{
	Name: "getdel", Syntax: "key",
	Summary: "Returns a string and deletes it.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete|command.Access),
	Run: func(c *command.Call) error {
		e := c.DB.Find(c.Args[1])
		if err := replyValue(c, e); err != nil || !e.Exists() {
			return err
		}
		remove(c, e, false)
		return nil
	},
}

// remove deletes the command's key, whose entry is e, and records that as a DEL or UNLINK.
func remove(c *command.Call, e keyspace.Entry, lazy keyspace.Laziness) {
	c.DB.Remove(e)
	c.DB.Changed(c.Args[1], keyspace.GenericEvent, "del")
	c.Rewrite(lazy.Command()).Bytes(c.Args[1])
}

var getex = command.Spec{
	Name: "getex", Syntax: "key [" + timesSyntax + " | PERSIST]",
	Summary: "Returns a string and changes when it expires.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update|command.Access),
	Run: func(c *command.Call) error {
		var o options
		if err := o.parse(c, 2, optTimes|optPersist, 0); err != nil {
			return err
		}
		key := c.Args[1]
		e := c.DB.Find(key)
		s, found, err := e.AsString()
		if !found {
			return c.Reply.NullOr(err)
		}
		at, err := o.deadline(c)
		if err != nil {
			return err
		}
		c.Reply.Bulk(c.Text(s))
		switch {
		case o.has(optTimes) && c.DB.AlreadyDue(at):
			remove(c, e, c.DB.Store.Lazy.Expiry)
		case o.has(optTimes):
			c.DB.SetDeadline(e, at)
			c.DB.Changed(key, keyspace.GenericEvent, "expire")
			c.Rewrite("PEXPIREAT").Bytes(key).Int(at)
		case o.has(optPersist) && e.Deadline() != keyspace.NoDeadline:
			c.DB.SetDeadline(e, keyspace.NoDeadline)
			c.DB.Changed(key, keyspace.GenericEvent, "persist")
			c.Rewrite("PERSIST").Bytes(key)
		}
		return nil
	},
}
