package server

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/commands/admin"
	"goredis/internal/commands/diagnostics"
	"goredis/internal/info"
)

func (s *Server) wireDiagnostics() {
	var (
		d       = s.dispatcher
		slowLog *diagnostics.SlowLog
		latency *diagnostics.Latency
	)
	retune := func() error {
		d.SlowNanos = min(slowLog.Threshold(), latency.Threshold())
		return nil
	}
	slowLog, latency = diagnostics.NewSlowLog(s.settings, retune), diagnostics.NewLatency(s.settings, d.Table, retune)
	s.onConfigured = append(s.onConfigured, retune)
	d.OnSlow = func(c *command.Call, nanos int64) {
		if !c.Client.Is(client.Loader) {
			slowLog.Offer(c, nanos)
			latency.Offer(c, nanos)
		}
	}
	s.expiryTimed = func(nanos int64) { latency.Record(diagnostics.ExpiryEvent, nanos) }
	s.evictor.Timed = func(nanos int64) { latency.Record(diagnostics.EvictionEvent, nanos) }
	s.defragmenter.Timed = func(nanos int64) { latency.Record(diagnostics.DefragEvent, nanos) }
	hotKeys := diagnostics.NewHotKeys(s.loop, d)
	d.Table.Add(slowLog.Family(), latency.Family(), hotKeys.Family(), diagnostics.Monitor(d, s.clients, s.loop.Clock))
	d.Table.Add(append(admin.Standalone(), admin.Art())...)

	s.info.Add("Latencystats", latency.WriteInfo)
	s.info.Add("Hotkeys", hotKeys.WriteInfo)
	s.info.Add("Stats", func(w *info.Writer) {
		w.Field("slowlog_commands_count", slowLog.Total.Count)
		w.Field("slowlog_commands_time_ms_max", float64(slowLog.Total.MaxNanos)/1e6)
		w.Field("slowlog_commands_time_ms_sum", float64(slowLog.Total.Nanos)/1e6)
	})
	s.info.OnReset(func() { slowLog.Total = command.SlowCalls{} })
}
