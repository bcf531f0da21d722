package replication

import (
	"time"

	"goredis/internal/network"
)

const (
	// window is the most that a replica's connection holds. The rest of what it
	// is owed stays in the shared buffer.
	window = 1 << 20
	// A connection does not say when it has room again, so it is looked at on a timer.
	minPatience = 200 * time.Microsecond
	maxPatience = 20 * time.Millisecond

	minBacklog = 16 << 10
)

func (p *Peer) unsent() int {
	_, output := p.client.Link.Buffered()
	return output + p.client.Reply.Len()
}

func (m *Manager) send(p *Peer, data []byte) {
	p.client.Out().Raw(data)
	m.stats.bytesOut += int64(len(data))
}

func (m *Manager) backlogSize() int { return max(m.settings.backlogSize, minBacklog) }

// feed runs after a round that had effects, so one write to each replica covers every client.
func (m *Manager) feed() {
	m.gather()
	before := m.stats.bytesOut
	blocked := m.feedTransfer()
	h := &m.history
	needed := h.end - int64(m.backlogSize())
	for _, p := range m.replicas {
		if p.stage == waiting || p.SnapshotOnly || p.isGone() {
			continue
		}
		for p.stage == streaming && p.sent < h.end && p.unsent() < window {
			data := h.after(p.sent)
			m.send(p, data)
			p.sent += int64(len(data))
		}
		blocked = blocked || p.stage == streaming && p.sent < h.end
		needed = min(needed, p.sent)
		m.enforceLimit(p)
	}
	h.trim(needed)

	if m.stats.bytesOut != before {
		m.patience = 0
	}
	if blocked && !m.refeeding.Pending() {
		m.patience = min(max(2*m.patience, minPatience), maxPatience)
		m.refeeding.Reset(m.patience)
	}
}

// enforceLimit drops a replica that is owed too much. What the backlog would hold anyway is never too much.
func (m *Manager) enforceLimit(p *Peer) {
	limit, owed := m.Network.Options.OutputLimits[network.ReplicaClass], int(m.history.end-p.sent)
	if limit.Hard != 0 {
		limit.Hard = max(limit.Hard, m.backlogSize())
	}
	if limit.Exceeded(owed, m.Loop.Clock.UnixMilli(), &p.overSoftSince) {
		m.Network.Stats.OutputLimitCloses++
		m.dropReplica(p, "its unsent output passed client-output-buffer-limit")
	}
}
