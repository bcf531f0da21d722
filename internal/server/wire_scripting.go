package server

import (
	"math"
	"slices"

	"goredis/internal/commands/admin"
	"goredis/internal/commands/scripts"
	"goredis/internal/scripting"
)

func (s *Server) wireScripting() {
	engine := scripting.New(s.dispatcher, s.loop.Clock, s.log)
	s.settings.Int("busy-reply-threshold", &engine.BusyMillis, 0, math.MaxInt).Alias("lua-time-limit")
	s.settings.Bytes("lua-memory-limit", &engine.MemoryLimit, 0, math.MaxInt)
	engine.AddInfo(s.info)
	s.memory.Scripts = engine.Memory
	s.persistence.Functions = engine
	s.dispatcher.Table.Add(scripts.Family(engine))
	s.debug.Add(scripts.AllowAllCommands(engine))
	// This goes first, so that no snapshot holds half of a script.
	s.onShutdown = slices.Insert(s.onShutdown, 0, func(options admin.ShutdownOptions) error {
		if options.NoSave {
			return nil
		}
		return engine.CheckAtRest()
	})
}
