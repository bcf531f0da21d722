package server

import (
	"time"

	"goredis/internal/commands/admin"
	"goredis/internal/commands/persist"
	"goredis/internal/info"
	"goredis/internal/persistence"
)

func (s *Server) wirePersistence() {
	s.persistence = persistence.New(persistence.Parts{
		Files: s.files, Dir: func() string { return s.dir }, Store: s.store, Dispatcher: s.dispatcher,
		Loop: s.loop, Upkeep: s.upkeep, Logger: s.log, FlushSoon: s.network.FlushSoon,
	})
	m := s.persistence
	m.Declare(s.settings, s.embedded)
	s.network.Barrier = m
	s.dispatcher.Table.Add(persist.Family(m))
	s.debug.Add(persist.DebugSpecs(m)...)
	s.info.Add("Persistence", m.WriteInfo)
	s.info.OnReset(m.ResetStats)
	s.onShutdown = append(s.onShutdown, func(o admin.ShutdownOptions) error { return m.Shutdown(o.Save, o.NoSave) })

	transfer := persist.NewTransfer(m.Compresses)
	s.dispatcher.Table.Add(transfer.Families()...)
	s.info.Add("Stats", func(w *info.Writer) { w.Field("migrate_cached_sockets", transfer.Connections()) })
	s.loop.Every(time.Second, transfer.CloseIdle)
	s.onStopped = append(s.onStopped, m.Close, transfer.Close)
}

// load reads the data. It comes after the sockets are open, so that a server
// whose port is taken touches no file.
func (s *Server) load() error {
	if s.embedded && !s.dirSetting.WasSet() && !s.persistence.WantsFiles() {
		s.persistence.StartEmpty()
	} else if err := s.persistence.Start(s.embedded); err != nil {
		return err
	}
	s.persistence.AfterLoading(func(err error) {
		if err != nil {
			s.halt(err)
			return
		}
		for _, addr := range s.Addrs() {
			s.log.Noticef("Ready to accept connections %s on %s", addr.Network(), addr)
		}
		s.ready()
	})
	return nil
}
