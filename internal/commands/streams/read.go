package streams

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/object"
)

const (
	errClaimNotInteger = resp.Error("ERR min-idle-time is not an integer or out of range")
	errClaimNegative   = resp.Error("ERR min-idle-time must be a positive integer")
	errNewOutsideGroup = resp.Error("ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.")

	noClaim = -1
	// usualStreams is how many streams a read can name without allocating.
	usualStreams = 4
)

func keysAfterStreams(from int) command.Keys {
	return command.Keys{{Flags: command.Read, Keyword: "STREAMS", Index: from, Last: -1, Limit: 2, Step: 1}}
}

// findGroupKeys steps over the names of the group and the consumer, either of which may be "streams".
func findGroupKeys(args [][]byte, refs []command.KeyRef) []command.KeyRef {
	i := 1
	for ; i < len(args) && !command.Is(args[i], "streams"); i++ {
		if command.Is(args[i], "group") {
			i += 2
		}
	}
	for key := range (len(args) - i - 1) / 2 {
		refs = append(refs, command.KeyRef{Index: i + 1 + key, Flags: command.Read})
	}
	return refs
}

var xread = command.Spec{
	Name: "xread", Syntax: "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] id [id ...]",
	Summary: "Returns the entries after an ID in each of some streams, and can wait for one.",
	Flags:   command.ReadOnly | command.Blocking, Keys: keysAfterStreams(1),
	Run: read,
}

// readOptions are the arguments of XREAD or XREADGROUP.
type readOptions struct {
	keys, ids [][]byte
	count     int64
	block     bool
	deadline  int64

	groupAt int // the index of the group's name, which the consumer's follows
	noAck   bool
	minIdle int64
}

func (o *readOptions) parse(c *command.Call, inGroup bool) (err error) {
	o.count, o.minIdle = noLimit, noClaim
	for i := 1; i < len(c.Args) && err == nil; i++ {
		groupOnly := ""
		switch more := len(c.Args) - i - 1; {
		case more > 0 && c.Is(i, "streams"):
			return o.parseStreams(c, c.Args[i+1:], inGroup)
		case more > 0 && c.Is(i, "count"):
			i++
			if o.count, err = c.Int(i); o.count <= 0 {
				o.count = noLimit
			}
		case more > 0 && c.Is(i, "block"):
			i++
			o.block = true
			o.deadline, err = c.TimeoutMillis(i)
		case more > 1 && c.Is(i, "group"):
			groupOnly, o.groupAt = "GROUP", i+1
			i += 2
		case more > 0 && c.Is(i, "claim"):
			i++
			groupOnly = "CLAIM"
			if o.minIdle, err = c.Int(i); err != nil {
				err = errClaimNotInteger
			} else if o.minIdle < 0 {
				err = errClaimNegative
			}
		case c.Is(i, "noack"):
			groupOnly, o.noAck = "NOACK", true
		default:
			err = command.ErrSyntax
		}
		if groupOnly != "" && !inGroup {
			err = resp.Errorf("ERR The %s option is only supported by XREADGROUP. You called XREAD instead.", groupOnly)
		}
	}
	if err == nil {
		err = command.ErrSyntax
	}
	return err
}

func (o *readOptions) parseStreams(c *command.Call, args [][]byte, inGroup bool) error {
	if len(args)%2 == 0 {
		o.keys, o.ids = args[:len(args)/2], args[len(args)/2:]
		return nil
	}
	wanted := "ID, '+', or '$'"
	if inGroup {
		wanted = "ID or '>'"
	}
	return resp.Errorf("ERR Unbalanced '%s' list of streams: for each stream key an %s must be specified.", c.Command.FullName, wanted)
}

// readReply is the reply to a read: a map from keys to arrays of entries, with
// only the keys that have some. RESP2 shows it as an array of pairs.
type readReply struct {
	streams int
	open    resp.Open
}

// addStream writes a key, for the caller to follow with its entries.
func (r *readReply) addStream(w *resp.Writer, key []byte) {
	if r.streams++; r.streams == 1 {
		kind := resp.Array
		if w.RESP3 {
			kind = resp.Map
		}
		r.open = w.Begin(kind)
	}
	if !w.RESP3 {
		w.Array(2)
	}
	w.Bulk(key)
}

// mustWait reports whether the read found nothing and is to block.
func (r *readReply) mustWait(c *command.Call, o *readOptions) bool {
	return r.streams == 0 && o.block && c.CanBlock()
}

func (r *readReply) finish(w *resp.Writer) error {
	if r.streams == 0 {
		return w.NullArray()
	}
	return w.End(r.open, r.streams)
}

// source is one of the streams that a read names.
type source struct {
	stream stream.Stream
	exists bool
	group  stream.Group
	after  stream.ID
}

// entriesAfter returns a cursor on the first entry above id, if there is one.
func entriesAfter(s stream.Stream, id stream.ID) (entries stream.Cursor, found bool) {
	if start, ok := id.Next(); ok {
		entries = s.Range(start, stream.MaxID())
	}
	found = entries.Next()
	return entries, found
}

func read(c *command.Call) error {
	var o readOptions
	if err := o.parse(c, false); err != nil {
		return err
	}
	sources := make([]source, 0, usualStreams)
	for i, key := range o.keys {
		src, err := findSource(c, key, o.ids[i])
		if err != nil {
			return err
		}
		sources = append(sources, src)
	}

	var reply readReply
	for i, src := range sources {
		// Redis looks each key up a second time, and its statistics show that.
		if c.DB.CountRead(o.keys[i], src.exists); !src.exists {
			continue
		}
		if entries, more := entriesAfter(src.stream, src.after); more {
			reply.addStream(c.Reply, o.keys[i])
			list, n := c.Reply.Begin(resp.Array), 0
			for ; more; more = int64(n) < o.count && entries.Next() {
				replyEntry(c.Reply, &entries.Entry)
				n++
			}
			c.Reply.End(list, n)
		}
	}
	if !reply.mustWait(c, &o) {
		return reply.finish(c.Reply)
	}
	// The command runs again when a stream grows, and "$" would by then mean the new end.
	for i, src := range sources {
		if isSymbol(o.ids[i], '$') {
			o.ids[i] = src.after.Append(nil)
		}
	}
	return c.Block(command.Wait{Keys: o.keys, Type: object.StreamType, Deadline: o.deadline})
}

func findSource(c *command.Call, key, id []byte) (src source, err error) {
	if src.stream, src.exists, err = readable(c, key); err != nil {
		return src, err
	}
	switch {
	case isSymbol(id, '>'):
		err = errNewOutsideGroup
	case isSymbol(id, '$'):
		if src.exists {
			src.after = src.stream.History().LastID
		}
	case isSymbol(id, '+'):
		if src.exists && src.stream.Len() > 0 {
			src.after, _ = src.stream.TopID().Prev()
		}
	default:
		src.after, err = parseID(id)
	}
	return src, err
}
