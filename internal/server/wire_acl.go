package server

import (
	"path/filepath"

	"goredis/internal/acl"
	"goredis/internal/commands/access"
)

func (s *Server) wireACL() {
	s.guard = acl.New(s.dispatcher, s.clients, s.hub)
	s.guard.Declare(s.settings)
	s.onConfigured = append(s.onConfigured, func() error { return s.guard.Start(s.resolve) })
	s.handshake.Authenticate = s.guard.Authenticate
	s.network.Unfinished.Add(acl.LimitStranger)
	s.network.Refusals.Add(s.guard.Protect)
	s.dispatcher.Table.Add(access.Families(s.guard, s.dispatcher.Table)...)
	s.info.Add("Stats", s.guard.Log.WriteInfo)
	s.info.OnReset(s.guard.Log.ResetStats)
}

// resolve returns the place of a file that a setting names. As in Redis, a relative one is in dir.
func (s *Server) resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, path)
}
