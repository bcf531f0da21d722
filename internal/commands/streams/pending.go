package streams

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

// releasedIdle is the idle time shown for a released entry.
const releasedIdle = -1

var xpending = command.Spec{
	Name: "xpending", Syntax: "key group [[IDLE min-idle-time] start end count [consumer]]",
	Summary: "Sums up or lists a group's pending entries.",
	Flags:   command.ReadOnly, Tips: []string{nondeterministic}, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error {
		var q pendingQuery
		if len(c.Args) > 3 {
			if err := q.parse(c); err != nil {
				return err
			}
		}
		_, g, err := lookup(readable).existingGroup(c)
		switch {
		case err != nil:
			return err
		case len(c.Args) == 3:
			return replyPendingSummary(c.Reply, g)
		}
		return q.reply(c, g)
	},
}

func replyPendingSummary(w *resp.Writer, g stream.Group) error {
	w.Array(4)
	w.Int(g.State().Pending)
	if g.State().Pending == 0 {
		w.Null()
		w.Null()
		return w.NullArray()
	}
	first, last := g.PendingSpan()
	replyID(w, first)
	replyID(w, last)
	list, n := w.Begin(resp.Array), 0
	for consumer := range g.Consumers() {
		if owned := consumer.State().Pending; owned > 0 {
			w.Array(2)
			w.Bulk(consumer.Name())
			w.BulkInt(int64(owned))
			n++
		}
	}
	return w.End(list, n)
}

type pendingQuery struct {
	start, end     stream.ID
	minIdle, count int64
	consumerAt     int
}

func (q *pendingQuery) parse(c *command.Call) (err error) {
	if len(c.Args) < 6 || len(c.Args) > 9 {
		return command.ErrSyntax
	}
	i := 3
	if c.Is(i, "idle") {
		if q.minIdle, err = c.Int(i + 1); err != nil {
			return err
		}
		if i += 2; i+2 >= len(c.Args) {
			return command.ErrSyntax
		}
	}
	if q.count, err = c.Int(i + 2); err != nil {
		return err
	}
	q.start, q.end, err = parseRange(c.Args[i], c.Args[i+1])
	q.consumerAt = i + 3
	return err
}

func (q *pendingQuery) reply(c *command.Call, g stream.Group) error {
	var owner stream.Consumer
	if q.consumerAt < len(c.Args) {
		if owner, _ = g.Consumer(c.Args[q.consumerAt]); !owner.Exists() {
			return c.Reply.Array(0)
		}
	}
	w, now := c.Reply, c.DB.Now()
	list, n := w.Begin(resp.Array), 0
	for p := range g.PendingFrom(q.start, owner) {
		if int64(n) >= q.count || q.end.Less(p.ID) {
			break
		}
		if !isIdle(p, q.minIdle, now) {
			continue
		}
		idle := int64(releasedIdle)
		if p.Owner.Exists() {
			idle = idleTime(p, now)
		}
		replyPending(w, p, idle, true)
		n++
	}
	return w.End(list, n)
}

// replyPending writes a pending entry with a time: idle for XPENDING, of delivery for XINFO.
func replyPending(w *resp.Writer, p stream.Pending, time int64, withOwner bool) {
	if withOwner {
		w.Array(4)
		replyID(w, p.ID)
		w.Bulk(p.Owner.Name())
	} else {
		w.Array(3)
		replyID(w, p.ID)
	}
	w.Int64(time)
	w.Int64(p.Deliveries)
}
