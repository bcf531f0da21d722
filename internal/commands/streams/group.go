package streams

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/object"
)

const (
	errGroupExists     = resp.Error("BUSYGROUP Consumer Group name already exists")
	errBadEntriesRead  = resp.Error("ERR value for ENTRIESREAD must be positive or -1")
	errGroupWithoutKey = resp.Error("ERR The XGROUP subcommand requires the key to exist. " +
		"Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.")
)

var xgroup = command.Spec{
	Name: "xgroup", Summary: "Manages consumer groups and their consumers.",
	Subcommands: []*command.Spec{
		{
			Name: "create", Syntax: "key group <id | $> [MKSTREAM] [ENTRIESREAD entries-read]",
			Summary: "Creates a group that will deliver the entries after an ID.",
			Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(2, command.Insert), Run: createGroup,
		},
		{
			Name: "setid", Syntax: "key group <id | $> [ENTRIESREAD entries-read]",
			Summary: "Moves a group to just after an ID.",
			Flags:   command.Write, Keys: command.KeyAt(2, command.Update), Run: moveGroup,
		},
		{
			Name: "destroy", Syntax: "key group",
			Summary: "Deletes a group, with its consumers and pending entries.",
			Flags:   command.Write, Keys: command.KeyAt(2, command.Delete), Run: destroyGroup,
		},
		{
			Name: "createconsumer", Syntax: "key group consumer",
			Summary: "Adds a consumer to a group.",
			Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(2, command.Insert), Run: createConsumer,
		},
		{
			Name: "delconsumer", Syntax: "key group consumer",
			Summary: "Deletes a consumer, and returns how many pending entries went with it.",
			Flags:   command.Write, Keys: command.KeyAt(2, command.Delete), Run: deleteConsumer,
		},
		&command.Help,
	},
}

// groupsStream returns the stream that an XGROUP subcommand names.
func groupsStream(c *command.Call) (object.Stream, error) {
	s, found, err := c.DB.StreamForWrite(c.Args[2])
	if !found && err == nil {
		err = errGroupWithoutKey
	}
	return s, err
}

// writableGroup returns the group that an XGROUP subcommand names, and its stream.
func writableGroup(c *command.Call) (object.Stream, stream.Group, error) {
	s, err := groupsStream(c)
	if err != nil {
		return s, stream.Group{}, err
	}
	g, err := groupOf(c, s.Log(), nil)
	return s, g, err
}

// groupOf returns the group that an XGROUP or XINFO subcommand names, given the
// outcome of looking its stream up.
func groupOf(c *command.Call, s stream.Stream, err error) (stream.Group, error) {
	if err != nil {
		return stream.Group{}, err
	}
	g, found := s.Group(c.Args[3])
	if !found {
		err = resp.Errorf("NOGROUP No such consumer group '%s' for key name '%s'", c.Args[3], c.Args[2])
	}
	return g, err
}

type positionOptions struct {
	entriesRead int64
	makeStream  bool
}

func (o *positionOptions) parse(c *command.Call, creating bool) (err error) {
	o.entriesRead = stream.UnknownEntriesRead
	for i := 5; i < len(c.Args) && err == nil; i++ {
		switch {
		case creating && c.Is(i, "mkstream"):
			o.makeStream = true
		case c.Is(i, "entriesread") && i+1 < len(c.Args):
			i++
			if o.entriesRead, err = c.Int(i); o.entriesRead < stream.UnknownEntriesRead {
				err = errBadEntriesRead
			}
		default:
			err = c.SubcommandSyntaxError()
		}
	}
	return err
}

// position resolves "$", and keeps the entries read within those ever added.
func (o *positionOptions) position(c *command.Call, s stream.Stream, id stream.ID) (lastID stream.ID, entriesRead int64) {
	if isSymbol(c.Args[4], '$') {
		id = s.History().LastID
	}
	return id, min(o.entriesRead, s.History().EntriesAdded)
}

func createGroup(c *command.Call) error {
	const mostArgs = 8
	var o positionOptions
	if err := o.parse(c, true); err != nil {
		return err
	}
	key := c.Args[2]
	s, found, err := writable(c, key)
	var id stream.ID
	switch {
	case err != nil:
	case !found && !o.makeStream:
		err = errGroupWithoutKey
	case len(c.Args) > mostArgs:
		err = c.SubcommandSyntaxError()
	case !isSymbol(c.Args[4], '$'):
		id, err = parseID(c.Args[4])
	}
	if err != nil {
		return err
	}
	if !found {
		s = c.DB.Add(key, object.NewStream(c.DB.Env())).Log()
		c.DB.Report(keyspace.Change{Key: key, Modified: true})
	}
	id, entriesRead := o.position(c, s, id)
	if _, created := s.CreateGroup(c.Args[3], id, entriesRead); !created {
		return errGroupExists
	}
	announceBookkeeping(c, key, "xgroup-create")
	return c.Reply.OK()
}

func moveGroup(c *command.Call) error {
	const mostArgs = 7
	var o positionOptions
	if err := o.parse(c, false); err != nil {
		return err
	}
	s, g, err := writableGroup(c)
	var id stream.ID
	switch {
	case err != nil:
	case len(c.Args) > mostArgs:
		err = c.SubcommandSyntaxError()
	case !isSymbol(c.Args[4], '$'):
		id, err = parseBound(c.Args[4], 0)
	}
	if err != nil {
		return err
	}
	g.SetPosition(o.position(c, s.Log(), id))
	announceBookkeeping(c, c.Args[2], "xgroup-setid")
	return c.Reply.OK()
}

func destroyGroup(c *command.Call) error {
	value, err := groupsStream(c)
	if err != nil {
		return err
	}
	g, found := value.Log().Group(c.Args[3])
	if found {
		value.DestroyGroup(g)
		changedBookkeeping(c, 1)
		c.DB.Notify(c.Args[2], keyspace.StreamEvent, "xgroup-destroy") // which wakes the group's readers
	}
	return c.Reply.Flag(found)
}

func createConsumer(c *command.Call) error {
	_, g, err := writableGroup(c)
	if err != nil {
		return err
	}
	_, found := g.Consumer(c.Args[4])
	if !found {
		g.SeeConsumer(c.Args[4], c.DB.Now())
		announceBookkeeping(c, c.Args[2], "xgroup-createconsumer")
	}
	return c.Reply.Flag(!found)
}

func deleteConsumer(c *command.Call) error {
	s, g, err := writableGroup(c)
	if err != nil {
		return err
	}
	consumer, found := g.Consumer(c.Args[4])
	if !found {
		return c.Reply.Int(0)
	}
	owned := consumer.State().Pending
	s.DeleteConsumer(g, consumer)
	announceBookkeeping(c, c.Args[2], "xgroup-delconsumer")
	return c.Reply.Int(owned)
}
