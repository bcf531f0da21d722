// Package pause holds clients' requests back, all of them or only the writes.
// While either kind of pause lasts the data stands still: nothing expires or is evicted.
package pause

import (
	"math"
	"slices"
	"time"

	"goredis/ae"
	"goredis/internal/blocking"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
)

// Purpose is a reason to pause. Each begins and ends apart from the others.
type Purpose int

// The purposes.
const (
	ByCommand Purpose = iota // CLIENT PAUSE
	ForShutdown
	ForFailover
	purposeCount
)

// Scope is which requests wait. A greater scope includes a lesser.
type Scope int

// The scopes.
const (
	Nothing Scope = iota
	Writes
	Everything
)

// Forever is the length of a pause that only [Pauser.End] ends.
const Forever = time.Duration(math.MaxInt64 / 2)

type state struct {
	scope Scope
	until int64 // on the loop's clock
	timer *ae.Timer
}

// Pauser is the pauses in force, and the clients that they hold.
type Pauser struct {
	loop     *ae.Loop
	store    *keyspace.Store
	blocking *blocking.Manager
	gate     hook.Switch
	retry    *ae.Task
	purposes [purposeCount]state
	scope    Scope
	waiting  []*client.Client
}

// New returns a pauser that holds nothing back yet.
func New(loop *ae.Loop, store *keyspace.Store, d *dispatch.Dispatcher, clients *client.Registry, blocked *blocking.Manager) *Pauser {
	p := &Pauser{loop: loop, store: store, blocking: blocked, retry: loop.NewTask(blocked.OnRetryDue)}
	p.gate = d.Gates.Place(dispatch.PauseRank, p.admit).Set(false)
	for purpose := range purposeCount {
		p.purposes[purpose].timer = loop.NewTimer(func() { p.End(purpose) })
	}
	clients.Closed.Add(func(c *client.Client) {
		if c.Is(client.Postponed) {
			p.waiting = slices.DeleteFunc(p.waiting, func(other *client.Client) bool { return other == c })
		}
	})
	return p
}

// Begin pauses for a time. If the purpose is pausing already, the greater scope and the later end hold.
func (p *Pauser) Begin(purpose Purpose, scope Scope, length time.Duration) {
	s, length := &p.purposes[purpose], min(length, Forever)
	if until := p.loop.Clock.Nanos() + int64(length); until >= s.until {
		s.until = until
		s.timer.Reset(length)
	}
	s.scope = max(s.scope, scope)
	p.update()
}

// End lifts one purpose's pause, if it has one.
func (p *Pauser) End(purpose Purpose) {
	s := &p.purposes[purpose]
	s.scope, s.until = Nothing, 0
	s.timer.Stop()
	p.update()
}

// Waiting returns the number of clients whose next request is held back.
func (p *Pauser) Waiting() int { return len(p.waiting) }

func (p *Pauser) update() {
	before := p.scope
	p.scope = Nothing
	for _, s := range p.purposes {
		p.scope = max(p.scope, s.scope)
	}
	p.gate.Set(p.scope != Nothing)
	p.store.WritesPaused = p.scope != Nothing
	if p.scope >= before {
		return
	}
	// Everyone tries again, and whoever must still wait comes back.
	for _, c := range p.waiting {
		c.Mark(client.Postponed, false)
		c.Resume()
	}
	p.waiting = nil
	p.blocking.SignalAll()
	p.retry.Schedule()
}

func (p *Pauser) admit(r *dispatch.Request) error {
	c := r.Client
	if c.Link == nil || c.Is(client.Replica) || p.scope == Writes && r.Flags&(command.Write|command.MayReplicate) == 0 {
		return nil
	}
	if !c.Is(client.Blocked) { // a blocked client just keeps its place in line
		c.Mark(client.Postponed, true)
		c.Suspend()
		p.waiting = append(p.waiting, c)
	}
	return dispatch.ErrPostponed
}
