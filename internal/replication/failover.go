package replication

import (
	"slices"
	"strings"

	"goredis/internal/pause"
	"goredis/internal/resp"
)

const (
	errNoFailover        = resp.Error("ERR No failover in progress.")
	errFailoverRunning   = resp.Error("ERR FAILOVER already in progress.")
	errFailoverOnReplica = resp.Error("ERR FAILOVER is not valid when server is a replica.")
	errFailoverAlone     = resp.Error("ERR FAILOVER requires connected replicas.")
	errForceIncomplete   = resp.Error("ERR FAILOVER with force option requires both a timeout and target HOST and IP.")
	errTargetUnknown     = resp.Error("ERR FAILOVER target HOST and PORT is not a replica.")
	errTargetOffline     = resp.Error("ERR FAILOVER target replica is not online.")
	errTakeOverAsMaster  = resp.Error("ERR PSYNC FAILOVER can't be sent to a master.")
	errTakeOverWrongID   = resp.Error("ERR PSYNC FAILOVER replid must match my replid.")
)

// Failover is a plan to swap roles with a replica. Writes are paused until the
// replica has all of them. This server then follows it, and tells it to take
// over in the PSYNC that it sends.
type Failover struct {
	Target   Address // zero for the first to catch up
	Deadline int64   // in Unix milliseconds, or 0 for none
	Force    bool    // at the deadline, go on rather than give up
}

// StartFailover begins to carry out a plan.
func (m *Manager) StartFailover(plan Failover) error {
	anyone := plan.Target == Address{}
	target := slices.IndexFunc(m.replicas, func(p *Peer) bool { return p.address().is(plan.Target) })
	switch {
	case m.failover != nil:
		return errFailoverRunning
	case m.IsReplica():
		return errFailoverOnReplica
	case len(m.replicas) == 0:
		return errFailoverAlone
	case plan.Force && (anyone || plan.Deadline == 0):
		return errForceIncomplete
	case !anyone && target < 0:
		return errTargetUnknown
	case !anyone && !m.replicas[target].isOnline():
		return errTargetOffline
	}
	m.Logger.Noticef("FAILOVER requested")
	m.failover = &plan
	m.Pauser.Begin(pause.ForFailover, pause.Writes, pause.Forever)
	m.askForAcks()
	return nil
}

func (m *Manager) advanceFailover() {
	plan := m.failover
	if plan == nil || m.IsReplica() {
		return
	}
	ready := slices.IndexFunc(m.replicas, func(p *Peer) bool {
		return p.isOnline() && p.acked >= m.offset() && (plan.Target == Address{} || p.address().is(plan.Target))
	})
	switch late := plan.Deadline != 0 && m.Loop.Clock.UnixMilli() >= plan.Deadline; {
	case ready >= 0:
		m.follow(m.replicas[ready].address())
	case late && plan.Force:
		m.follow(plan.Target)
	case late:
		m.abortFailover("no replica caught up in time")
	}
}

// AbortFailover makes the server a master that takes writes again.
func (m *Manager) AbortFailover() error {
	if m.failover == nil {
		return errNoFailover
	}
	m.abortFailover("a client asked for that")
	return nil
}

func (m *Manager) abortFailover(reason string) {
	m.Logger.Warningf("FAILOVER aborted: %s", reason)
	if m.IsReplica() {
		m.promote()
	}
	m.endFailover()
}

func (m *Manager) endFailover() {
	m.failover = nil
	m.Pauser.End(pause.ForFailover)
}

func (m *Manager) failoverState() string {
	switch {
	case m.failover == nil:
		return "no-failover"
	case m.IsReplica():
		return "failover-in-progress"
	}
	return "waiting-for-sync"
}

// TakeOver promotes this server at the request of its master, which names their history.
func (m *Manager) TakeOver(id string) error {
	switch {
	case !m.IsReplica():
		return errTakeOverAsMaster
	case !strings.EqualFold(id, m.history.id):
		return errTakeOverWrongID
	}
	m.promote()
	return nil
}
