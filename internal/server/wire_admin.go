package server

import (
	"errors"
	"os"
	"path/filepath"

	"goredis/internal/commands/admin"
	"goredis/internal/commands/debugging"
)

func (s *Server) wireAdmin() {
	s.debug = admin.NewDebug()
	s.debug.Add(debugging.Specs(s.log)...)
	configuration := &admin.Config{Settings: s.settings, Info: s.info}
	s.settings.Enum("enable-debug-command", &s.debug.Access, admin.AccessNames...).Immutable()
	s.settings.Enum("enable-protected-configs", &configuration.Protected, admin.AccessNames...).Immutable()
	s.dispatcher.Table.Add(
		admin.Family(s.info), admin.Introspection(s.dispatcher.Table), configuration.Family(), s.debug.Family(),
	)

	// The process's own directory is left alone, as other servers may share the process.
	s.dir, _ = os.Getwd() // without one, paths stay relative
	s.dirSetting = s.settings.Text("dir", func() string { return s.dir }, func(path string) error {
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.dir, path)
		}
		if stat, err := os.Stat(path); err != nil || !stat.IsDir() {
			return errors.New("No such file or directory")
		}
		s.dir = filepath.Clean(path)
		return nil
	}).Protected()
}
