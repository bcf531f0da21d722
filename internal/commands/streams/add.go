package streams

import (
	"bytes"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/object"
)

const (
	errZeroID       = resp.Error("ERR The ID specified in XADD must be greater than 0-0")
	errIDTooSmall   = resp.Error("ERR The ID specified in XADD is equal or smaller than the target stream top item")
	errIDsExhausted = resp.Error("ERR The stream has exhausted the last possible ID, unable to add more items")
	errTooLarge     = resp.Error("ERR Elements are too large to be stored")
)

var xadd = command.Spec{
	Name: "xadd",
	Syntax: "key [NOMKSTREAM] [KEEPREF | DELREF | ACKED] [IDMPAUTO pid | IDMP pid iid] " +
		"[<MAXLEN | MINID> [= | ~] threshold [LIMIT count]] <* | id> field value [field value ...]",
	Summary: "Appends an entry to a stream, creating the stream if need be, and can trim it.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Tips: []string{nondeterministic},
	Keys:    command.KeyAt(1, command.Update),
	Foresee: func(f *object.Forecast, value object.Object, _ [][]byte) { f.StreamEnds(value) },
	Run:     add,
}

// idForm is how much of a new entry's ID the client chose.
type idForm uint8

const (
	autoID  idForm = iota // *
	autoSeq               // ms-*
	givenID
)

type addOptions struct {
	trimOptions
	attempt
	mustExist bool
	idAt      int
	form      idForm
	id        stream.ID
}

func (o *addOptions) parse(c *command.Call) (err error) {
	// Every option starts with a letter.
	for o.idAt = 2; o.idAt < len(c.Args) && bytes.Compare(c.Args[o.idAt], []byte("A")) > 0; {
		used := 1
		if c.Is(o.idAt, "nomkstream") {
			o.mustExist = true
		} else if used, err = o.trimOptions.parse(c, o.idAt); used == 0 && err == nil {
			used, err = o.attempt.parse(c, o.idAt)
		}
		if err != nil {
			return err
		}
		if used == 0 {
			break
		}
		o.idAt += used
	}
	if o.idAt < len(c.Args) {
		if err := o.parseID(c); err != nil {
			return err
		}
	}
	if err := o.trimOptions.finish(c); err != nil {
		return err
	}
	if rest := len(c.Args) - o.idAt - 1; rest < 2 || rest%2 == 1 {
		return c.Command.ArityError()
	}
	if o.form == givenID && o.id.IsZero() {
		return errZeroID
	}
	return nil
}

func (o *addOptions) parseID(c *command.Call) (err error) {
	arg := c.Args[o.idAt]
	if isSymbol(arg, '*') {
		return nil
	}
	o.form = givenID
	if ms, cut := bytes.CutSuffix(arg, []byte("-*")); cut && bytes.IndexByte(ms, '-') < 0 {
		arg, o.form = ms, autoSeq
	}
	if o.id, err = parseID(arg); err == nil && o.producer != nil && !isReplayed(c) {
		return errAttemptWithID
	}
	return err
}

// chooseID returns the new entry's ID, given the stream's last.
func (o *addOptions) chooseID(last stream.ID, now int64) (stream.ID, error) {
	id := o.id
	switch {
	case last == stream.MaxID():
		return id, errIDsExhausted
	case o.form == autoID:
		id, _ = last.NextAt(now)
	case o.form == autoSeq && id.Ms == last.Ms:
		id.Seq = last.Seq + 1 // an overflow makes it too small
	}
	if !last.Less(id) {
		return id, errIDTooSmall
	}
	return id, nil
}

func add(c *command.Call) error {
	var o addOptions
	if err := o.parse(c); err != nil {
		return err
	}
	key, pairs := c.Args[1], c.Args[o.idAt+1:]
	value, found, err := c.DB.StreamForWrite(key)
	if err != nil || !found && o.mustExist {
		return c.Reply.NullOr(err)
	}
	if o.producer != nil && o.iid == nil {
		o.iid = contentIID(c, pairs)
	}
	var last stream.ID
	if found {
		s := value.Log()
		if o.producer != nil && o.form == autoID {
			if id, retried := o.recognise(c, s); retried {
				replyID(c.Reply, id)
				return nil
			}
		}
		last = s.History().LastID
	}
	id, err := o.chooseID(last, c.DB.Now())
	if err != nil {
		return err
	}
	if stream.PayloadSize(pairs) > stream.MaxEntrySize {
		return errTooLarge
	}

	if !found {
		value = c.DB.Add(key, object.NewStream(c.DB.Env()))
	}
	s := value.Log()
	s.Append(id, pairs, value.NodeLimits())
	if o.producer != nil {
		s.AddReceipt(o.producer, o.iid, id)
	}
	c.DB.Changed(key, keyspace.StreamEvent, "xadd")
	if o.thresholdAt != 0 && o.apply(value) > 0 {
		c.DB.Notify(key, keyspace.StreamEvent, "xtrim")
	}
	if (o.form != givenID || o.Approximate) && c.EffectsWanted() {
		effect := o.rewriteUpTo(c, s, o.idAt)
		if o.form == givenID {
			effect.Bytes(c.Args[o.idAt])
		} else {
			withID(effect, id)
		}
		effect.Bytes(pairs...)
	}
	replyID(c.Reply, id)
	return nil
}
