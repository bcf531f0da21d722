package replication

import (
	"crypto/tls"
	"strconv"
	"time"

	"goredis/ae"
	"goredis/internal/blocking"
	"goredis/internal/client"
	"goredis/internal/dispatch"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/internal/logging"
	"goredis/internal/network"
	"goredis/internal/pause"
	"goredis/internal/persistence"
	"goredis/internal/resp"
	"goredis/internal/snapshot"
)

const (
	tickPeriod = 100 * time.Millisecond

	errRoleChanged = resp.Error("UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)")
	errFailingOver = resp.Error("ERR REPLICAOF not allowed while failing over.")
)

// Parts are what a [Manager] works with.
type Parts struct {
	Loop        *ae.Loop
	Store       *keyspace.Store
	Clients     *client.Registry
	Dispatcher  *dispatch.Dispatcher
	Blocking    *blocking.Manager
	Network     *network.Network
	Pauser      *pause.Pauser
	Persistence *persistence.Manager
	Logger      *logging.Logger
	// TLS returns the configuration for connecting to a master, or nil for plain TCP.
	TLS func() *tls.Config
	// Halted reports whether the server has stopped serving.
	Halted func() bool
	// RoleChanged hears that the server has become a replica, or a master.
	RoleChanged func(isReplica bool)
}

// Manager is a server's replication.
type Manager struct {
	Parts
	settings settings
	history  history
	stats    stats
	gates    gates
	local    localKeys
	stopped  bool

	downstream
	upstream
	waits
	failover *Failover
	draining *draining
}

// New returns a manager that has yet to be given its settings and started.
func New(parts Parts) *Manager {
	m := &Manager{Parts: parts}
	m.history.restart(newID(), 0, false)
	m.local.names, m.waiters = map[localKey]struct{}{}, map[*waiter]struct{}{}
	m.peers = m.Clients.NewSlot[Peer]()
	m.feeding, m.refeeding = m.Loop.NewTask(m.feed), m.Loop.NewTimer(m.feed)
	m.applying, m.redial = m.Loop.NewTask(m.apply), m.Loop.NewTimer(m.connect)
	m.stream = effects.Stream{Audience: effects.Replicas, OnData: m.feeding.Schedule}
	m.writeNoter = m.Dispatcher.Committed.Add(m.noteWrite).Set(false)
	m.Dispatcher.MasterFailed = m.commandFailed
	m.local.listening = m.Store.Changes.Add(m.noteLocalChange).Set(false)
	m.placeGates()
	m.Clients.Closed.Add(m.clientClosed)
	m.Persistence.DumpAux = m.dumpAux
	m.Persistence.Synced.Add(m.logSynced)
	m.Loop.Every(tickPeriod, m.tick)
	m.Loop.Every(time.Second, m.heartbeat)
	return m
}

// Configured takes on the role that the settings give, before any data is loaded.
func (m *Manager) Configured() error {
	m.applyRole()
	m.Loop.Post(func() { m.Persistence.AfterLoading(m.loaded) })
	return nil
}

// loaded connects to the master, if there is one. A dump that says where in a
// history it was saved allows a partial sync.
func (m *Manager) loaded(err error) {
	if err != nil || !m.IsReplica() {
		return
	}
	aux := m.Persistence.LoadedAux
	offset, err := strconv.ParseInt(aux["repl-offset"], 10, 64)
	if db, known := m.streamDBOf(aux); known && err == nil && offset >= 0 && len(aux["repl-id"]) == idLength {
		m.history.restart(aux["repl-id"], offset, true)
		m.streamDB = db
	}
	m.connect()
}

// dumpAux places the data in its history, for a reader that goes on from there.
// In the middle of a unit or a batch the offset lags, and there is nothing to say.
func (m *Manager) dumpAux() []snapshot.Aux {
	if !m.history.recording || m.Store.Effects.Pending() || m.midBatch {
		return nil
	}
	m.stream.ForgetDB()
	return []snapshot.Aux{
		{Name: "repl-stream-db", Value: strconv.Itoa(m.streamDB)},
		{Name: "repl-id", Value: m.history.id},
		{Name: "repl-offset", Value: strconv.FormatInt(m.offset(), 10)},
	}
}

func (m *Manager) streamDBOf(aux map[string]string) (db int, known bool) {
	db, err := strconv.Atoi(aux["repl-stream-db"])
	if err != nil || db < 0 || db >= len(m.Store.DBs) {
		return 0, false
	}
	return db, true
}

// IsReplica reports whether the server has a master, connected or not.
func (m *Manager) IsReplica() bool { return m.master.Host != "" }

// offset returns how far the data is in its history.
func (m *Manager) offset() int64 { return m.history.end + int64(len(m.stream.Buf)) }

// gather moves the committed effects to the history.
func (m *Manager) gather() {
	const maxKept = 1 << 20
	m.history.append(m.stream.Buf)
	if m.stream.Buf = m.stream.Buf[:0]; cap(m.stream.Buf) > maxKept {
		m.stream.Buf = nil
	}
	m.noted = m.history.end
}

// applyRole makes the rest of the server act as the role and the history require.
func (m *Manager) applyRole() {
	m.gather()
	m.Store.Effects.Detach(&m.stream)
	producing := m.history.recording && !m.IsReplica()
	if producing {
		m.Store.Effects.Attach(&m.stream)
	}
	m.writeNoter.Set(producing)
	m.Store.HideExpired = m.IsReplica()
	m.RoleChanged(m.IsReplica())
	m.updateGates()
}

// restartHistory begins an unrelated history, which no present replica can follow.
func (m *Manager) restartHistory(id string, offset int64, recording bool) {
	m.dropReplicas()
	m.stream.Buf = nil
	m.history.restart(id, offset, recording)
	m.applyRole()
}

// forgetHistory makes the next sync, in either direction, a full one.
func (m *Manager) forgetHistory() { m.restartHistory(newID(), m.offset(), false) }

// ChangeID renames the history, so that nobody can continue it by its old names.
func (m *Manager) ChangeID() { m.history.id, m.history.parentID = newID(), "" }

// ReplicaOf follows a master, or with the zero Address none, and reports whether that is a change.
func (m *Manager) ReplicaOf(master Address) (changed bool, err error) {
	switch {
	case m.failover != nil:
		return false, errFailingOver
	case master.is(m.master) && m.fault == "":
		return false, nil
	case master == Address{}:
		m.promote()
	default:
		m.follow(master)
	}
	return true, nil
}

func (m *Manager) follow(master Address) {
	m.closeLink()
	if !m.IsReplica() {
		if m.Store.Effects.Pending() { // a transaction has written, and the stream will not hear of it
			m.forgetHistory()
		}
		for _, c := range m.Clients.All() {
			if m.Blocking.Answer(c, func(w *resp.Writer) { m.Dispatcher.WriteError(w, errRoleChanged) }) {
				c.CloseAfterReply()
			}
		}
	}
	m.master, m.fault, m.downSince, m.attempts = master, "", time.Time{}, 0
	m.applyRole()
	m.Logger.Noticef("Now a replica of %s", master)
	m.connect()
}

func (m *Manager) promote() {
	m.closeLink()
	m.master, m.fault, m.streamDB, m.aloneSince = Address{}, "", 0, time.Now()
	m.history.branch(newID())
	clear(m.local.names)
	m.dropReplicas() // they learn the new ID when they come back
	m.applyRole()
	m.Logger.Noticef("Now a master, with replication ID %s from offset %d", m.history.id, m.history.end)
}

func (m *Manager) clientClosed(c *client.Client) {
	if c.Is(client.Replica) {
		m.removeReplica(m.peers.Of(c))
	}
}

func (m *Manager) tick() {
	if len(m.replicas) > 0 {
		m.dropSilentReplicas()
		m.startDueTransfer()
		m.feed()
	}
	m.updateGates() // the last local key may have gone
	m.reviewAcks()
}

func (m *Manager) heartbeat() {
	m.keepReplicasAlive()
	m.expireBacklog()
	m.keepLinkAlive()
}

// Close ends the link and any transfer, once the loop has stopped.
func (m *Manager) Close() error {
	m.stopped = true
	m.cancelTransfer()
	if m.link != nil {
		m.link.cancel()
	}
	m.goroutines.Wait()
	return nil
}
