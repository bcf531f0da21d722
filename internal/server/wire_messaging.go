package server

import (
	"goredis/internal/commands/messaging"
	"goredis/internal/dispatch"
	"goredis/internal/info"
	"goredis/internal/pubsub"
)

func (s *Server) wireMessaging() {
	s.hub = pubsub.NewHub(s.clients)
	notifier := pubsub.NewNotifier(s.hub, s.store, s.settings)
	gate := s.dispatcher.Gates.Place(dispatch.SubscribedRank, messaging.Gate).Set(false)
	s.hub.OnActive = func(active bool) {
		gate.Set(active)
		notifier.Update()
	}
	s.dispatcher.Table.Add(messaging.Family(s.hub, func(bytes int) error { return s.evictor.CheckFits(bytes) }))

	s.info.Add("Clients", func(w *info.Writer) { w.Field("pubsub_clients", s.hub.Clients()) })
	s.info.Add("Stats", func(w *info.Writer) {
		w.Field("pubsub_channels", s.hub.Topics(pubsub.Channel))
		w.Field("pubsub_patterns", s.hub.Topics(pubsub.Pattern))
		w.Field("pubsubshard_channels", s.hub.Topics(pubsub.ShardChannel))
	})
}
