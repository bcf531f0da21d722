package replication

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"time"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/effects"
	"goredis/internal/resp"
)

const (
	errNoMasterLink   = resp.Error("NOMASTERLINK Can't SYNC while not connected with my master")
	errSyncInFailover = resp.Error("NOMASTERLINK Can't SYNC while failing over")
	errFilteredStream = resp.Error("ERR Filtered replica requires EOF capability")
)

// downstream is the state of a server that has replicas, which may be one itself.
type downstream struct {
	stream   effects.Stream
	peers    client.Slot[Peer]
	replicas []*Peer
	transfer *transfer

	feeding   *ae.Task
	refeeding *ae.Timer
	patience  time.Duration

	lastPing, aloneSince time.Time
}

// The stages that a replica goes through.
type stage int

const (
	waiting   stage = iota // for a snapshot to begin
	preparing              // its snapshot is being written to a file
	receiving              // its snapshot
	// loading is for a replica that has been sent a snapshot with an end mark. It
	// finds that only at the end of its input, so the stream waits for its first ACK.
	loading
	streaming
)

// Peer is what replication knows of a client. The exported fields are what it has said with REPLCONF.
type Peer struct {
	Announced Address
	// TakesMark and TakesNewID are the capabilities eof and psync2.
	TakesMark, TakesNewID bool
	// SnapshotOnly asks for no stream, and NoKeys and NoFunctions for only a part of the data.
	SnapshotOnly, NoKeys, NoFunctions bool

	wrote int64 // the offset after its last write

	client        *client.Client
	stage         stage
	usesSync      bool  // rather than PSYNC, so it knows no offsets and sends no ACKs
	sent          int64 // the offset up to which its connection has been given the stream
	acked, synced int64 // -1 until it has said
	asked         time.Time
	lastHeard     time.Time
	bytesHeard    int64
	overSoftSince int64
}

// PeerOf returns a client's record.
func (m *Manager) PeerOf(c *client.Client) *Peer { return m.peers.Of(c) }

func (p *Peer) address() Address {
	host, _, _ := net.SplitHostPort(p.client.Addr) // a Unix socket's path may give none
	return Address{cmp.Or(p.Announced.Host, host), p.Announced.Port}
}

func (p *Peer) isGone() bool { return p.client.Is(client.Closing) }

func (p *Peer) isOnline() bool { return p.stage >= loading && !p.isGone() }

// Sync makes a replica of a client that has sent SYNC.
func (m *Manager) Sync(c *client.Client) error {
	p, err := m.admitReplica(c)
	if err == nil {
		p.usesSync = true
		m.fullSync(p)
	}
	return err
}

// PartialSync makes a replica of a client that has sent PSYNC, and has a history up to offset.
func (m *Manager) PartialSync(c *client.Client, id string, offset int64) error {
	p, err := m.admitReplica(c)
	if err != nil {
		return err
	}
	if m.gather(); p.SnapshotOnly || !m.history.continues(id, offset) {
		if id != "?" {
			m.stats.refusedPartialSyncs++
		}
		m.fullSync(p)
		return nil
	}
	m.stats.partialSyncs++
	m.Logger.Noticef("Partial resynchronization request from %s accepted: sending %d bytes of backlog", p.address(), m.history.end-offset)
	status := "CONTINUE"
	if p.TakesNewID {
		status += " " + m.history.id
	}
	c.Out().Status(status)
	p.stage, p.sent, p.acked = streaming, offset, offset
	m.addReplica(p)
	m.feeding.Schedule()
	return nil
}

func (m *Manager) admitReplica(c *client.Client) (*Peer, error) {
	p := m.peers.Of(c)
	switch {
	case m.failover != nil:
		return nil, errSyncInFailover
	case m.IsReplica() && !m.linkIsUp():
		return nil, errNoMasterLink
	case (p.NoKeys || p.NoFunctions) && !p.TakesMark:
		return nil, errFilteredStream
	}
	p.client, p.asked, p.lastHeard, p.acked, p.synced = c, time.Now(), time.Now(), -1, -1
	return p, nil
}

func (m *Manager) addReplica(p *Peer) {
	if len(m.replicas) == 0 {
		m.lastPing = time.Now()
	}
	p.client.Mark(client.Replica|client.Silent, true)
	m.replicas = append(m.replicas, p)
}

func (m *Manager) removeReplica(p *Peer) {
	m.Logger.Noticef("Connection with replica %s lost", p.address())
	isPeer := func(other *Peer) bool { return other == p }
	m.replicas, m.aloneSince = slices.DeleteFunc(m.replicas, isPeer), time.Now()
	if t := m.transfer; t != nil && slices.Contains(t.receivers, p) {
		if t.receivers = slices.DeleteFunc(t.receivers, isPeer); len(t.receivers) == 0 {
			m.cancelTransfer()
		}
	}
	m.feeding.Schedule()
}

func (m *Manager) dropReplica(p *Peer, reason string) {
	if !p.isGone() {
		m.Logger.Warningf("Dropping replica %s: %s", p.address(), reason)
		p.client.Kill()
	}
}

func (m *Manager) dropReplicas() {
	for _, p := range m.replicas {
		p.client.Kill()
	}
}

func (m *Manager) countOnline(qualifies func(*Peer) bool) (count int) {
	for _, p := range m.replicas {
		if p.isOnline() && qualifies(p) {
			count++
		}
	}
	return count
}

// Acknowledge records how far a replica has applied the stream, and synced it to disk.
func (m *Manager) Acknowledge(c *client.Client, applied, synced int64) {
	if !c.Is(client.Replica) {
		return
	}
	p := m.peers.Of(c)
	p.acked, p.synced, p.lastHeard = max(p.acked, applied), max(p.synced, synced), time.Now()
	if p.stage == loading {
		p.stage = streaming
		m.feeding.Schedule()
	}
	m.reviewAcks()
}

// reviewAcks goes on with all that waits for replicas.
func (m *Manager) reviewAcks() {
	m.answerWaiters()
	m.advanceFailover()
	m.advanceDraining()
}

// dropSilentReplicas takes any input as a sign of life: a replica that is loading sends empty lines.
func (m *Manager) dropSilentReplicas() {
	for _, p := range m.replicas {
		if p.bytesHeard != p.client.BytesIn {
			p.bytesHeard, p.lastHeard = p.client.BytesIn, time.Now()
		}
		expected := p.stage == receiving || p.isOnline() && !p.usesSync
		if timeout := m.settings.timeoutSeconds; expected && secondsSince(p.lastHeard) > timeout {
			m.dropReplica(p, fmt.Sprintf("it has not responded for repl-timeout, %d seconds", timeout))
		}
	}
}

func (m *Manager) keepReplicasAlive() {
	for _, p := range m.replicas {
		if p.stage <= preparing {
			p.client.Out().Raw([]byte("\n"))
		}
	}
	paused := m.Store.WritesPaused // the replicas must be able to reach the end
	if len(m.replicas) > 0 && !m.IsReplica() && !paused && time.Since(m.lastPing)+tickPeriod >= seconds(m.settings.pingSeconds) {
		m.lastPing = time.Now()
		m.inject("*1\r\n$4\r\nping\r\n")
	}
}

// inject adds a request of the master's own to the stream, between two units.
func (m *Manager) inject(request string) {
	if m.history.recording {
		m.stream.Buf = append(m.stream.Buf, request...)
		m.gather()
		m.feeding.Schedule()
	}
}

func (m *Manager) expireBacklog() {
	limit := m.settings.backlogSeconds
	if m.history.recording && !m.IsReplica() && len(m.replicas) == 0 && limit > 0 && secondsSince(m.aloneSince) > limit {
		m.Logger.Noticef("Replication backlog freed after %d seconds without replicas", limit)
		m.forgetHistory()
	}
}
