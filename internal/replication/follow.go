package replication

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"goredis/ae"
	"goredis/internal/logging"
)

const redialDelay = time.Second

var errLinkClosed = errors.New("the link was closed")

// upstream is the state of a server that has a master.
type upstream struct {
	master   Address
	link     *link
	phase    phase
	session  *session // while the phase is connected
	streamDB int      // the database that the stream has selected
	midBatch bool     // the data is ahead of the offset
	// fault, if not empty, is why the server has stopped following its master.
	fault string

	applying   *ae.Task
	redial     *ae.Timer
	goroutines sync.WaitGroup

	upSince, downSince time.Time
	attempts           int
	copySize           int64 // of the snapshot being received, or -1
	copyStart          int64 // the link's count of bytes before it
}

// A phase is how far a link has come, by the name that ROLE gives it.
type phase string

const (
	unlinked     phase = "connect"
	dialling     phase = "connecting"
	shakingHands phase = "handshake"
	copying      phase = "sync"
	connected    phase = "connected"
)

func (m *Manager) linkIsUp() bool { return m.session != nil }

func (m *Manager) connect() {
	if m.Halted() {
		return
	}
	l := &link{
		master: m.master, tls: m.TLS(), greetings: m.greetings(), psync: []string{"PSYNC", "?", "-1"},
		outbox: make(chan []byte, 1), deliveries: make(chan *delivery, maxDeliveries), spares: make(chan *delivery, maxDeliveries),
	}
	if m.history.recording {
		l.psync = []string{"PSYNC", m.history.id, strconv.FormatInt(m.history.end+1, 10)}
	}
	if m.failover != nil {
		l.psync = append(l.psync, "FAILOVER")
	}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.timeout.Store(int64(seconds(m.settings.timeoutSeconds)))
	m.link, m.phase = l, dialling
	m.attempts++
	m.stats.syncAttempts++
	m.Logger.Noticef("Connecting to MASTER %s", m.master)
	m.goroutines.Go(func() {
		if err := m.negotiate(l); err != nil {
			m.report(l, func() { m.linkFailed(err) })
		}
	})
}

func (m *Manager) greetings() []greeting {
	s := &m.settings
	list := []greeting{{[]string{"PING"}, []string{"-NOAUTH", "-NOPERM"}}}
	if s.password != "" && s.user != "" {
		list = append(list, greeting{args: []string{"AUTH", s.user, s.password}})
	} else if s.password != "" {
		list = append(list, greeting{args: []string{"AUTH", s.password}})
	}
	tell := func(args ...string) {
		list = append(list, greeting{append([]string{"REPLCONF"}, args...), []string{"-"}})
	}
	port := m.Network.Options.Port
	if m.TLS() != nil {
		port = cmp.Or(m.Network.Options.TLSPort, port)
	}
	tell("listening-port", strconv.Itoa(cmp.Or(s.announceAs.Port, port)))
	if s.announceAs.Host != "" {
		tell("ip-address", s.announceAs.Host)
	}
	tell("capa", "eof", "capa", "psync2")
	tell("version", "9.0.0") // Valkey sends the deadlines of hash fields only to a replica that says this
	return list
}

// report has the command goroutine run f, unless the link has been given up by then.
func (m *Manager) report(l *link, f func()) {
	m.Loop.Post(func() {
		if m.link == l && !m.Halted() {
			f()
		}
	})
}

// negotiate runs on the link's goroutine, until the master starts to send data.
func (m *Manager) negotiate(l *link) error {
	if err := l.dial(); err != nil {
		return err
	}
	m.report(l, func() { m.phase = shakingHands })
	o, err := l.handshake()
	if err != nil {
		return err
	}
	m.goroutines.Go(l.writeMessages)
	m.report(l, func() { m.accept(o) })
	if !o.full {
		return nil
	}
	source, size, err := l.openSnapshot()
	if err == nil {
		m.report(l, func() { m.load(o, source, size) })
	}
	return err
}

func (m *Manager) accept(o offer) {
	m.endFailover()
	if o.full {
		m.Logger.Noticef("Full resync from master: %s:%d", o.id, o.offset)
		m.phase, m.copySize, m.copyStart = copying, -1, m.link.bytesRead.Load()
		m.dropReplicas()
		return
	}
	if !m.history.recording {
		m.linkFailed(errors.New("the master continues a history that was not asked for"))
		return
	}
	m.Logger.Noticef("Successful partial resynchronization with master")
	if o.id != "" && o.id != m.history.id {
		m.history.branch(o.id)
		m.dropReplicas() // they learn the new ID when they come back
	}
	m.openSession()
}

// load replaces the data and its history, or on any failure neither.
func (m *Manager) load(o offer, source io.Reader, size int64) {
	l := m.link
	m.copySize = size
	m.Logger.Noticef("MASTER <-> REPLICA sync: Loading DB in memory")
	m.Persistence.LoadFromMaster(source, size, func(aux map[string]string, err error) {
		switch {
		case m.link != l || m.stopped:
		case err == nil:
			m.Logger.Noticef("MASTER <-> REPLICA sync: Finished with success")
			clear(m.local.names)
			m.streamDB, _ = m.streamDBOf(aux)
			m.restartHistory(o.id, o.offset, true)
			m.openSession()
		case l.broken.Load():
			m.linkFailed(err)
		default:
			m.stopFollowing(fmt.Sprintf("its snapshot cannot be loaded: %v", err))
		}
	})
}

// closeLink gives up the link, or the plan to make one.
func (m *Manager) closeLink() {
	m.redial.Stop()
	l, wasCopying := m.link, m.phase == copying
	if m.link, m.phase = nil, unlinked; l == nil {
		return
	}
	l.cancel()
	m.stats.bytesIn += l.bytesRead.Load()
	if wasCopying {
		m.Persistence.CancelLoad(errLinkClosed)
	}
	m.closeSession()
}

func (m *Manager) linkFailed(err error) {
	m.Logger.Warningf("The link with master %s failed: %v", m.master, err)
	delay := redialDelay
	if m.linkIsUp() && m.history.end != m.session.start {
		delay = 0 // it was working
	}
	if m.closeLink(); m.failover != nil {
		m.abortFailover(err.Error())
	} else {
		m.redial.Reset(delay)
	}
}

// stopFollowing is for what another attempt would meet again, at the cost of a
// snapshot to the master each time. Only REPLICAOF ends it.
func (m *Manager) stopFollowing(fault string) {
	m.closeLink()
	m.fault = logging.Printable(fault)
	m.Logger.Warningf("Replication from master %s has stopped: %s. Send REPLICAOF to try again.", m.master, fault)
}

func (m *Manager) keepLinkAlive() {
	if m.link == nil {
		return
	}
	m.link.timeout.Store(int64(seconds(m.settings.timeoutSeconds)))
	if m.linkIsUp() {
		m.SendAck()
	} else if m.phase == copying {
		m.link.post([]byte("\n"))
	}
}
