package server

import (
	"fmt"
	"log/syslog"
	"runtime/debug"
	"strings"

	"goredis/internal/logging"
)

func (s *Server) wireLog() {
	level, path := logging.Notice, ""
	applyLevel := func() error {
		s.log.SetLevel(level)
		return nil
	}
	s.settings.Enum("loglevel", &level, "debug", "verbose", "notice", "warning", "nothing").OnChange(applyLevel)
	s.settings.String("logfile", &path).Immutable()
	s.onConfigured = append(s.onConfigured, applyLevel, func() error { return s.logTo(s.resolve(path)) })
	s.wireSyslog()

	s.onListening = append(s.onListening, func() error {
		s.loop.Do(func() {
			if ignored := s.settings.Ignored(); len(ignored) > 0 {
				s.log.Noticef("These settings have no effect in goredis: %s", strings.Join(ignored, ", "))
			}
		})
		return nil
	})
}

func (s *Server) logTo(path string) error {
	if path == "" {
		return nil
	}
	file, err := logging.File(path).Open()
	if err != nil {
		return fmt.Errorf("logfile: %w", err)
	}
	defer file.Close()
	s.log.SetOutput(logging.File(path))
	if s.embedded {
		return nil
	}
	return debug.SetCrashOutput(file, debug.CrashOptions{}) // a daemon has no standard error
}

func (s *Server) wireSyslog() {
	enabled, ident, facility := false, "redis", 1
	s.settings.Bool("syslog-enabled", &enabled).Immutable()
	s.settings.String("syslog-ident", &ident).Immutable()
	s.settings.Enum("syslog-facility", &facility, strings.Fields("user local0 local1 local2 local3 local4 local5 local6 local7")...).Immutable()
	s.onConfigured = append(s.onConfigured, func() error {
		if !enabled {
			return nil
		}
		w, err := syslog.New([...]syslog.Priority{
			syslog.LOG_USER, syslog.LOG_LOCAL0, syslog.LOG_LOCAL1, syslog.LOG_LOCAL2, syslog.LOG_LOCAL3,
			syslog.LOG_LOCAL4, syslog.LOG_LOCAL5, syslog.LOG_LOCAL6, syslog.LOG_LOCAL7,
		}[facility], ident)
		if err != nil {
			s.log.Warningf("Cannot reach syslog: %v", err)
		}
		s.log.SetSyslog(w)
		return nil
	})
}
