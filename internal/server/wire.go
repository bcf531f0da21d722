package server

import (
	"goredis/internal/commands/keys"
)

func (s *Server) wire() {
	s.wireAdmin()
	s.wireKeyspace()
	s.wireNetwork()
	s.wireInfo()
	s.wireDataCommands()
}

func (s *Server) wireDataCommands() {
	s.dispatcher.Table.Add(
		keys.Family(),
	)
}
