package streams

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

const (
	errClaimMinIdle     = resp.Error("ERR Invalid min-idle-time argument for XCLAIM")
	errClaimIdle        = resp.Error("ERR Invalid IDLE option argument for XCLAIM")
	errClaimTime        = resp.Error("ERR Invalid TIME option argument for XCLAIM")
	errClaimRetryCount  = resp.Error("ERR Invalid RETRYCOUNT option argument for XCLAIM")
	errAutoClaimMinIdle = resp.Error("ERR Invalid min-idle-time argument for XAUTOCLAIM")
	errAutoClaimCount   = resp.Error("ERR COUNT must be > 0")

	defaultAutoClaimCount = 100
	maxAutoClaimCount     = math.MaxInt64 / stream.KeySize
	// looksPerClaim bounds the pending entries that XAUTOCLAIM examines, for each it may return.
	looksPerClaim = 10
)

var xclaim = command.Spec{
	Name: "xclaim",
	Syntax: "key group consumer min-idle-time id [id ...] [IDLE ms] [TIME unix-time-milliseconds] " +
		"[RETRYCOUNT count] [FORCE] [JUSTID] [LASTID lastid]",
	Summary: "Gives a consumer some pending entries, if they have been idle long enough.",
	Flags:   command.Write | command.Fast, Tips: []string{nondeterministic}, Keys: command.KeyAt(1, command.Update),
	Run: claim,
}

var xautoclaim = command.Spec{
	Name: "xautoclaim", Syntax: "key group consumer min-idle-time start [COUNT count] [JUSTID]",
	Summary: "Scans a group's pending entries, and gives a consumer those that have been idle long enough.",
	Flags:   command.Write | command.Fast, Tips: []string{nondeterministic}, Keys: command.KeyAt(1, command.Delete),
	Run: autoClaim,
}

func anyInt(c *command.Call, i int, invalid error) (int64, error) {
	return c.IntBetween(i, math.MinInt64, math.MaxInt64, invalid)
}

type claimOptions struct {
	deliveredAt   int64
	deliveries    int64 // negative if not given
	force, justID bool
	lastID        stream.ID
}

func (o *claimOptions) parse(c *command.Call, i int) (err error) {
	now := c.DB.Now()
	o.deliveredAt, o.deliveries = now, -1
	for ; i < len(c.Args) && err == nil; i++ {
		switch hasValue := i+1 < len(c.Args); {
		case c.Is(i, "force"):
			o.force = true
		case c.Is(i, "justid"):
			o.justID = true
		case hasValue && c.Is(i, "idle"):
			i++
			o.deliveredAt, err = anyInt(c, i, errClaimIdle)
			o.deliveredAt = now - o.deliveredAt
		case hasValue && c.Is(i, "time"):
			i++
			o.deliveredAt, err = anyInt(c, i, errClaimTime)
		case hasValue && c.Is(i, "retrycount"):
			i++
			o.deliveries, err = anyInt(c, i, errClaimRetryCount)
		case hasValue && c.Is(i, "lastid"):
			i++
			o.lastID, err = parseID(c.Args[i])
		default:
			err = resp.Errorf("ERR Unrecognized XCLAIM option '%s'", c.Args[i])
		}
	}
	// A time from a client whose clock is ahead is no reason to fail.
	if o.deliveredAt < 0 || o.deliveredAt > now {
		o.deliveredAt = now
	}
	return err
}

// claimed returns p as it is after being claimed.
func (o *claimOptions) claimed(p stream.Pending) stream.Pending {
	p.DeliveredAt = o.deliveredAt
	if o.deliveries >= 0 {
		p.Deliveries = o.deliveries
	} else if !o.justID {
		p.Deliveries = oneMore(p.Deliveries)
	}
	return p
}

func (o *claimOptions) reply(w *resp.Writer, e *stream.Entry) {
	if o.justID {
		replyID(w, e.ID)
	} else {
		replyEntry(w, e)
	}
}

func claim(c *command.Call) error {
	const firstID = 5
	s, g, err := lookup(consumable).existingGroup(c)
	if err != nil {
		return err
	}
	minIdle, err := anyInt(c, 4, errClaimMinIdle)
	if err != nil {
		return err
	}
	ids, _ := parseIDs(c, c.Args[firstID:]) // the options start at the first argument that is not an ID
	var o claimOptions
	if err := o.parse(c, firstID+ids.len()); err != nil {
		return err
	}

	changed := g.LastID().Less(o.lastID)
	if changed {
		g.SetPosition(o.lastID, g.State().EntriesRead)
	}
	moved, d := changed, newDelivery(c, c.Args[1], s, g, c.Args[3])
	list, n := c.Reply.Begin(resp.Array), 0
	for i := range ids.len() {
		p, pending := g.Pending(ids.at(i))
		if !pending && !o.force {
			continue
		}
		if !pending {
			p = stream.Pending{ID: ids.at(i), Deliveries: 1}
		}
		switch e, exists := s.Find(p.ID); {
		case pending && !exists:
			d.drop(c, p, c.Args[firstID+i])
			changed = true
		case exists && isIdle(p, minIdle, c.DB.Now()):
			d.give(c, o.claimed(p), c.Args[firstID+i])
			o.reply(c.Reply, &e)
			n, changed = n+1, true
		}
	}
	if moved && d.given == 0 {
		d.recordPosition(c)
	}
	if changed {
		changedBookkeeping(c, 1)
	}
	return c.Reply.End(list, n)
}

func autoClaim(c *command.Call) error {
	minIdle, err := anyInt(c, 4, errAutoClaimMinIdle)
	if err != nil {
		return err
	}
	start, err := parseStart(c.Args[5])
	o, count := claimOptions{deliveredAt: c.DB.Now(), deliveries: -1}, int64(defaultAutoClaimCount)
	for i := 6; i < len(c.Args) && err == nil; i++ {
		switch {
		case c.Is(i, "count") && i+1 < len(c.Args):
			i++
			count, err = c.IntBetween(i, 1, maxAutoClaimCount, errAutoClaimCount)
		case c.Is(i, "justid"):
			o.justID = true
		default:
			err = command.ErrSyntax
		}
	}
	if err != nil {
		return err
	}
	s, g, err := lookup(consumable).existingGroup(c)
	if err != nil {
		return err
	}

	// The reply opens with where the scan ended, so the entries are written afterwards.
	var next stream.ID
	claimed, dropped := idList(c.Scratch[:0]), idList(nil)
	d, looks := newDelivery(c, c.Args[1], s, g, c.Args[3]), count*looksPerClaim
	for p := range g.PendingFrom(start, stream.Consumer{}) {
		if looks--; looks < 0 || int64(claimed.len()+dropped.len()) == count {
			next = p.ID
			break
		}
		if !s.Contains(p.ID) {
			d.drop(c, p, nil)
			dropped = dropped.with(p.ID)
		} else if isIdle(p, minIdle, c.DB.Now()) {
			d.give(c, o.claimed(p), nil)
			claimed = claimed.with(p.ID)
		}
	}
	c.Scratch = claimed
	if claimed.len()+dropped.len() > 0 {
		changedBookkeeping(c, 1)
	}

	c.Reply.Array(3)
	replyID(c.Reply, next)
	c.Reply.Array(claimed.len())
	for i := range claimed.len() {
		e, _ := s.Find(claimed.at(i))
		o.reply(c.Reply, &e)
	}
	c.Reply.Array(dropped.len())
	for i := range dropped.len() {
		replyID(c.Reply, dropped.at(i))
	}
	return nil
}
