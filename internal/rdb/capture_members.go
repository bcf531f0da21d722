package rdb

import (
	"math"

	"goredis/dict"
	"goredis/object"
	"goredis/skiplist"
)

const maxMemberBatch = 256

// A memberCapture writes a set, hash or sorted set. Members may come in any
// order, so one that is about to change is simply written there and then. The
// count comes first and a reader refuses repeats, so each old member must be
// written exactly once and no new one at all. Two things see to that: the
// walk's position tells which members it has passed, and touched names those
// that have changed, which the walk skips.
type memberCapture struct {
	watcher
	env     *object.Env
	touched object.Set
	batch   int // members a slice, adapted to their size

	cursor   uint64 // of a set or hash, walked as SCAN does
	earliest int64  // of a hash's deadlines

	started bool // a sorted set is walked from the top, and has come down to:
	score   float64
	member  []byte
}

func captureMembers(e *Encoder, env *object.Env, o object.Object) Capture {
	c := &memberCapture{env: env, touched: object.NewTableSet(env, 0), batch: 1}
	c.watcher = watcher{o.Watch(c), e}
	switch o.Type() {
	case object.SetType:
		e.Len(object.Set{Object: o}.Len())
	case object.HashType:
		c.earliest = e.hashHeader(object.Hash{Object: o})
	default:
		e.Len(object.SortedSet{Object: o}.Len())
	}
	return c
}

func (c *memberCapture) Close() {
	c.touched.Discard()
	c.Watch.Close()
}

func (c *memberCapture) isTouched(name []byte) bool {
	return c.touched.Len() > 0 && c.touched.Has(name)
}

// isBehind reports whether the scan has left a name's bucket. It also weeds out
// what a scan repeats after the table has shrunk.
func (c *memberCapture) isBehind(name []byte) bool {
	return dict.Passed(c.cursor, c.env.Dicts.Hash(name))
}

func (c *memberCapture) BeforeMember(name []byte) {
	o := c.Value()
	if o.Type() == object.SortedSetType {
		c.beforeScored(object.SortedSet{Object: o}, name)
		return
	}
	if c.isBehind(name) || !c.touched.Add(name) {
		return
	}
	if o.Type() == object.HashType {
		if f := (object.Hash{Object: o}).Find(name); f.Exists() {
			c.out.field(&f, c.earliest)
		}
	} else if (object.Set{Object: o}).Has(name) {
		c.out.String(name)
	}
}

// beforeScored notes a member that the walk has passed as well, since a new
// score may put it in the walk's way again.
func (c *memberCapture) beforeScored(z object.SortedSet, name []byte) {
	if !c.touched.Add(name) {
		return
	}
	position := skiplist.Before(c.score, c.member)
	if score, found := z.Score(name); found && (!c.started || position.Follows(score, name)) {
		c.out.scored(name, score)
	}
}

func (c *memberCapture) WriteSome() (done bool) {
	before := c.out.Work()
	switch o := c.Value(); o.Type() {
	case object.SetType:
		members, next := object.Set{Object: o}.Scan(c.cursor, c.batch)
		for member := range members.All {
			if !c.isBehind(member) && !c.isTouched(member) {
				c.out.String(member)
			}
		}
		c.cursor, done = next, next == 0
	case object.HashType:
		fields, next := object.Hash{Object: o}.Scan(c.cursor, c.batch)
		for f := range fields.All {
			if !c.isBehind(f.Name) && !c.isTouched(f.Name) {
				c.out.field(&f, c.earliest)
			}
		}
		c.cursor, done = next, next == 0
	default:
		done = c.writeScored(object.SortedSet{Object: o})
	}
	fitting := math.Ceil(float64(c.batch) * SliceWork / float64(c.out.Work()-before+1))
	c.batch = min(int(fitting), 2*c.batch, maxMemberBatch)
	return done
}

func (c *memberCapture) writeScored(z object.SortedSet) (done bool) {
	end := z.Len()
	if c.started {
		end = z.CountBefore(skiplist.Before(c.score, c.member))
	}
	var last []byte
	for member, score := range z.Range(object.Ranks{From: max(end-c.batch, 0), To: end, Backward: true}) {
		if last, c.score = member, score; !c.isTouched(member) {
			c.out.scored(member, score)
		}
	}
	c.started, c.member = true, append(c.member[:0], last...)
	return end <= c.batch
}
