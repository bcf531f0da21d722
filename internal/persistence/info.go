package persistence

import (
	"time"

	"goredis/internal/info"
)

// WriteInfo writes the Persistence section of INFO.
func (m *Manager) WriteInfo(w *info.Writer) {
	var done, total int
	if m.walking != nil && !m.walking.aborted {
		done, total = m.walking.walk.Progress()
	}
	w.Field("loading", m.loading)
	w.Field("async_loading", !m.loading && m.load != nil)
	w.Field("current_fork_perc", 100*float64(done)/float64(max(total, 1)))
	w.Field("current_save_keys_processed", done)
	w.Field("current_save_keys_total", total)

	w.Field("rdb_changes_since_last_save", m.Store.Dirty-m.savedDirty)
	w.Field("rdb_bgsave_in_progress", m.Saving())
	w.Field("rdb_last_save_time", m.lastSave.Unix())
	w.Field("rdb_last_bgsave_status", status(m.saves.failures == 0))
	w.Field("rdb_last_bgsave_time_sec", m.saves.lastSeconds())
	w.Field("rdb_current_bgsave_time_sec", m.jobSeconds(m.Saving()))
	w.Field("rdb_saves", m.saves.count)
	w.Field("rdb_saves_consecutive_failures", m.saves.failures)
	w.Field("rdb_last_load_keys_expired", m.keysExpired)
	w.Field("rdb_last_load_keys_loaded", m.keysLoaded)

	w.Field("aof_enabled", m.settings.appendOnly)
	w.Field("aof_rewrite_in_progress", m.Rewriting())
	rewritePending := m.rewrites.scheduled || m.logLacksBase() && !m.Rewriting()
	w.Field("aof_rewrite_scheduled", rewritePending)
	w.Field("aof_last_rewrite_time_sec", m.rewrites.lastSeconds())
	w.Field("aof_current_rewrite_time_sec", m.jobSeconds(m.Rewriting()))
	w.Field("aof_last_bgrewrite_status", status(m.rewrites.failures == 0))
	w.Field("aof_rewrites", m.rewrites.count)
	w.Field("aof_rewrites_consecutive_failures", m.rewrites.failures)
	w.Field("aof_last_write_status", status(m.logError() == nil))
	if m.Logging() {
		w.Field("aof_current_size", m.logSize())
		w.Field("aof_base_size", m.baseSize)
		w.Field("aof_pending_rewrite", rewritePending)
		w.Field("aof_buffer_length", m.log.Pending())
		w.Field("aof_pending_bio_fsync", m.log.Syncing())
	}
	if l := m.load; l != nil {
		w.Field("loading_start_time", l.started.Unix())
		w.Field("loading_total_bytes", max(l.total, 0))
		w.Field("loading_loaded_bytes", l.read)
		w.Field("loading_loaded_perc", l.percent())
		w.Field("loading_eta_seconds", int64(time.Since(l.started).Seconds()*float64(max(l.total-l.read, 0))/float64(l.read+1))+1)
	}
}

// ResetStats zeroes the counters, for CONFIG RESETSTAT.
func (m *Manager) ResetStats() { m.saves.count, m.rewrites.count = 0, 0 }

func status(ok bool) string {
	if ok {
		return "ok"
	}
	return "err"
}

func (a *attempts) lastSeconds() int {
	if a.lastEnd.IsZero() {
		return -1
	}
	return int(a.lastTook.Seconds())
}

func (m *Manager) jobSeconds(running bool) int {
	if !running {
		return -1
	}
	return int(time.Since(m.fileJob.started).Seconds())
}
