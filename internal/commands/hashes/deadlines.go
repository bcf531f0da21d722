package hashes

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// What the deadline commands answer for each field.
const (
	noSuchField = -2
	noDeadline  = -1
	notAllowed  = 0
	changed     = 1
	deleted     = 2
)

// writeNoSuchFields is the reply about some fields of a missing key, unless there is an error.
func writeNoSuchFields(w *resp.Writer, count int, err error) error {
	if err != nil {
		return err
	}
	w.Array(count)
	for range count {
		w.Int(noSuchField)
	}
	return nil
}

// giveDeadline sets the deadline of a field of a timed hash, or deletes the
// field if that time has come.
func giveDeadline(c *command.Call, edit *keyspace.HashEdit, hash object.Hash, f *object.Field, at int64) (outcome int) {
	if !c.DB.AlreadyDue(at) {
		hash.SetDeadline(f, at)
		edit.Note(keyspace.FieldDeadlineSet, f.Name)
		return changed
	}
	hash.Remove(f)
	edit.Note(keyspace.FieldDeleted, f.Name)
	c.Rewrite("HDEL").Bytes(c.Args[1], f.Name)
	c.DB.Store.Stats.ExpiredFields++
	return deleted
}

// persist clears a field's deadline.
func persist(edit *keyspace.HashEdit, hash object.Hash, f *object.Field) (outcome int) {
	if f.Deadline == object.NoFieldDeadline {
		return noDeadline
	}
	hash.SetDeadline(f, object.NoFieldDeadline)
	edit.Note(keyspace.FieldPersisted, f.Name)
	return changed
}

var (
	hexpire    = expireSpec("hexpire", command.EX, "seconds", "Makes fields expire after some seconds.")
	hpexpire   = expireSpec("hpexpire", command.PX, "milliseconds", "Makes fields expire after some milliseconds.")
	hexpireat  = expireSpec("hexpireat", command.EXAT, "unix-time-seconds", "Makes fields expire at a Unix time in seconds.")
	hpexpireat = expireSpec("hpexpireat", command.PXAT, "unix-time-milliseconds", "Makes fields expire at a Unix time in milliseconds.")
)

func expireSpec(name string, unit command.TimeUnit, time, summary string) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key " + time + " [NX | XX | GT | LT] " + fieldsSyntax, Summary: summary,
		Flags: command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
		Run: func(c *command.Call) error { return expire(c, unit) },
	}
}

func expire(c *command.Call, unit command.TimeUnit) error {
	hash, found, err := c.DB.HashForWrite(c.Args[1])
	if err != nil {
		return err
	}
	at, err := parseDeadline(c, 2, unit)
	if err != nil {
		return err
	}
	fields, cond, err := parseExpireOptions(c)
	if err != nil || !found {
		return writeNoSuchFields(c.Reply, len(fields.args), err)
	}
	hash.MakeTimed()
	edit := c.DB.EditHash(c.Args[1], hash)
	c.Reply.Array(len(fields.args))
	for _, name := range hash.Prefetched(fields.args, 1) {
		switch f := hash.Find(name); {
		case !f.Exists():
			c.Reply.Int(noSuchField)
		case !cond.allows(f.Deadline, at):
			c.Reply.Int(notAllowed)
		default:
			c.Reply.Int(giveDeadline(c, edit, hash, &f, at))
		}
	}
	if names := edit.Noted(keyspace.FieldDeadlineSet); len(names) > 0 {
		c.Rewrite("HPEXPIREAT").Bytes(c.Args[1]).Int(at).Bytes(c.Args[3 : fields.at+1]...).
			Int(int64(len(names))).Bytes(names...).Bytes(c.Args[fields.last()+1:]...)
	}
	edit.Finish()
	return nil
}

var hpersist = command.Spec{
	Name: "hpersist", Syntax: "key " + fieldsSyntax,
	Summary: "Clears the deadlines of fields.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		hash, names, err := hashAndFields(c, (*keyspace.DB).HashForWrite)
		if err != nil || !hash.Exists() {
			return writeNoSuchFields(c.Reply, len(names), err)
		}
		edit := c.DB.EditHash(c.Args[1], hash)
		c.Reply.Array(len(names))
		for _, name := range hash.Prefetched(names, 1) {
			if f := hash.Find(name); !f.Exists() || c.DB.FieldExpired(&f) {
				c.Reply.Int(noSuchField)
			} else {
				c.Reply.Int(persist(edit, hash, &f))
			}
		}
		edit.Finish()
		return nil
	},
}

var (
	httl         = timeSpec("httl", command.EX, "Returns the seconds that fields have left.")
	hpttl        = timeSpec("hpttl", command.PX, "Returns the milliseconds that fields have left.")
	hexpiretime  = timeSpec("hexpiretime", command.EXAT, "Returns the deadlines of fields, as Unix times in seconds.")
	hpexpiretime = timeSpec("hpexpiretime", command.PXAT, "Returns the deadlines of fields, as Unix times in milliseconds.")
)

func isRelative(unit command.TimeUnit) bool { return unit == command.EX || unit == command.PX }

func timeSpec(name string, unit command.TimeUnit, summary string) command.Spec {
	spec := command.Spec{
		Name: name, Syntax: "key " + fieldsSyntax, Summary: summary,
		Flags: command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
		Run: func(c *command.Call) error { return replyTimes(c, unit) },
	}
	if isRelative(unit) {
		spec.Tips = []string{"nondeterministic_output"}
	}
	return spec
}

func replyTimes(c *command.Call, unit command.TimeUnit) error {
	hash, names, err := hashAndFields(c, (*keyspace.DB).Hash)
	if err != nil || !hash.Exists() {
		return writeNoSuchFields(c.Reply, len(names), err)
	}
	origin, millis := int64(0), int64(1)
	if isRelative(unit) {
		origin = c.DB.Now()
	}
	if unit == command.EX || unit == command.EXAT {
		millis = 1000
	}
	c.Reply.Array(len(names))
	for _, name := range hash.Prefetched(names, 1) {
		switch f := hash.Find(name); {
		case !f.Exists() || f.IsDue(c.DB.Now()):
			c.Reply.Int(noSuchField)
		case f.Deadline == object.NoFieldDeadline:
			c.Reply.Int(noDeadline)
		default:
			c.Reply.Int64((f.Deadline - origin + millis - 1) / millis)
		}
	}
	return nil
}
