package replication

import (
	"time"

	"goredis/internal/info"
	"goredis/internal/pause"
)

// draining is a shutdown that waits, with writes paused, for replicas to catch up.
type draining struct {
	offset   int64
	deadline time.Time
	waiting  []func(aborted bool)
}

func (m *Manager) lagging(offset int64) int {
	return m.countOnline(func(p *Peer) bool { return !p.usesSync && p.acked < offset })
}

// Drain reports whether a shutdown has to wait for replicas. If so, done is called
// when they have caught up, after shutdown-timeout, or by [Manager.AbortDrain].
func (m *Manager) Drain(done func(aborted bool)) bool {
	if m.draining == nil {
		// With effects pending a busy script has written, and SHUTDOWN NOSAVE is the only way out.
		if m.Store.Effects.Pending() || m.settings.shutdownSeconds == 0 || m.lagging(m.offset()) == 0 {
			return false
		}
		m.Logger.Noticef("Waiting for replicas before shutting down")
		m.draining = &draining{offset: m.offset(), deadline: time.Now().Add(seconds(m.settings.shutdownSeconds))}
		m.Pauser.Begin(pause.ForShutdown, pause.Writes, pause.Forever)
		if !m.IsReplica() {
			m.askForAcks()
		}
	}
	m.draining.waiting = append(m.draining.waiting, done)
	return true
}

func (m *Manager) advanceDraining() {
	if d := m.draining; d != nil && (m.lagging(d.offset) == 0 || time.Now().After(d.deadline)) {
		m.endDraining(false)
	}
}

// AbortDrain calls off a shutdown that is waiting, and reports whether one was.
func (m *Manager) AbortDrain() bool {
	if m.draining == nil {
		return false
	}
	m.Logger.Noticef("Shutdown manually aborted")
	m.endDraining(true)
	return true
}

func (m *Manager) endDraining(aborted bool) {
	d := m.draining
	if m.draining = nil; !aborted && m.lagging(d.offset) > 0 {
		m.Logger.Warningf("Shutting down although %d replicas lack some writes", m.lagging(d.offset))
	}
	for _, done := range d.waiting {
		done(aborted)
	}
	m.Pauser.End(pause.ForShutdown)
}

// WriteServerInfo writes how long a shutdown may go on waiting, if one is.
func (m *Manager) WriteServerInfo(w *info.Writer) {
	if m.draining != nil {
		w.Field("shutdown_in_milliseconds", max(time.Until(m.draining.deadline).Milliseconds(), 0))
	}
}

// Shutdown hands the replicas what there is room for, and frees the snapshot engine for the last save.
func (m *Manager) Shutdown() {
	m.feed()
	m.cancelTransfer()
	if m.phase == copying {
		m.linkFailed(errLinkClosed)
	}
}
