package server

import (
	"goredis/internal/commands/bitmaps"
	"goredis/internal/commands/geo"
	"goredis/internal/commands/hashes"
	"goredis/internal/commands/hyperloglog"
	"goredis/internal/commands/keys"
	"goredis/internal/commands/lists"
	"goredis/internal/commands/sets"
	"goredis/internal/commands/sorting"
	"goredis/internal/commands/streams"
	"goredis/internal/commands/strings"
	"goredis/internal/commands/zsets"
)

func (s *Server) wire() {
	s.wireLog()
	s.wireAdmin()
	s.wireKeyspace()
	s.wireNetwork()
	s.wireInfo()
	s.wireMemory()
	s.wireInspect()
	s.wireTransactions()
	s.wireMessaging()
	s.wireACL()
	s.wireTLS()
	s.wireService()
	s.wireDataCommands()
	s.wirePersistence()
	s.wireScripting()
	s.wireReplication()
	s.wireClients()
	s.wireDiagnostics()
	s.wireMetrics()
}

func (s *Server) wireDataCommands() {
	s.debug.Add(lists.PackedThreshold())
	s.dispatcher.Table.Add(
		bitmaps.Family(),
		geo.Family(),
		hashes.Family(),
		hyperloglog.Family(),
		keys.Family(),
		lists.Family(),
		sets.Family(),
		sorting.Family(s.guard.MayReadAnyKey),
		streams.Family(),
		strings.Family(),
		zsets.Family(),
	)
}
