package server

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/info"
	"goredis/internal/keyspace"
	"goredis/internal/network"
	"goredis/internal/version"
)

func (s *Server) wireInfo() {
	var id [20]byte
	_, _ = rand.Read(id[:]) // it never fails
	runID := hex.EncodeToString(id[:])
	s.info.Add("Server", func(w *info.Writer) { s.writeServerInfo(w, runID) })
	s.info.Add("Clients", s.writeClientsInfo)
	s.info.Add("Stats", s.writeStatsInfo)
	s.info.Add("Commandstats", s.writeCommandStats)
	s.info.Add("Keyspace", s.writeKeyspaceInfo)
	s.info.OnReset(func() {
		s.store.Stats, s.network.Stats, s.dispatcher.Stats = keyspace.Stats{}, network.Stats{}, dispatch.Stats{}
		s.loop.LongestSlice = 0
		for _, c := range s.dispatcher.Table.All() {
			if c.Stats.Calls+c.Stats.Rejected > 0 {
				c.Stats = command.Stats{}
			}
		}
	})
}

func (s *Server) writeServerInfo(w *info.Writer, runID string) {
	uptime := s.loop.Clock.Nanos() / int64(time.Second)
	w.Field("redis_version", version.Redis)
	w.Field("goredis_version", version.Goredis)
	w.Field("redis_mode", "standalone")
	w.Field("os", runtime.GOOS+" "+runtime.GOARCH)
	w.Field("arch_bits", strconv.IntSize)
	w.Field("process_id", os.Getpid())
	w.Field("run_id", runID)
	w.Field("tcp_port", s.network.Options.Port)
	w.Field("server_time_usec", s.loop.Clock.UnixMicro())
	w.Field("uptime_in_seconds", uptime)
	w.Field("uptime_in_days", uptime/(24*60*60))
	w.Field("io_threads_active", s.network.Options.IOThreads > 1)
}

func (s *Server) writeClientsInfo(w *info.Writer) {
	blocked := s.blocking.Counts()
	w.Field("connected_clients", s.clients.Len())
	w.Field("blocked_clients", blocked.Clients)
	w.Field("clients_in_timeout_table", blocked.WithTimeout)
	w.Field("total_blocking_keys", blocked.Keys)
	w.Field("total_blocking_keys_on_nokey", blocked.KeysWakingOnLoss)
}

func (s *Server) writeStatsInfo(w *info.Writer) {
	w.Field("total_connections_received", s.network.Stats.Connections)
	w.Field("total_commands_processed", s.dispatcher.Stats.Commands)
	w.Field("total_net_input_bytes", s.network.Stats.BytesIn)
	w.Field("total_net_output_bytes", s.network.Stats.BytesOut)
	w.Field("expired_subkeys", s.store.Stats.ExpiredFields)
	w.Field("expired_subkeys_active", s.store.Stats.ActivelyExpiredFields)
	w.Field("expired_keys", s.store.Stats.ExpiredKeys)
	w.Field("keyspace_hits", s.store.Stats.Hits)
	w.Field("keyspace_misses", s.store.Stats.Misses)
	w.Field("total_error_replies", s.dispatcher.Stats.Errors)
	w.Field("total_reads_processed", s.network.Stats.Reads)
	w.Field("total_writes_processed", s.network.Stats.Writes)
	w.Field("client_query_buffer_limit_disconnections", s.network.Stats.QueryLimitCloses)
	w.Field("client_output_buffer_limit_disconnections", s.network.Stats.OutputLimitCloses)
	w.Field("loop_longest_slice_us", s.loop.LongestSlice.Microseconds())
}

func (s *Server) writeCommandStats(w *info.Writer) {
	for _, c := range s.dispatcher.Table.All() {
		if stats := &c.Stats; stats.Calls+stats.Rejected > 0 {
			w.Fieldf("cmdstat_"+c.FullName, "calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
				stats.Calls, stats.Nanos/1e3, float64(stats.Nanos)/1e3/float64(max(stats.Calls, 1)), stats.Rejected, stats.Failed)
		}
	}
}

func (s *Server) writeKeyspaceInfo(w *info.Writer) {
	for _, db := range s.store.DBs {
		if db.Len() > 0 {
			w.Fieldf(fmt.Sprint("db", db.Index), "keys=%d,expires=%d,avg_ttl=%d,subexpiry=%d",
				db.Len(), db.Expiring(), db.AverageTTL(), db.ExpiringHashes())
		}
	}
}
