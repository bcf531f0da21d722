package persist

import (
	"errors"
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errBusyKey   = resp.Error("BUSYKEY Target key name already exists.")
	errBadData   = resp.Error("ERR Bad data format")
	errTTL       = resp.Error("ERR Invalid TTL value, must be >= 0")
	errIdleTime  = resp.Error("ERR Invalid IDLETIME value, must be >= 0")
	errFrequency = resp.Error("ERR Invalid FREQ value, must be >= 0 and <= 255")
)

// A dumper makes payloads.
type dumper struct {
	compress    func() bool
	compression rdb.Compression
}

// payload writes a value's payload over buffer.
func (d *dumper) payload(buffer []byte, value object.Object) []byte {
	e := rdb.Encoder{Buf: buffer[:0]}
	if d.compress() {
		d.compression.MaxLen = math.MaxInt
		e.Compression = &d.compression
	}
	typ := rdb.TypeOf(value)
	e.Byte(byte(typ))
	e.Value(value, typ)
	e.Footer(typ.Version())
	return e.Buf
}

func (d *dumper) spec() *command.Spec {
	return &command.Spec{
		Name: "dump", Syntax: "key",
		Summary: "Returns a key's value in the form that RESTORE takes.",
		Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
		Tips: []string{"nondeterministic_output"},
		Run: func(c *command.Call) error {
			e := c.DB.Find(c.Args[1])
			if !e.Exists() {
				return c.Reply.Null()
			}
			c.Scratch = d.payload(c.Scratch, e.Value())
			return c.Reply.Bulk(c.Scratch)
		},
	}
}

func restoreSpec(name, summary string, flags command.Flags) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: "key ttl serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ frequency]",
		Summary: summary, Flags: command.Write | command.DenyOOM | flags, Categories: command.DangerousCategory,
		Keys: command.KeyAt(1, command.Overwrite),
		Run:  restore,
	}
}

type restoreOptions struct {
	replace, absolute bool
	idle, frequency   int64
}

func parseRestoreOptions(c *command.Call) (o restoreOptions, err error) {
	o.idle, o.frequency = rdb.Absent, rdb.Absent
	for i := 4; i < len(c.Args) && err == nil; i++ {
		switch hasValue := i+1 < len(c.Args); {
		case c.Is(i, "replace"):
			o.replace = true
		case c.Is(i, "absttl"):
			o.absolute = true
		case c.Is(i, "idletime") && hasValue && o.frequency == rdb.Absent:
			i++
			o.idle, err = intUpTo(c, i, math.MaxInt64, errIdleTime)
		case c.Is(i, "freq") && hasValue && o.idle == rdb.Absent:
			i++
			o.frequency, err = intUpTo(c, i, math.MaxUint8, errFrequency)
		default:
			err = command.ErrSyntax
		}
	}
	return o, err
}

func intUpTo(c *command.Call, i int, most int64, outOfRange error) (int64, error) {
	n, err := c.Int(i)
	if err == nil && (n < 0 || n > most) {
		err = outOfRange
	}
	return n, err
}

func restore(c *command.Call) error {
	key := c.Args[1]
	options, err := parseRestoreOptions(c)
	if err != nil {
		return err
	}
	old := c.DB.FindToReplace(key)
	if old.Exists() && !options.replace {
		return errBusyKey
	}
	ttl, err := intUpTo(c, 2, math.MaxInt64, errTTL)
	if err != nil {
		return err
	}
	at := keyspace.NoDeadline
	if ttl > 0 && options.absolute {
		at = ttl
	} else if ttl > 0 {
		at = c.DB.Now() + min(ttl, math.MaxInt64-c.DB.Now())
	}
	d, err := rdb.OpenPayload(c.Args[3])
	if err != nil {
		return resp.Errorf("ERR %v", err)
	}
	value, found := d.Value(c.DB.Env(), rdb.Type(d.Byte()), len(key))
	if errors.Is(d.Err(), rdb.ErrNoMemory) {
		return command.ErrNoMemory
	}
	if !found {
		return errBadData
	}
	if ttl > 0 && c.DB.AlreadyDue(at) {
		value.Detached(c.DB.Env()).Discard()
		c.DB.Store.Stats.ExpiredKeys++
		if old.Exists() {
			c.DB.Remove(old)
			c.DB.Changed(key, keyspace.GenericEvent, "del")
			c.Rewrite(c.DB.Store.Lazy.Implicit.Command()).Bytes(key)
		}
		return c.Reply.OK()
	}
	var oldType object.Type
	if old.Exists() {
		oldType = old.Value().Type()
		c.DB.Remove(old)
	}
	e := c.DB.Update(key, keyspace.Entry{}, value, at)
	c.DB.Changed(key, keyspace.GenericEvent, "restore")
	c.DB.Store.RestoreAccess(e, options.idle, options.frequency)
	if old.Exists() {
		c.DB.NotifyOverwrite(key, oldType, value.Type())
	}
	if ttl > 0 && !options.absolute {
		c.Rewrite(string(c.Args[0])).Bytes(key).Int(at).Bytes(c.Args[3:]...).String("ABSTTL")
	}
	return c.Reply.OK()
}
