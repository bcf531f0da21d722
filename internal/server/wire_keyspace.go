package server

import (
	"math"

	"goredis/ae"
	"goredis/dict"
	"goredis/internal/command"
	"goredis/internal/stream"
)

// What one step of upkeep does, sized to take a few tens of microseconds.
const (
	expiriesPerStep = 64
	bucketsPerStep  = 512
)

func (s *Server) wireKeyspace() {
	s.declareLimits()

	s.settings.Bool("lazyfree-lazy-expire", (*bool)(&s.store.Lazy.Expiry))
	s.settings.Bool("lazyfree-lazy-eviction", (*bool)(&s.store.Lazy.Eviction))
	s.settings.Bool("lazyfree-lazy-server-del", (*bool)(&s.store.Lazy.Implicit))

	databases, seed := 16, 0
	s.settings.Int("databases", &databases, 1, 1<<16).Immutable()
	seeded := s.settings.Int("dict-seed", &seed, 0, math.MaxInt64).Immutable()
	s.onConfigured = append(s.onConfigured, func() error {
		if seeded.WasSet() {
			*s.store.Env.Dicts = *dict.NewSeededEnv(s.heap, uint64(seed))
		}
		s.store.Open(databases)
		return nil
	})

	activeExpiry, activeRehashing := true, true
	rehashing := s.settings.Bool("activerehashing", &activeRehashing)
	s.onConfigured = append(s.onConfigured, func() error {
		// Rehashing on a timer would make the order of keys depend on when commands arrive.
		activeRehashing = activeRehashing && (rehashing.WasSet() || !seeded.WasSet())
		return nil
	})
	s.debug.Add(&command.Spec{
		Name: "set-active-expire", Syntax: "enabled", Summary: "Turns the background deletion of expired keys on or off.",
		Run: func(c *command.Call) error {
			activeExpiry = !c.Is(2, "0")
			return c.Reply.OK()
		},
	})
	s.debug.Add(&command.Spec{
		Name: "pause-cron", Syntax: "paused", Summary: "Stops or resumes expiry, rehashing and the other background jobs.",
		Run: func(c *command.Call) error {
			s.upkeep.Paused = !c.Is(2, "0")
			return c.Reply.OK()
		},
	})
	s.upkeep.AddPaced(func() bool {
		defer s.dispatcher.EndUpkeep()
		start := s.loop.Clock.Nanos()
		more := activeExpiry && s.store.ExpireSome(expiriesPerStep)
		s.expiryTimed(s.loop.Clock.Tick() - start)
		return more
	}, s.expiryDemand)
	s.loop.Every(ae.DozePeriod, func() {
		if s.store.DueBefore(s.loop.Clock.UnixMilli() + 2*ae.DozePeriod.Milliseconds()) {
			s.loop.StayAwake()
		}
	})
	s.upkeep.Add(func() bool { return s.store.Env.SweepStreams(s.store.Now, expiriesPerStep) })
	s.upkeep.Add(func() bool { return activeRehashing && s.store.Rehash(bucketsPerStep) })
}

// expiryDemand allows twice the work that a deadline can need, so that a backlog shrinks.
// A key takes one unit of the budget, and a hash field two.
func (s *Server) expiryDemand() int64 { return 4 * s.store.DeadlinesSet / expiriesPerStep }

func (s *Server) declareLimits() {
	const most = math.MaxInt64
	r, limits := s.settings, s.store.Env.Limits
	r.Int("list-max-listpack-size", &limits.ListMaxListpackSize, math.MinInt32, math.MaxInt32).Alias("list-max-ziplist-size")
	r.Int("list-compress-depth", &limits.ListCompressDepth, 0, math.MaxInt32)
	r.Int("hash-max-listpack-entries", &limits.HashMaxListpackEntries, 0, most).Alias("hash-max-ziplist-entries")
	r.Bytes("hash-max-listpack-value", &limits.HashMaxListpackValue, 0, most).Alias("hash-max-ziplist-value")
	r.Int("set-max-intset-entries", &limits.SetMaxIntsetEntries, 0, most)
	r.Int("set-max-listpack-entries", &limits.SetMaxListpackEntries, 0, most)
	r.Int("set-max-listpack-value", &limits.SetMaxListpackValue, 0, most)
	r.Int("zset-max-listpack-entries", &limits.ZsetMaxListpackEntries, 0, most).Alias("zset-max-ziplist-entries")
	r.Bytes("zset-max-listpack-value", &limits.ZsetMaxListpackValue, 0, most).Alias("zset-max-ziplist-value")
	r.Bytes("stream-node-max-bytes", &limits.StreamNodeMaxBytes, 0, most)
	r.Int("stream-node-max-entries", &limits.StreamNodeMaxEntries, 0, most)
	r.Int("stream-idmp-duration", &limits.StreamIdmpDuration, 1, stream.MaxWindowSeconds)
	r.Int("stream-idmp-maxsize", &limits.StreamIdmpMaxsize, 1, stream.MaxWindowSize)
	r.Bytes("hll-sparse-max-bytes", &limits.HLLSparseMaxBytes, 0, most)
}
