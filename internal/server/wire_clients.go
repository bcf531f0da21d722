package server

import (
	"math"

	"goredis/internal/commands/clients"
	"goredis/internal/info"
	"goredis/internal/memory"
	"goredis/internal/tracking"
)

func (s *Server) wireClients() {
	tracker := tracking.New(s.store, s.dispatcher, s.clients)
	s.settings.Int("tracking-table-max-keys", &tracker.MaxKeys, 0, math.MaxInt)
	s.upkeep.Add(tracker.Upkeep)
	s.onStopped = append(s.onStopped, tracker.Close)

	service := &clients.Service{
		Clients: s.clients, Dispatcher: s.dispatcher, Network: s.network, Blocking: s.blocking,
		Hub: s.hub, Watches: s.watches, Pauser: s.pauser, Tracker: tracker, UserExists: s.guard.Exists,
	}
	s.dispatcher.Table.Add(service.Family())
	s.guard.Describe = service.Describe
	s.network.MaxMemory, s.network.LastResort = s.evictor.Limit, memory.SystemBytes()/2

	s.info.Add("Clients", func(w *info.Writer) { w.Field("tracking_clients", tracker.Counts().Clients) })
	s.info.Add("Stats", func(w *info.Writer) {
		counts := tracker.Counts()
		w.Field("tracking_total_keys", counts.Keys)
		w.Field("tracking_total_items", counts.Items)
		w.Field("tracking_total_prefixes", counts.Prefixes)
	})
}
