package server

import (
	"goredis/internal/commands/transactions"
	"goredis/internal/info"
)

func (s *Server) wireTransactions() {
	s.watches = transactions.NewWatches(s.store, s.clients)
	s.dispatcher.Table.Add(transactions.Family(s.dispatcher, s.watches))
	s.info.Add("Clients", func(w *info.Writer) {
		clients, keys := s.watches.Totals()
		w.Field("watching_clients", clients)
		w.Field("total_watched_keys", keys)
	})
}
