package hashes

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/object"
)

const timeSyntax = "EX seconds | PX milliseconds | EXAT unix-time-seconds | PXAT unix-time-milliseconds"

var hgetex = command.Spec{
	Name: "hgetex", Syntax: "key [" + timeSyntax + " | PERSIST] " + fieldsSyntax,
	Summary: "Returns the values of fields, and can set or clear their deadlines.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Update|command.Access),
	Run: getEx,
}

func getEx(c *command.Call) error {
	key := c.Args[1]
	hash, found, err := c.DB.HashForWrite(key)
	var options exOptions
	if err == nil {
		err = options.parse(c, false)
	}
	names := options.fields.args
	if err != nil || !found {
		return writeNulls(c.Reply, len(names), err)
	}
	if options.hasDeadline() || options.timeless {
		hash.MakeTimed()
	}
	edit := c.DB.EditHash(key, hash)
	writeValues(c.Reply, edit, hash, names, func(f object.Field) {
		if options.hasDeadline() {
			giveDeadline(c, edit, hash, &f, options.deadline)
		} else if options.timeless {
			persist(edit, hash, &f)
		}
	})
	if len(edit.Noted(keyspace.FieldDeadlineSet)) > 0 {
		c.Rewrite("HPEXPIREAT").Bytes(key).Int(options.deadline).String("FIELDS").Int(int64(len(names))).Bytes(names...)
	} else if len(edit.Noted(keyspace.FieldPersisted)) > 0 {
		c.Rewrite("HPERSIST").Bytes(key).String("FIELDS").Int(int64(len(names))).Bytes(names...)
	}
	edit.Finish()
	return nil
}

var hsetex = command.Spec{
	Name: "hsetex", Syntax: "key [FNX | FXX] [" + timeSyntax + " | KEEPTTL] FIELDS numfields field value [field value ...]",
	Summary: "Sets fields together with their deadlines, if none or all of them exist, or in any case.",
	Flags:   growing, Keys: command.KeyAt(1, command.Update),
	Run: setEx,
}

func setEx(c *command.Call) error {
	var options exOptions
	if err := options.parse(c, true); err != nil {
		return err
	}
	hash, found, err := c.DB.HashForWrite(c.Args[1])
	if err != nil || !found && options.allExist {
		return c.Reply.ZeroOr(err)
	}
	if !found {
		hash = create(c)
	}
	edit := c.DB.EditHash(c.Args[1], hash)
	allowed := options.conditionHolds(edit)
	if allowed {
		options.setAll(c, edit, hash)
	}
	edit.Finish()
	return c.Reply.Flag(allowed)
}

func (o *exOptions) conditionHolds(edit *keyspace.HashEdit) bool {
	for i := 0; i < len(o.fields.args) && (o.allNew || o.allExist); i += 2 {
		if _, live := edit.Find(o.fields.args[i]); live != o.allExist {
			return false
		}
	}
	return true
}

func (o *exOptions) setAll(c *command.Call, edit *keyspace.HashEdit, hash object.Hash) {
	pairs := o.fields.args
	hash.Expect(c.Args[o.fields.at+2:]) // Redis measures any options after the fields with them
	if o.hasDeadline() {
		hash.MakeTimed()
	}
	due := o.hasDeadline() && c.DB.AlreadyDue(o.deadline)
	for i, name := range hash.Prefetched(pairs, 2) {
		f, deadline := hash.Find(name), o.deadline
		if o.timeless {
			deadline = f.Deadline
		}
		hash.Put(&f, pairs[i+1], deadline)
		edit.Note(keyspace.FieldSet, name)
		// A field that is given its old deadline still moves ahead of its equals in a listpack.
		if due || o.hasDeadline() && f.Deadline == deadline {
			f = hash.Find(name)
			giveDeadline(c, edit, hash, &f, deadline)
		} else if o.hasDeadline() {
			edit.Note(keyspace.FieldDeadlineSet, name)
		}
	}
	if o.hasDeadline() && !due && o.unit != command.PXAT {
		c.Rewrite("HSETEX").Bytes(c.Args[1:o.unitAt]...).String("PXAT").Int(o.deadline).Bytes(c.Args[o.unitAt+2:]...)
	}
}
