package server

import "errors"

func (s *Server) wirePersistence() {
	s.settings.Custom("save", func() string { return "" }, func(words []string) error {
		if len(words) > 1 {
			return errors.New("snapshots are not supported")
		}
		return nil
	})
	s.settings.Enum("appendonly", new(int), "no")
}
