package replication

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"

	"goredis/internal/client"
	"goredis/internal/command"
)

// maxMarks bounds the marks of a log that is seldom synced.
const maxMarks = 64

var errKilled = errors.New("its client was closed")

// A session applies the stream of a link that is up. It is the connection of the master's client.
type session struct {
	manager *Manager
	client  client.Client
	start   int64 // the offset at which it began

	current   *delivery
	next      int    // the first request of current that has not run
	unsettled []byte // what has been delivered after the history's end
	ackDue    bool
	fault     string

	marks  []mark
	synced int64 // the offset up to which the append-only file is safe, or -1
}

// A mark pairs a position in the append-only file with the offset that it covers.
type mark struct{ position, offset int64 }

func (m *Manager) openSession() {
	l, now := m.link, m.Loop.Clock.UnixMilli()
	s := &session{manager: m, start: m.history.end, synced: -1}
	s.client = client.Client{
		Link: s, Flags: client.Master | client.Silent | client.CannotBlock, DB: m.Store.DBs[m.streamDB], FD: -1,
		Addr: l.conn.RemoteAddr().String(), LocalAddr: l.conn.LocalAddr().String(), Created: now, LastActive: now,
	}
	m.session, m.phase, m.upSince = s, connected, time.Now()
	m.Clients.Add(&s.client)
	m.updateGates()
	for range maxDeliveries {
		l.spares <- new(delivery)
	}
	m.goroutines.Go(func() { l.deliver(func() { m.Loop.Post(m.applying.Schedule) }) })
	m.SendAck()
}

func (m *Manager) closeSession() {
	s := m.session
	if s == nil {
		return
	}
	m.session, m.downSince, m.attempts = nil, time.Now(), 0
	m.Clients.Remove(&s.client)
	m.updateGates()
}

// apply runs what the link had delivered when it began.
func (m *Manager) apply() {
	s, l := m.session, m.link
	if s == nil {
		return
	}
	var err error
	for left := len(l.deliveries); err == nil && s.client.Runnable(); {
		if s.current == nil {
			if left--; left < 0 {
				break
			}
			s.take(<-l.deliveries)
		}
		if !s.run() {
			break
		}
		err = s.current.err
		l.spares <- s.current
		s.current = nil
	}
	m.feeding.Schedule()
	switch {
	case m.session != s: // the stream held a REPLICAOF
	case s.fault != "":
		m.stopFollowing(s.fault)
		m.forgetHistory() // part of a transaction may have run
	case err != nil:
		m.linkFailed(err)
	case s.client.Is(client.Closing):
		m.linkFailed(errKilled)
	case s.ackDue:
		m.SendAck()
	}
}

func (s *session) take(d *delivery) {
	s.current, s.next = d, 0
	s.unsettled = append(s.unsettled, d.raw...)
	s.client.BytesIn += int64(len(d.raw))
}

// run goes on with the current delivery, and reports whether all of it has run.
func (s *session) run() bool {
	m, d := s.manager, s.current
	// The master says when a key goes, by a clock that may differ from this one.
	m.Store.IgnoreDeadlines, m.midBatch = true, true
	s.next = m.Dispatcher.ExecuteBatch(&s.client, &d.batch, s.next)
	if s.client.Is(client.Running) { // a long script has given way to the loop
		return false
	}
	m.Store.IgnoreDeadlines, m.midBatch = false, false
	if s.next > 0 && s.fault == "" && m.session == s {
		s.settle(s.start + d.settled[s.next-1])
	}
	return s.next == d.batch.Len()
}

// settle extends the history to an offset.
func (s *session) settle(offset int64) {
	const maxKept = 4 * deliverySize
	m := s.manager
	n := offset - m.history.end
	if n == 0 {
		return
	}
	m.history.append(s.unsettled[:n])
	m.streamDB = s.client.DB.Index
	if rest := s.unsettled[n:]; cap(s.unsettled) > maxKept {
		s.unsettled = append([]byte(nil), rest...)
	} else {
		s.unsettled = append(s.unsettled[:0], rest...)
	}
}

// commandFailed hears of an error in the master's stream. The master ran that
// command, so going on would leave the data different. Only on a replica that
// takes writes of its own can a key's contents be to blame.
func (m *Manager) commandFailed(args [][]byte, refused bool, err error) {
	m.stats.unexpectedErrors++
	fault := fmt.Sprintf("its command %.40q failed here: %.200s", args[0], err)
	if refused || m.settings.readOnly || errors.Is(err, command.ErrSyntax) {
		m.session.fault = cmp.Or(m.session.fault, fault)
		m.session.client.Kill()
	} else {
		m.Logger.Warningf("This writable replica differs from master %s: %s", m.master, fault)
	}
}

// SendAck tells the master how far its stream has been applied, or will once the present batch has.
func (m *Manager) SendAck() {
	s := m.session
	if s == nil {
		return
	}
	if s.ackDue = m.midBatch; s.ackDue {
		return
	}
	s.addMark()
	s.advanceSynced()
	m.link.post(encode("REPLCONF", "ACK", strconv.FormatInt(m.history.end, 10), "FACK", strconv.FormatInt(s.synced, 10)))
}

func (s *session) addMark() {
	if m := s.manager; m.Persistence.Logging() {
		s.marks = append(s.marks[:min(len(s.marks), maxMarks-1)], mark{m.Persistence.Position(), m.history.end})
	}
}

// advanceSynced reports whether more of the stream has reached the disk.
func (s *session) advanceSynced() bool {
	before, position := s.synced, s.manager.Persistence.SyncedPosition()
	for len(s.marks) > 0 && s.marks[0].position <= position {
		s.synced, s.marks = s.marks[0].offset, s.marks[1:]
	}
	return s.synced != before
}

func (m *Manager) logSynced() {
	if m.session != nil && m.session.advanceSynced() {
		m.SendAck()
	}
	m.answerWaiters()
}

// FlushSoon implements [client.Link]. A master gets no replies.
func (s *session) FlushSoon() { s.client.Reply.Drop() }

// ResumeSoon implements [client.Link].
func (s *session) ResumeSoon() { s.manager.applying.Schedule() }

// CloseSoon implements [client.Link].
func (s *session) CloseSoon(bool) { s.manager.applying.Schedule() }

// Buffered implements [client.Link].
func (s *session) Buffered() (input, output int) { return len(s.unsettled), 0 }
