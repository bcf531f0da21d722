package server

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/info"
	"goredis/internal/keyspace"
	"goredis/internal/network"
	"goredis/internal/upkeep"
	"goredis/internal/version"
)

func (s *Server) wireInfo() {
	var id [20]byte
	_, _ = rand.Read(id[:]) // it never fails
	runID := hex.EncodeToString(id[:])
	s.info.Add("Server", writeBuildInfo)
	s.info.Add("Server", func(w *info.Writer) { s.writeServerInfo(w, runID) })
	s.info.Add("Clients", s.writeClientsInfo)
	s.info.Add("Stats", s.writeStatsInfo)
	s.wireRates()
	s.info.Add("CPU", writeCPUInfo)
	s.info.Add("Modules", func(*info.Writer) {})
	s.info.Add("Commandstats", s.writeCommandStats)
	s.info.Add("Errorstats", s.writeErrorStats)
	s.info.Add("Cluster", func(w *info.Writer) { w.Field("cluster_enabled", false) })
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

func (s *Server) wireRates() {
	var commands, input, output, fromMaster, toReplicas info.Rate
	s.loop.Every(info.SamplePeriod, func() {
		now := s.loop.Clock.Nanos()
		commands.Sample(now, s.dispatcher.Stats.Commands)
		input.Sample(now, s.network.Stats.BytesIn)
		output.Sample(now, s.network.Stats.BytesOut)
		received, sent := s.replication.Traffic()
		fromMaster.Sample(now, received)
		toReplicas.Sample(now, sent)
	})
	s.info.Add("Stats", func(w *info.Writer) {
		w.Field("instantaneous_ops_per_sec", int64(commands.PerSecond()))
		w.Field("instantaneous_input_kbps", input.PerSecond()/1024)
		w.Field("instantaneous_output_kbps", output.PerSecond()/1024)
		w.Field("instantaneous_input_repl_kbps", fromMaster.PerSecond()/1024)
		w.Field("instantaneous_output_repl_kbps", toReplicas.PerSecond()/1024)
	})
}

var builtFrom = sync.OnceValues(func() (commit string, modified bool) {
	commit = "00000000" // as Redis says when it does not know
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			switch setting.Key {
			case "vcs.revision":
				commit = setting.Value
			case "vcs.modified":
				modified = setting.Value == "true"
			}
		}
	}
	return commit, modified
})

func writeBuildInfo(w *info.Writer) {
	commit, modified := builtFrom()
	var system unix.Utsname
	_ = unix.Uname(&system) // it fails only on a bad address
	w.Field("redis_version", version.Redis)
	w.Field("goredis_version", version.Goredis)
	w.Fieldf("redis_git_sha1", "%.8s", commit)
	w.Field("redis_git_dirty", modified)
	w.Field("redis_mode", "standalone")
	w.Fieldf("os", "%s %s %s",
		unix.ByteSliceToString(system.Sysname[:]), unix.ByteSliceToString(system.Release[:]), unix.ByteSliceToString(system.Machine[:]))
	w.Field("arch_bits", strconv.IntSize)
	w.Field("multiplexing_api", map[string]string{"linux": "epoll", "darwin": "kqueue"}[runtime.GOOS])
	w.Field("go_version", runtime.Version())
}

func (s *Server) writeServerInfo(w *info.Writer, runID string) {
	uptime := s.loop.Clock.Nanos() / int64(time.Second)
	w.Field("process_id", os.Getpid())
	w.Field("run_id", runID)
	w.Field("tcp_port", s.network.Options.Port)
	w.Field("server_time_usec", s.loop.Clock.UnixMicro())
	w.Field("uptime_in_seconds", uptime)
	w.Field("uptime_in_days", uptime/(24*60*60))
	w.Field("hz", int(time.Second/upkeep.Period))
	w.Field("configured_hz", s.settings.Get("hz")[1])
	w.Field("io_threads_active", s.network.Options.IOThreads > 1)
}

func (s *Server) writeClientsInfo(w *info.Writer) {
	connected := 0
	for c := range s.clients.Each() {
		if !c.Is(client.Replica | client.Closing) {
			connected++
		}
	}
	blocked := s.blocking.Counts()
	input, output := s.network.RecentPeaks()
	w.Field("connected_clients", connected)
	w.Field("cluster_connections", 0)
	w.Field("client_recent_max_input_buffer", input)
	w.Field("client_recent_max_output_buffer", output)
	w.Field("blocked_clients", blocked.Clients+s.pauser.Waiting())
	w.Field("clients_in_timeout_table", blocked.WithTimeout)
	w.Field("total_blocking_keys", blocked.Keys)
	w.Field("total_blocking_keys_on_nokey", blocked.KeysWakingOnLoss)
}

func (s *Server) writeStatsInfo(w *info.Writer) {
	traffic, keys := &s.network.Stats, &s.store.Stats
	w.Field("total_connections_received", traffic.Connections)
	w.Field("total_commands_processed", s.dispatcher.Stats.Commands)
	w.Field("total_net_input_bytes", traffic.BytesIn)
	w.Field("total_net_output_bytes", traffic.BytesOut)
	w.Field("expired_subkeys", keys.ExpiredFields)
	w.Field("expired_subkeys_active", keys.ActivelyExpiredFields)
	w.Field("expired_keys", keys.ExpiredKeys)
	w.Field("expired_keys_active", keys.ActivelyExpiredKeys)
	w.Field("evicted_clients", traffic.Evictions)
	w.Field("keyspace_hits", keys.Hits)
	w.Field("keyspace_misses", keys.Misses)
	w.Field("latest_fork_usec", 0) // snapshots need no fork
	w.Field("total_forks", 0)
	w.Field("total_error_replies", s.dispatcher.Stats.Errors)
	w.Field("total_reads_processed", traffic.Reads)
	w.Field("total_writes_processed", traffic.Writes)
	w.Field("client_query_buffer_limit_disconnections", traffic.QueryLimitCloses)
	w.Field("client_output_buffer_limit_disconnections", traffic.OutputLimitCloses)
	w.Field("loop_longest_slice_us", s.loop.LongestSlice.Microseconds())
}

func writeCPUInfo(w *info.Writer) {
	own, children := info.ProcessCPU(), info.ChildrenCPU()
	w.Fieldf("used_cpu_sys", "%.6f", own.System.Seconds())
	w.Fieldf("used_cpu_user", "%.6f", own.User.Seconds())
	w.Fieldf("used_cpu_sys_children", "%.6f", children.System.Seconds())
	w.Fieldf("used_cpu_user_children", "%.6f", children.User.Seconds())
}

func (s *Server) writeCommandStats(w *info.Writer) {
	for _, c := range s.dispatcher.Table.All() {
		stats := &c.Stats
		if stats.Calls+stats.Rejected == 0 {
			continue
		}
		line := fmt.Sprintf("calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
			stats.Calls, stats.Nanos/1e3, float64(stats.Nanos)/1e3/float64(max(stats.Calls, 1)), stats.Rejected, stats.Failed)
		if slow := stats.Slow; slow.Count > 0 {
			line += fmt.Sprintf(",slowlog_count=%d,slowlog_time_ms_sum=%.2f,slowlog_time_ms_max=%.2f",
				slow.Count, float64(slow.Nanos)/1e6, float64(slow.MaxNanos)/1e6)
		}
		w.Field("cmdstat_"+c.FullName, line)
	}
}

func (s *Server) writeErrorStats(w *info.Writer) {
	// Scripts choose their own codes, and two may become the same name.
	counts := map[string]int64{}
	for code, count := range s.dispatcher.Stats.ErrorsByCode {
		counts[info.SafeName(code)] += count
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		w.Fieldf("errorstat_"+name, "count=%d", counts[name])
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
