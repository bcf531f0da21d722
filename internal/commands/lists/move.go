package lists

import (
	"goredis/internal/command"
	"goredis/object"
)

func moveKeys() command.Keys { return command.KeyAt(1, popKey).And(command.KeyAt(2, command.Insert)) }

var lmove = command.Spec{
	Name: "lmove", Syntax: "source destination <LEFT | RIGHT> <LEFT | RIGHT>",
	Summary: "Moves an element from an end of one list to an end of another, and returns it.",
	Flags:   command.Write | command.DenyOOM, Keys: moveKeys(),
	Run: func(c *command.Call) error {
		from, to, err := parseEnds(c)
		if err != nil {
			return err
		}
		return moveNow(c, from, to)
	},
}

var rpoplpush = command.Spec{
	Name: "rpoplpush", Syntax: "source destination",
	Summary: "Moves the last element of one list to the front of another, and returns it.",
	Flags:   command.Write | command.DenyOOM, Keys: moveKeys(),
	Run: func(c *command.Call) error { return moveNow(c, object.Back, object.Front) },
}

var blmove = command.Spec{
	Name: "blmove", Syntax: "source destination <LEFT | RIGHT> <LEFT | RIGHT> timeout",
	Summary: "Does LMOVE, waiting for the source if it does not exist.",
	Flags:   command.Write | command.DenyOOM | command.Blocking, Keys: moveKeys(),
	Run: func(c *command.Call) error {
		from, to, err := parseEnds(c)
		if err != nil {
			return err
		}
		return moveOrAwait(c, from, to, "LMOVE")
	},
}

var brpoplpush = command.Spec{
	Name: "brpoplpush", Syntax: "source destination timeout",
	Summary: "Does RPOPLPUSH, waiting for the source if it does not exist.",
	Flags:   command.Write | command.DenyOOM | command.Blocking, Keys: moveKeys(),
	Run: func(c *command.Call) error { return moveOrAwait(c, object.Back, object.Front, "RPOPLPUSH") },
}

func parseEnds(c *command.Call) (from, to object.End, err error) {
	if from, err = parseEnd(c, 3); err == nil {
		to, err = parseEnd(c, 4)
	}
	return from, to, err
}

func moveNow(c *command.Call, from, to object.End) error {
	if moved, err := move(c, from, to); !moved {
		return c.Reply.NullOr(err)
	}
	return nil
}

// moveOrAwait propagates a move as the command named effect, which takes the
// same arguments but for the timeout.
func moveOrAwait(c *command.Call, from, to object.End, effect string) error {
	last := len(c.Args) - 1
	deadline, err := c.TimeoutSeconds(last)
	if err != nil {
		return err
	}
	switch moved, err := move(c, from, to); {
	case moved:
		c.Rewrite(effect).Bytes(c.Args[1:last]...)
		return nil
	case err != nil || !c.CanBlock():
		return c.Reply.NullOr(err)
	}
	return await(c, c.Args[1:2], deadline)
}

// move replies only if it moves an element.
func move(c *command.Call, from, to object.End) (moved bool, err error) {
	sourceKey, targetKey := c.Args[1], c.Args[2]
	source, found, err := c.DB.ListForWrite(sourceKey)
	if !found {
		return false, err
	}
	target, found, err := c.DB.ListForWrite(targetKey)
	if err != nil {
		return false, err
	}
	if !found {
		target = create(c, targetKey)
	}
	replyElement(c.Reply, source.Peek(from))
	source.Move(from, target, to)
	changed(c, targetKey, pushEvent(to), 0) // the move counts once
	changed(c, sourceKey, popEvent(from), 1)
	if source.Len() == 0 {
		c.DB.DeleteEmptied(sourceKey)
	}
	return true, nil
}
