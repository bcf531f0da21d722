package replication

import (
	"time"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/resp"
)

const (
	errReadOnly   = resp.Error("READONLY You can't write against a read only replica.")
	errNoReplicas = resp.Error("NOREPLICAS Not enough good replicas to write.")
	errStale      = resp.Error("MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.")
)

type gates struct{ readOnly, minReplicas, stale hook.Switch }

func (m *Manager) placeGates() {
	all := &m.Dispatcher.Gates
	m.gates = gates{
		readOnly:    all.Place(dispatch.ReadOnlyRank, refuseWrites(errReadOnly)).Set(false),
		minReplicas: all.Place(dispatch.MinReplicasRank, m.refuseWithoutReplicas).Set(false),
		stale:       all.Place(dispatch.StaleRank, refuseStale).Set(false),
	}
}

func refuseWrites(err error) dispatch.Gate {
	return func(r *dispatch.Request) error {
		if !isClientWrite(r) {
			return nil
		}
		return err
	}
}

// refuseWithoutReplicas counts at each write, as a replica stops being good before it is removed.
func (m *Manager) refuseWithoutReplicas(r *dispatch.Request) error {
	if isClientWrite(r) && m.goodReplicas() < m.settings.minReplicas {
		return errNoReplicas
	}
	return nil
}

func isClientWrite(r *dispatch.Request) bool {
	return r.Flags&command.Write != 0 && !r.Client.Is(client.Master)
}

func refuseStale(r *dispatch.Request) error {
	if r.Flags&command.Stale != 0 {
		return nil
	}
	return errStale
}

func (m *Manager) updateGates() {
	m.gates.readOnly.Set(m.IsReplica() && m.settings.readOnly)
	m.local.listening.Set(m.IsReplica() && (!m.settings.readOnly || len(m.local.names) > 0))
	m.gates.stale.Set(m.IsReplica() && !m.settings.serveStale && !m.linkIsUp())
	m.gates.minReplicas.Set(!m.IsReplica() && m.demandsReplicas())
}

func (m *Manager) demandsReplicas() bool {
	return m.settings.minReplicas > 0 && m.settings.maxLagSeconds > 0
}

func (m *Manager) goodReplicas() int {
	return m.countOnline(func(p *Peer) bool { return secondsSince(p.lastHeard) <= m.settings.maxLagSeconds })
}

func secondsSince(t time.Time) int { return int(time.Since(t) / time.Second) }
