package server

import (
	"time"

	"goredis/internal/commands/connection"
	"goredis/internal/info"
)

func (s *Server) wireNetwork() {
	if s.embedded {
		options := &s.network.Options
		options.Port, options.AnyPort, options.Bind = 0, true, []string{"127.0.0.1"}
	}
	s.network.Declare(s.settings)

	pollMicros := 100
	applyPolling := func() error {
		s.loop.PollWindow = time.Duration(pollMicros) * time.Microsecond
		return nil
	}
	s.settings.Int("busy-poll-us", &pollMicros, 0, 10000).OnChange(applyPolling)
	s.onConfigured = append(s.onConfigured, applyPolling)

	s.info.Add("Clients", func(w *info.Writer) { w.Field("maxclients", s.network.Options.MaxClients) })
	s.info.Add("Stats", func(w *info.Writer) { w.Field("rejected_connections", s.network.Stats.Rejected) })

	s.handshake = connection.Handshake{Clients: s.clients}
	s.dispatcher.Table.Add(connection.Family(&s.handshake))
}
