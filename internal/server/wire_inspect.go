package server

import "goredis/internal/commands/inspection"

func (s *Server) wireInspect() {
	s.dispatcher.Table.Add(inspection.Family())
	s.debug.Add(inspection.DebugRehash())
}
