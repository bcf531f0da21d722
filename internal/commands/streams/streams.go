// Package streams has the commands of the stream type.
package streams

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

// Family returns the stream commands.
func Family() command.Family {
	return command.Family{Group: "stream", Categories: command.StreamCategory, Specs: []*command.Spec{
		&xadd, &xtrim, &xdel, &xdelex, &xsetid, &xcfgset, &xidmprecord,
		&xlen, &xrange, &xrevrange, &xread, &xinfo,
		&xgroup, &xreadgroup, &xack, &xackdel, &xnack, &xpending, &xclaim, &xautoclaim,
	}}
}

const nondeterministic = "nondeterministic_output"

// readable looks a stream up for reading.
func readable(c *command.Call, key []byte) (stream.Stream, bool, error) {
	s, found, err := c.DB.Stream(key)
	if !found {
		return stream.Stream{}, false, err
	}
	return s.Log(), true, nil
}

// consumable is [writable] for the commands of consumers, which count as reads
// in the statistics and in key miss events.
func consumable(c *command.Call, key []byte) (stream.Stream, bool, error) {
	s, found, err := writable(c, key)
	c.DB.CountRead(key, found || err != nil)
	return s, found, err
}

// writable looks a stream up for changing.
func writable(c *command.Call, key []byte) (stream.Stream, bool, error) {
	s, found, err := c.DB.StreamForWrite(key)
	if !found {
		return stream.Stream{}, false, err
	}
	return s.Log(), true, nil
}

type lookup func(c *command.Call, key []byte) (stream.Stream, bool, error)

// existing looks up a stream that has to exist.
func (find lookup) existing(c *command.Call, key []byte) (stream.Stream, error) {
	s, found, err := find(c, key)
	if !found && err == nil {
		err = command.ErrNoSuchKey
	}
	return s, err
}

// group looks up the stream and group that the first two arguments name.
func (find lookup) group(c *command.Call) (s stream.Stream, g stream.Group, found bool, err error) {
	if s, found, err = find(c, c.Args[1]); found {
		g, found = s.Group(c.Args[2])
	}
	return s, g, found, err
}

// existingGroup is [lookup.group] for a group that has to exist.
func (find lookup) existingGroup(c *command.Call) (stream.Stream, stream.Group, error) {
	s, g, found, err := find.group(c)
	if !found && err == nil {
		err = resp.Errorf("NOGROUP No such key '%s' or consumer group '%s'", c.Args[1], c.Args[2])
	}
	return s, g, err
}

// changedBookkeeping counts n changes to anything but the entries. They are saved
// and propagated like any other, but as in Redis they do not break a WATCH or a
// client's cached copy, and do not disturb blocked clients.
func changedBookkeeping(c *command.Call, n int) { c.DB.Store.Dirty += int64(n) }

// announceBookkeeping is [changedBookkeeping] for a change that has an event.
// As in Redis, it wakes nobody, even if a blocked client could now be served.
func announceBookkeeping(c *command.Call, key []byte, event string) {
	changedBookkeeping(c, 1)
	c.DB.Report(keyspace.Change{Key: key, Class: keyspace.StreamEvent, Name: event, Passive: true})
}

// isReplayed reports whether the command is an effect that already took place,
// on the master or before a restart.
func isReplayed(c *command.Call) bool { return c.Client.Is(client.Master | client.Loader) }
