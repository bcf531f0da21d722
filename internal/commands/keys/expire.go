package keys

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

// condition is the options of EXPIRE.
type condition struct{ nx, xx, gt, lt bool }

func parseCondition(c *command.Call) (when condition, err error) {
	for i := 3; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "nx"):
			when.nx = true
		case c.Is(i, "xx"):
			when.xx = true
		case c.Is(i, "gt"):
			when.gt = true
		case c.Is(i, "lt"):
			when.lt = true
		default:
			return when, resp.Errorf("ERR Unsupported option %s", c.Args[i])
		}
	}
	switch {
	case when.nx && (when.xx || when.gt || when.lt):
		err = resp.Error("ERR NX and XX, GT or LT options at the same time are not compatible")
	case when.gt && when.lt:
		err = resp.Error("ERR GT and LT options at the same time are not compatible")
	}
	return when, err
}

// holds takes a key without a deadline to live for ever.
func (when condition) holds(current, wanted int64) bool {
	if current == keyspace.NoDeadline {
		return !when.xx && !when.gt
	}
	return !when.nx && (!when.gt || wanted > current) && (!when.lt || wanted < current)
}

func expireIn(name string, unit command.TimeUnit, argument, summary string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: "key " + argument + " [NX | XX | GT | LT]", Summary: summary,
		Flags: command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
		Run: func(c *command.Call) error { return expire(c, unit) },
	}
}

func expire(c *command.Call, unit command.TimeUnit) error {
	when, err := parseCondition(c)
	if err != nil {
		return err
	}
	n, err := c.Int(2)
	if err != nil {
		return err
	}
	at, fits := unit.Deadline(n, c.DB.Now())
	if !fits {
		return c.InvalidExpireTime()
	}
	key := c.Args[1]
	e := c.DB.FindToReplace(key)
	if !e.Exists() || !when.holds(e.Deadline(), at) {
		return c.Reply.Int(0)
	}
	if c.DB.AlreadyDue(at) {
		c.DB.Remove(e)
		c.DB.Changed(key, keyspace.GenericEvent, "del")
		c.Rewrite(c.DB.Store.Lazy.Expiry.Command()).Bytes(key)
		return c.Reply.Int(1)
	}
	c.DB.SetDeadline(e, max(at, 0))
	c.DB.Changed(key, keyspace.GenericEvent, "expire")
	if unit != command.PXAT {
		c.Rewrite("PEXPIREAT").Bytes(key).Int(at).Bytes(c.Args[3:]...)
	}
	return c.Reply.Int(1)
}

func deadlineIn(name string, unit command.TimeUnit, summary string) *command.Spec {
	relative := unit == command.EX || unit == command.PX
	spec := &command.Spec{
		Name: name, Syntax: "key", Summary: summary, Flags: command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
		Run: func(c *command.Call) error {
			e := c.DB.Peek(c.Args[1])
			millis := e.Deadline()
			switch {
			case !e.Exists():
				return c.Reply.Int(-2)
			case millis == keyspace.NoDeadline:
				return c.Reply.Int(-1)
			case relative:
				millis = max(millis-c.DB.Now(), 0)
			}
			if unit == command.PX || unit == command.PXAT {
				return c.Reply.Int64(millis)
			}
			return c.Reply.Int64(int64((uint64(millis) + 500) / 1000))
		},
	}
	if relative {
		spec.Tips = []string{"nondeterministic_output"}
	}
	return spec
}

var persist = command.Spec{
	Name: "persist", Syntax: "key", Summary: "Removes a key's deadline.",
	Flags: command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		e := c.DB.FindToReplace(c.Args[1])
		if e.Deadline() == keyspace.NoDeadline {
			return c.Reply.Int(0)
		}
		c.DB.SetDeadline(e, keyspace.NoDeadline)
		c.DB.Changed(c.Args[1], keyspace.GenericEvent, "persist")
		return c.Reply.Int(1)
	},
}
