package replication

import (
	"goredis/internal/chunk"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/hook"
	"goredis/internal/resp"
)

const errNoLog = resp.Error("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")

type waits struct {
	waiters    map[*waiter]struct{}
	writeNoter hook.Switch
	noted      int64 // the offset when a request last ended
	askedAt    int64 // the offset after the last request for ACKs
}

// A Goal is what WAIT or WAITAOF asks of a client's earlier writes.
type Goal struct {
	Replicas int64
	// OnDisk counts only copies that are synced to an append-only file, and Local asks for this server's.
	OnDisk, Local bool
}

type waiter struct {
	Goal
	client           *client.Client
	offset, position int64 // of its writes, in the stream and the append-only file
}

// noteWrite follows every request while the stream is being made.
func (m *Manager) noteWrite(c *client.Client) {
	if offset := m.offset(); offset != m.noted {
		m.noted, m.peers.Of(c).wrote = offset, offset
		if len(m.stream.Buf) >= chunk.Size { // while it is still in the cache
			m.gather()
		}
	}
}

// Wait answers a call once its client's writes have reached the goal, or at the deadline.
func (m *Manager) Wait(c *command.Call, goal Goal, deadline int64) error {
	if goal.Local && !m.Persistence.Logging() {
		return errNoLog
	}
	w := &waiter{goal, c.Client, min(m.peers.Of(c.Client).wrote, m.offset()), m.Persistence.Position()}
	if m.reached(w) || !c.CanBlock() {
		m.writeProgress(w, c.Reply)
		return nil
	}
	if goal.Replicas > 0 {
		m.askForAcks()
	}
	m.waiters[w] = struct{}{}
	return c.Block(command.Wait{
		Deadline:  deadline,
		OnTimeout: func(reply *resp.Writer) { m.writeProgress(w, reply) },
		OnEnd:     func() { delete(m.waiters, w) },
	})
}

func (m *Manager) askForAcks() {
	if m.offset() != m.askedAt || m.askedAt == 0 {
		m.inject("*3\r\n$8\r\nREPLCONF\r\n$6\r\nGETACK\r\n$1\r\n*\r\n")
		m.askedAt = m.offset()
	}
}

func (m *Manager) progress(w *waiter) (local bool, replicas int) {
	replicas = m.countOnline(func(p *Peer) bool {
		if w.OnDisk {
			return p.synced >= w.offset
		}
		return p.acked >= w.offset
	})
	return m.Persistence.SyncedPosition() >= w.position, replicas
}

func (m *Manager) reached(w *waiter) bool {
	local, replicas := m.progress(w)
	return (local || !w.Local) && int64(replicas) >= w.Replicas
}

func (m *Manager) writeProgress(w *waiter, reply *resp.Writer) {
	local, replicas := m.progress(w)
	if w.OnDisk {
		reply.Array(2)
		reply.Flag(local)
	}
	reply.Int(replicas)
}

func (m *Manager) answerWaiters() {
	for w := range m.waiters {
		if w.Local && !m.Persistence.Logging() {
			m.Blocking.Answer(w.client, func(reply *resp.Writer) { m.Dispatcher.WriteError(reply, errNoLog) })
		} else if m.reached(w) {
			m.Blocking.TimeOut(w.client)
		}
	}
}
