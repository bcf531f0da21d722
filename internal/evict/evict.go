// Package evict keeps the data within maxmemory, by deleting keys or by refusing
// the commands that would add to it.
//
// Each request first makes room for the one before it, within a slice of time.
// What does not fit in the slice is left to background work, and until that has
// caught up a write only has to keep the use of memory from rising.
package evict

import (
	"math"
	"time"

	"goredis/internal/client"
	"goredis/internal/clock"
	"goredis/internal/command"
	"goredis/internal/config"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/info"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/internal/upkeep"
)

const (
	errOverLimit = resp.Error("OOM command not allowed when used memory > 'maxmemory'.")

	keysPerStep  = 16
	freesPerStep = 256
	// turnoverStep is how many evicted bytes earn one call of [Parts.Compact].
	turnoverStep = 48 << 10
)

// Parts are what an [Evictor] works with.
type Parts struct {
	Store      *keyspace.Store
	Dispatcher *dispatch.Dispatcher
	Upkeep     *upkeep.Runner
	Clock      *clock.Clock
	Loading    func() bool
	// Compact may move entries, to close the holes that eviction leaves. Calling it
	// in step with eviction bounds resident memory however fast writes arrive.
	Compact func()
}

// Evictor enforces maxmemory.
type Evictor struct {
	// Timed, if set, hears how long each round of eviction took.
	Timed func(nanos int64)

	parts           Parts
	pool            pool
	gate, recording hook.Switch

	limit, tenacity, policyIndex int
	ignoredOnReplica             bool

	full     bool // the last request found the limit passed and nothing to evict
	level    int  // while background work is catching up, the least use that it has reached; else 0
	turnover int

	evicted               int64
	overSince, overBefore int64 // in nanoseconds: when the limit was passed, or 0, and for how long before that
}

// New returns an evictor with no limit, and adds its gate and its background job.
func New(parts Parts) *Evictor {
	e := &Evictor{parts: parts, tenacity: 10, policyIndex: len(policies) - 1, ignoredOnReplica: true}
	e.pool = pool{store: parts.Store, policy: &policies[e.policyIndex], samples: 5}
	parts.Store.LogFactor, parts.Store.DecayMinutes = 10, 1
	e.gate = parts.Dispatcher.Gates.Place(dispatch.MemoryRank, e.admit).Set(false)
	e.recording = parts.Store.Changes.Add(parts.Store.RecordChange).Set(false)
	parts.Upkeep.Add(e.catchUp)
	return e
}

// Declare registers the settings.
func (e *Evictor) Declare(r *config.Registry) {
	var names []string
	for _, p := range policies {
		names = append(names, p.name)
	}
	r.Bytes("maxmemory", &e.limit, 0, math.MaxInt).OnChange(e.Apply)
	r.Enum("maxmemory-policy", &e.policyIndex, names...).OnChange(e.Apply)
	r.Int("maxmemory-samples", &e.pool.samples, 1, 64)
	r.Int("maxmemory-eviction-tenacity", &e.tenacity, 0, 100)
	r.Bool("replica-ignore-maxmemory", &e.ignoredOnReplica).Alias("slave-ignore-maxmemory")
	r.Int("lfu-log-factor", &e.parts.Store.LogFactor, 0, math.MaxInt32)
	r.Int("lfu-decay-time", &e.parts.Store.DecayMinutes, 0, math.MaxInt32)
}

// Apply puts the settings into effect.
func (e *Evictor) Apply() error {
	store, policy := e.parts.Store, &policies[e.policyIndex]
	e.pool.policy, e.pool.candidates = policy, nil
	store.Tracking, store.Env.Dicts.MemoryLimit = policy.tracking, e.limit
	e.recording.Set(policy.tracking == keyspace.TrackChange)
	e.gate.Set(e.limit != 0)
	e.settle()
	return nil
}

// Limit returns maxmemory, which is 0 for none.
func (e *Evictor) Limit() int { return e.limit }

// Policy returns maxmemory-policy.
func (e *Evictor) Policy() string { return e.pool.policy.name }

func (e *Evictor) used() int { return e.parts.Store.Env.Heap.Used() - e.parts.Store.HeldForSnapshot() }

// overLimit reports whether the limit is passed, and is in force.
func (e *Evictor) overLimit() bool { return e.limit != 0 && e.used() > e.limit && e.inForce() }

func (e *Evictor) inForce() bool {
	store := e.parts.Store
	isReplica := store.HideExpired
	return !store.WritesPaused && !e.parts.Loading() && (!isReplica || !e.ignoredOnReplica)
}

// CheckFits refuses memory outside the heap that alone would pass the limit. It evicts nothing for it.
func (e *Evictor) CheckFits(bytes int) error {
	if e.limit != 0 && bytes > e.limit && e.inForce() {
		return errOverLimit
	}
	return nil
}

// admit is the gate. A script's calls get the verdict from before the script began.
func (e *Evictor) admit(r *dispatch.Request) error {
	grows := r.Flags&command.DenyOOM != 0
	switch {
	case r.Trial || e.parts.Dispatcher.Current() != nil:
	case !e.overLimit():
		e.settle()
	case e.level == 0 || grows && e.used() > e.level:
		e.makeRoom(max(e.limit, e.level), e.slice())
	}
	if e.full && grows && !r.Client.Is(client.Master|client.Loader) {
		return errOverLimit
	}
	return nil
}

// slice is how long a request may spend on eviction: 250 µs at the default tenacity.
func (e *Evictor) slice() time.Duration {
	const perPoint, linearUpTo, growth = 25 * time.Microsecond, 10, 1.15
	switch {
	case e.tenacity <= linearUpTo:
		return time.Duration(e.tenacity) * perPoint
	case e.tenacity < 100:
		return time.Duration(float64(linearUpTo*perPoint) * math.Pow(growth, float64(e.tenacity-linearUpTo)))
	}
	return math.MaxInt64
}

// catchUp is the background job.
func (e *Evictor) catchUp() bool {
	if !e.overLimit() {
		e.settle()
		return false
	}
	e.makeRoom(e.limit, 0)
	e.parts.Dispatcher.EndUpkeep()
	return e.level != 0
}

// makeRoom brings the use of memory down to goal, in steps, until the time is up.
func (e *Evictor) makeRoom(goal int, allowed time.Duration) {
	clock, evicted := e.parts.Clock, e.evicted
	start := clock.Nanos()
	if e.overSince == 0 {
		e.overSince = start
	}
	e.full = !e.step(goal)
	for !e.full && e.used() > goal && time.Duration(clock.Tick()-start) < allowed {
		e.full = !e.step(goal)
	}
	if e.evicted != evicted {
		e.parts.Store.Effects.CommitLoosely()
		if e.turnover >= turnoverStep {
			e.turnover = 0
			e.parts.Compact()
		}
		// The tick also keeps this time out of the next command's statistics.
		if nanos := clock.Tick() - start; e.Timed != nil {
			e.Timed(nanos)
		}
	}
	switch used := e.used(); {
	case used <= e.limit:
		e.settle()
	case e.full:
		e.level = 0
	case e.level == 0:
		e.level = used
		e.parts.Upkeep.Wake()
	default:
		e.level = min(e.level, used)
	}
}

// step frees a little, and reports false if there was nothing more to free. What
// is already deleted goes first, so that no key is evicted in its place.
func (e *Evictor) step(goal int) bool {
	store := e.parts.Store
	for range keysPerStep {
		before := e.used()
		if before <= goal {
			break
		}
		if store.Reclaiming() {
			store.Reclaim(freesPerStep)
			e.turnover += before - e.used()
			break
		}
		db, victim := e.pool.next()
		if db == nil {
			return false
		}
		e.evicted++
		db.Expel(victim, db.Store.Lazy.Eviction, keyspace.EvictedEvent, "evicted")
		e.turnover += before - e.used()
	}
	return true
}

// settle records that the limit is not being passed.
func (e *Evictor) settle() {
	e.full, e.level = false, 0
	if e.overSince != 0 {
		e.overBefore += e.overNanos()
		e.overSince = 0
	}
}

func (e *Evictor) overNanos() int64 {
	if e.overSince == 0 {
		return 0
	}
	return e.parts.Clock.Nanos() - e.overSince
}

// WriteStats writes eviction's fields of INFO's Stats section.
func (e *Evictor) WriteStats(w *info.Writer) {
	w.Field("evicted_keys", e.evicted)
	w.Field("total_eviction_exceeded_time", time.Duration(e.overBefore+e.overNanos()).Milliseconds())
	w.Field("current_eviction_exceeded_time", time.Duration(e.overNanos()).Milliseconds())
}

// ResetStats zeroes the counters.
func (e *Evictor) ResetStats() { e.evicted, e.overSince, e.overBefore = 0, 0, 0 }
