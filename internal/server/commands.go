package server

import "goredis/internal/command"

// Commands returns every command and subcommand, for tools that work from their specs.
func (s *Server) Commands() []*command.Command { return s.dispatcher.Table.All() }
