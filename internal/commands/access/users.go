package access

import (
	"goredis/internal/acl"
	"goredis/internal/command"
	"goredis/internal/resp"
)

func (f family) setUser(c *command.Call) error {
	return replyOK(c, f.guard.SetUser(string(c.Args[2]), c.Words(3)...))
}

func (f family) deleteUsers(c *command.Call) error {
	deleted, err := f.guard.DeleteUsers(c.Words(2)...)
	if err != nil {
		return err
	}
	return c.Reply.Int(deleted)
}

func (f family) eachUser(text func(*acl.User) string) func(c *command.Call) error {
	return func(c *command.Call) error {
		users := f.guard.Users()
		c.Reply.Array(len(users))
		for _, u := range users {
			c.Reply.BulkString(text(u))
		}
		return nil
	}
}

func (f family) getUser(c *command.Call) error {
	u, w := f.guard.User(string(c.Args[2])), c.Reply
	if u == nil {
		return w.Null()
	}
	w.Map(6)
	w.BulkString("flags")
	w.Set(len(u.Flags()))
	writeBulks(w, u.Flags()...)
	w.BulkString("passwords")
	w.Strings(u.Hashes...)
	writeSelector(w, &u.Selectors[0])
	w.BulkString("selectors")
	w.Array(len(u.Selectors) - 1)
	for _, s := range u.Selectors[1:] {
		w.Map(3)
		writeSelector(w, &s)
	}
	return nil
}

func writeSelector(w *resp.Writer, s *acl.Selector) {
	writeBulks(w, "commands", s.Commands(), "keys", s.Keys(), "channels", s.Channels())
}

func writeBulks(w *resp.Writer, texts ...string) {
	for _, text := range texts {
		w.BulkString(text)
	}
}

func (f family) dryRun(c *command.Call) error {
	u, args := f.guard.User(string(c.Args[2])), c.Args[3:]
	cmd := f.table.Lookup(args)
	switch {
	case u == nil:
		return resp.Errorf("ERR User '%s' not found", c.Args[2])
	case cmd == nil:
		return resp.Errorf("ERR Command '%s' not found", args[0])
	case !cmd.Accepts(len(args)):
		return cmd.ArityError()
	}
	if objection := u.Objection(cmd, args); objection != "" {
		return c.Reply.BulkString(objection)
	}
	return c.Reply.OK()
}
