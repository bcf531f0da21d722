package server

import (
	"slices"

	"goredis/internal/commands/admin"
	"goredis/internal/commands/replicas"
	"goredis/internal/replication"
)

func (s *Server) wireReplication() {
	s.replication = replication.New(replication.Parts{
		Loop: s.loop, Store: s.store, Clients: s.clients, Dispatcher: s.dispatcher, Blocking: s.blocking,
		Network: s.network, Pauser: s.pauser, Persistence: s.persistence, Logger: s.log, RoleChanged: s.showRole,
		TLS: s.tls.ClientConfig, Halted: s.isHalted,
	})
	m := s.replication
	m.Declare(s.settings)
	s.dispatcher.Table.Add(replicas.Families(m)...)
	s.debug.Add(replicas.DebugSpecs(m)...)
	s.info.Add("Replication", m.WriteInfo)
	s.info.Add("Server", m.WriteServerInfo)
	s.info.Add("Stats", m.WriteStats)
	s.info.OnReset(m.ResetStats)
	s.upkeep.AddPaced(m.ExpireLocalKeys, s.expiryDemand)
	s.memory.Replication = m.Memory

	s.stopper = &admin.Shutdown{Stop: s.shutdown, Replication: m, Blocking: s.blocking}
	s.dispatcher.Table.Add(s.stopper.Family())
	s.onConfigured = append(s.onConfigured, m.Configured)
	s.onShutdown = slices.Insert(s.onShutdown, 0, func(admin.ShutdownOptions) error {
		m.Shutdown()
		return nil
	})
	s.onStopped = append(s.onStopped, m.Close)
}

func (s *Server) showRole(isReplica bool) {
	if s.handshake.IsReplica = isReplica; isReplica {
		s.log.SetRole('S')
	} else {
		s.log.SetRole('M')
	}
}
