package server

import (
	"math"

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
}
