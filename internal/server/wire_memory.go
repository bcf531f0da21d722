package server

import (
	"time"

	"goredis/internal/commands/memoryuse"
	"goredis/internal/defrag"
	"goredis/internal/evict"
	"goredis/internal/memory"
	"goredis/internal/upkeep"
)

// compactionSlice is the time that each stretch of eviction gives to closing its holes.
const compactionSlice = 250 * time.Microsecond

func (s *Server) wireMemory() {
	clock := s.loop.Clock
	collector := memory.NewCollector(!s.embedded)
	releaser := memory.NewReleaser(s.store, collector)
	s.upkeep.Add(releaser.Step)
	s.loop.Every(memory.ReleasePeriod, func() {
		releaser.Tick()
		collector.Tick(s.dispatcher.Stats.Commands)
	})

	s.defragmenter = defrag.New(s.store, clock, func() bool { return s.persistence.SnapshotRunning() || s.persistence.Loading() })
	s.defragmenter.Declare(s.settings)
	s.upkeep.Add(s.defragmenter.Step)

	s.evictor = evict.New(evict.Parts{
		Store: s.store, Dispatcher: s.dispatcher, Upkeep: s.upkeep, Clock: clock,
		Loading: func() bool { return s.persistence.Loading() },
		Compact: func() {
			for end := clock.Tick() + int64(compactionSlice); (releaser.TrimAtLimit() || s.defragmenter.Step()) && clock.Tick() < end; {
			}
		},
	})
	s.evictor.Declare(s.settings)

	s.memory = &memory.Accountant{
		Store: s.store, Clients: s.clients, Dispatcher: s.dispatcher, Evictor: s.evictor, Defragmenter: s.defragmenter, Collector: collector,
		AOFBuffer: func() int { return s.persistence.BufferedBytes() },
	}
	s.loop.Every(upkeep.Period, s.memory.NotePeak)
	s.onConfigured = append(s.onConfigured, s.evictor.Apply, s.memory.Start)
	s.dispatcher.Table.Add(memoryuse.Family(s.memory, releaser))
	s.info.Add("Memory", s.memory.WriteInfo)
	s.info.Add("Stats", s.evictor.WriteStats)
	s.info.Add("Stats", s.defragmenter.WriteStats)
	s.info.OnReset(func() {
		s.evictor.ResetStats()
		s.defragmenter.ResetStats()
		s.memory.ResetPeak()
	})
}
