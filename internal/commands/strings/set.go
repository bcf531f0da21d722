package strings

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/object"
)

var set = command.Spec{
	Name: "set", Syntax: "key value [NX | XX | " + comparisonsSyntax + "] [GET] [" + timesSyntax + " | KEEPTTL]",
	Summary: "Stores a string, replacing a value of any type, if its conditions hold.",
	Flags:   command.Write | command.DenyOOM,
	Keys:    command.KeyAt(1, command.Update|command.Access|command.VariableFlags),
	FindKeys: func(args [][]byte, refs []command.KeyRef) []command.KeyRef {
		flags := command.Overwrite
		if mentions(args[3:], optGet) {
			flags = command.Update | command.Access
		} else if mentions(args[3:], optComparisons) {
			flags = command.Update
		}
		return append(refs, command.KeyRef{Index: 1, Flags: flags})
	},
	Foresee: foreseeCopy,
	Run: func(c *command.Call) error {
		if len(c.Args) > 3 {
			return setWithOptions(c)
		}
		store(c, c.Args[1], c.DB.FindToReplace(c.Args[1]), c.Args[2], keyspace.NoDeadline)
		return c.Reply.OK()
	},
}

// store gives a key, whose entry is old, a string and a deadline.
func store(c *command.Call, key []byte, old keyspace.Entry, value []byte, at int64) {
	c.DB.SetValue(key, old, object.StringCell(len(key), value), at)
	c.DB.Changed(key, keyspace.StringEvent, "set")
}

// storeUntil is store for the command's key and a new deadline. It reports false
// if that has passed, so that the key is gone.
func storeUntil(c *command.Call, old keyspace.Entry, value []byte, at int64) bool {
	if c.DB.AlreadyDue(at) {
		expireAtOnce(c, old, c.DB.Store.Lazy.Implicit)
		return false
	}
	store(c, c.Args[1], old, value, at)
	c.DB.Notify(c.Args[1], keyspace.GenericEvent, "expire")
	return true
}

// expireAtOnce stands in for writing a value whose deadline has passed.
func expireAtOnce(c *command.Call, old keyspace.Entry, lazy keyspace.Laziness) {
	c.DB.Store.Stats.ExpiredKeys++
	if old.Exists() {
		remove(c, old, lazy)
	}
}

// recordUntil records a SET whose deadline does not depend on when it is replayed.
func recordUntil(c *command.Call, value []byte, at int64) {
	c.Rewrite("SET").Bytes(c.Args[1], value).String("PXAT").Int(at)
}

func setWithOptions(c *command.Call) error {
	var o options
	if err := o.parse(c, 3, optNX|optXX|optComparisons|optGet|optTimes|optKeepTTL, 0); err != nil {
		return err
	}
	at, err := o.deadline(c)
	if err != nil {
		return err
	}
	key, value := c.Args[1], c.Args[2]
	if o.has(optGet) {
		if _, _, err := c.DB.String(key); err != nil {
			return err
		}
	}
	old := c.DB.FindToReplace(key)
	allowed, err := o.allow(c, old)
	switch {
	case err != nil:
	case o.has(optGet):
		err = replyValue(c, old)
	case allowed:
		c.Reply.OK()
	default:
		c.Reply.Null()
	}
	if !allowed {
		return err
	}

	if o.has(optTimes) {
		if storeUntil(c, old, value, at) && !o.has(optPXAT) {
			recordUntil(c, value, at)
		}
		return nil
	}
	if o.has(optKeepTTL) {
		at = old.Deadline()
	}
	store(c, key, old, value, at)
	if o.has(optGet) {
		recordWithoutGet(c)
	}
	return nil
}

func recordWithoutGet(c *command.Call) {
	effect := c.Rewrite("SET").Bytes(c.Args[1:3]...)
	for i := 3; i < len(c.Args); i++ {
		switch found, _ := optionNamed(c.Args[i]); {
		case found&optWithValue != 0:
			effect.Bytes(c.Args[i : i+2]...)
			i++
		case found != optGet:
			effect.Bytes(c.Args[i])
		}
	}
}

var setnx = command.Spec{
	Name: "setnx", Syntax: "key value",
	Summary: "Stores a string unless the key exists.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.KeyOW|command.KeyInsert),
	Run: func(c *command.Call) error {
		old := c.DB.FindToReplace(c.Args[1])
		if !old.Exists() {
			store(c, c.Args[1], old, c.Args[2], keyspace.NoDeadline)
		}
		return c.Reply.Flag(!old.Exists())
	},
}

func setFor(name string, unit command.TimeUnit, units string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: "key " + units + " value",
		Summary: "Stores a string that expires after some " + units + ".",
		Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Overwrite),
		Run: func(c *command.Call) error {
			at, err := parseDeadline(c, 2, unit)
			if err != nil {
				return err
			}
			if storeUntil(c, c.DB.FindToReplace(c.Args[1]), c.Args[3], at) {
				recordUntil(c, c.Args[3], at)
			}
			return c.Reply.OK()
		},
	}
}

var getset = command.Spec{
	Name: "getset", Syntax: "key value",
	Summary: "Stores a string and returns the one it replaces.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Update|command.Access),
	Run: func(c *command.Call) error {
		key := c.Args[1]
		if err := replyValue(c, c.DB.Find(key)); err != nil {
			return err
		}
		store(c, key, c.DB.FindToReplace(key), c.Args[2], keyspace.NoDeadline)
		c.Rewrite("SET").Bytes(c.Args[1:]...)
		return nil
	},
}
