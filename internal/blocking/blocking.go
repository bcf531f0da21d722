// Package blocking keeps the clients that wait for a key or a timeout, and
// serves those of each key first come, first served.
package blocking

import (
	"math"
	"slices"
	"time"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/zmalloc"
)

// These bound the memory that is kept for reuse.
const (
	maxSpareLines = 256
	maxSpareName  = 256
)

// Retry runs a blocked command again, and reports whether it has now answered.
type Retry func(c *client.Client, cmd *command.Command, args [][]byte) (answered bool)

// waiter is a client's wait. It is reused for the next.
type waiter struct {
	client  *client.Client
	command *command.Command
	request resp.Batch
	wait    command.Wait
	places  []place
	timer   *ae.Timer
	retry   *ae.Timer
}

// place is a waiter's place in the line for one key.
type place struct {
	waiter     *waiter
	line       *line
	prev, next *place
}

type lineID struct {
	db  *keyspace.DB
	key string
}

type line struct {
	lineID
	name        []byte // holds the bytes of lineID's key
	first, last *place
	wakeOnLoss  int // how many of its waiters
	ready       bool
}

// Manager holds the blocked clients.
type Manager struct {
	// OnRetryDue must call [Manager.Serve], as no request is running that would.
	OnRetryDue func()

	loop      *ae.Loop
	waiters   client.Slot[waiter]
	lines     map[lineID]*line
	ready     []*line
	spare     []*line // empty lines, as workers come and go with every job
	listening hook.Switch
	blocked   int
	timed     int
}

// New returns a manager that follows the store's changes.
func New(loop *ae.Loop, store *keyspace.Store, clients *client.Registry) *Manager {
	m := &Manager{loop: loop, waiters: clients.NewSlot[waiter](), lines: map[lineID]*line{}}
	m.listening = store.Changes.Add(func(change *keyspace.Change) {
		if change.Class != keyspace.KeyMissEvent && !change.Passive {
			m.Signal(change.DB, change.Key)
		}
	}).Set(false)
	store.Replacements.Add(func(r keyspace.Replacement) {
		for id, l := range m.lines {
			if id.db == r.DB {
				m.markReady(l)
			}
		}
	})
	clients.Closed.Add(m.Release)
	return m
}

// Block suspends the client of a call that returned [command.ErrBlocked].
func (m *Manager) Block(call *command.Call) {
	c := call.Client
	w := m.waiters.Of(c)
	w.client, w.command, w.wait = c, call.Command, call.Wait
	w.request.AppendCopy(call.Args)
	w.places = slices.Grow(w.places[:0], len(w.wait.Keys)) // the lines point into it
	for _, key := range w.wait.Keys {
		m.join(w, call.DB, key)
	}
	w.wait.Keys = nil
	if w.wait.Deadline != 0 {
		if w.timer == nil {
			w.timer = m.loop.NewTimer(func() { m.TimeOut(c) })
		}
		w.timer.Reset(until(w.wait.Deadline, call))
		m.timed++
	}
	m.blocked++
	c.Mark(client.Blocked, true)
	c.Suspend()
}

// until rounds the wait up, as the request's clock was rounded down.
func until(unixMillis int64, call *command.Call) time.Duration {
	millis := min(unixMillis-call.DB.Now(), math.MaxInt64/int64(time.Millisecond)-1) + 1
	return time.Duration(millis) * time.Millisecond
}

// ScheduleRetry sees to the [command.Wait.RetryAt] of a call that has blocked,
// for the first time or again.
func (m *Manager) ScheduleRetry(call *command.Call) {
	if call.Wait.RetryAt == 0 {
		return
	}
	w := m.waiters.Of(call.Client)
	if w.retry == nil {
		w.retry = m.loop.NewTimer(func() {
			m.markReady(w.places[0].line)
			m.OnRetryDue()
		})
	}
	w.retry.Reset(until(call.Wait.RetryAt, call))
}

func (m *Manager) join(w *waiter, db *keyspace.DB, key []byte) {
	l := m.lines[lineID{db, zmalloc.String(key)}]
	if l == nil {
		l = m.newLine(db, key)
		m.lines[l.lineID] = l
		m.listening.Set(true)
	} else if l.last.waiter == w {
		return // the key was named twice
	}
	w.places = append(w.places, place{waiter: w, line: l, prev: l.last})
	p := &w.places[len(w.places)-1]
	if l.last != nil {
		l.last.next = p
	} else {
		l.first = p
	}
	l.last = p
	if w.wait.WakeOnLoss {
		l.wakeOnLoss++
	}
}

func (m *Manager) newLine(db *keyspace.DB, key []byte) *line {
	var l *line
	if last := len(m.spare) - 1; last >= 0 {
		l, m.spare = m.spare[last], m.spare[:last]
	} else {
		l = new(line)
	}
	l.name = append(l.name[:0], key...)
	l.lineID = lineID{db, zmalloc.String(l.name)}
	return l
}

func (m *Manager) leave(p *place) {
	l := p.line
	if p.prev != nil {
		p.prev.next = p.next
	} else {
		l.first = p.next
	}
	if p.next != nil {
		p.next.prev = p.prev
	} else {
		l.last = p.prev
	}
	if p.waiter.wait.WakeOnLoss {
		l.wakeOnLoss--
	}
	if l.first == nil {
		delete(m.lines, l.lineID)
		m.listening.Set(len(m.lines) > 0)
		if len(m.spare) < maxSpareLines && cap(l.name) <= maxSpareName {
			m.spare = append(m.spare, l)
		}
	}
}

// Release ends a client's wait, if it has one. The caller has written its reply.
func (m *Manager) Release(c *client.Client) {
	if !c.Is(client.Blocked) {
		return
	}
	w := m.waiters.Of(c)
	for i := range w.places {
		m.leave(&w.places[i])
	}
	clear(w.places)
	if w.wait.Deadline != 0 {
		w.timer.Stop()
		m.timed--
	}
	if w.retry != nil {
		w.retry.Stop()
	}
	if w.wait.OnEnd != nil {
		w.wait.OnEnd()
	}
	w.request.Reset()
	w.wait = command.Wait{}
	m.blocked--
	c.Mark(client.Blocked, false)
	c.Resume()
}

// Answer ends a client's wait with the reply that write gives, and reports whether it was blocked.
func (m *Manager) Answer(c *client.Client, write func(w *resp.Writer)) bool {
	if !c.Is(client.Blocked) {
		return false
	}
	if !c.Is(client.Silent | client.SkipsReply) {
		write(c.Out())
	}
	c.Mark(client.SkipsReply|client.Caching, false)
	m.waiters.Of(c).command.Stats.Record(0)
	m.Release(c)
	return true
}

// TimeOut ends a client's wait as its deadline would, and reports whether it was blocked.
func (m *Manager) TimeOut(c *client.Client) bool {
	return m.Answer(c, func(out *resp.Writer) {
		if write := m.waiters.Of(c).wait.OnTimeout; write != nil {
			write(out)
		} else {
			out.NullArray()
		}
	})
}

// Signal has the clients that wait for a key looked at again. Every reported change does this.
func (m *Manager) Signal(db *keyspace.DB, key []byte) {
	if l := m.lines[lineID{db, zmalloc.String(key)}]; l != nil {
		m.markReady(l)
	}
}

// SignalAll is [Manager.Signal] for every key that is waited for.
func (m *Manager) SignalAll() {
	for _, l := range m.lines {
		m.markReady(l)
	}
}

func (m *Manager) markReady(l *line) {
	if !l.ready {
		l.ready = true
		m.ready = append(m.ready, l)
	}
}

// HasReady reports whether [Manager.Serve] has work.
func (m *Manager) HasReady() bool { return len(m.ready) > 0 }

// Serve retries the clients whose keys have changed, and those whose keys that changes in turn.
func (m *Manager) Serve(retry Retry) {
	for i := 0; i < len(m.ready); i++ {
		l := m.ready[i]
		l.ready = false
		m.serveLine(l, retry)
	}
	clear(m.ready)
	m.ready = m.ready[:0]
}

func (m *Manager) serveLine(l *line, retry Retry) {
	for p := l.first; p != nil; {
		w, next := p.waiter, p.next
		e := l.db.Inspect(l.name)
		exists := e.Exists() && !l.db.Expired(e)
		if !exists && l.wakeOnLoss == 0 {
			return
		}
		wakes := w.wait.WakeOnLoss || exists && e.Value().Type() == w.wait.Type
		// An element given to a client that is going away would be lost.
		if wakes && !w.client.Is(client.Closing) && retry(w.client, w.command, w.request.Args(0)) {
			m.Release(w.client)
		}
		p = next
	}
}

// Counts are the figures of INFO.
type Counts struct{ Clients, WithTimeout, Keys, KeysWakingOnLoss int }

// Counts returns how much is blocked.
func (m *Manager) Counts() Counts {
	counts := Counts{Clients: m.blocked, WithTimeout: m.timed, Keys: len(m.lines)}
	for _, l := range m.lines {
		counts.KeysWakingOnLoss += min(l.wakeOnLoss, 1)
	}
	return counts
}
