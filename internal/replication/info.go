package replication

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"goredis/internal/chunk"
	"goredis/internal/info"
	"goredis/internal/resp"
)

type stats struct {
	fullSyncs, partialSyncs, refusedPartialSyncs int64
	syncAttempts, unexpectedErrors               int64
	bytesOut                                     int64
	bytesIn                                      int64 // apart from the present link's
}

// ResetStats zeroes the counters.
func (m *Manager) ResetStats() { m.stats = stats{bytesIn: -m.linkBytes()} }

func (m *Manager) linkBytes() int64 {
	if m.link == nil {
		return 0
	}
	return m.link.bytesRead.Load()
}

// Traffic returns the bytes that have come from masters and gone to replicas.
func (m *Manager) Traffic() (input, output int64) {
	return m.stats.bytesIn + m.linkBytes(), m.stats.bytesOut
}

// WriteStats writes replication's part of INFO stats.
func (m *Manager) WriteStats(w *info.Writer) {
	input, output := m.Traffic()
	w.Field("total_net_repl_input_bytes", input)
	w.Field("total_net_repl_output_bytes", output)
	w.Field("sync_full", m.stats.fullSyncs)
	w.Field("sync_partial_ok", m.stats.partialSyncs)
	w.Field("sync_partial_err", m.stats.refusedPartialSyncs)
	w.Field("unexpected_error_replies", m.stats.unexpectedErrors)
}

// Memory divides the shared buffer's size between the backlog and what only replicas need.
func (m *Manager) Memory() (backlog, replicas int) {
	if backlog = m.history.memory(); m.history.len()-chunk.Size > m.backlogSize() {
		backlog = m.backlogSize()
	}
	return backlog, m.history.memory() - backlog
}

// WriteInfo writes INFO replication.
func (m *Manager) WriteInfo(w *info.Writer) {
	m.gather()
	if m.IsReplica() {
		m.writeLinkInfo(w)
	} else {
		w.Field("role", "master")
	}
	w.Field("connected_slaves", len(m.replicas))
	if m.demandsReplicas() {
		w.Field("min_slaves_good_slaves", m.goodReplicas())
	}
	states := [...]string{waiting: "wait_bgsave", preparing: "wait_bgsave", receiving: "send_bulk", loading: "online", streaming: "online"}
	for i, p := range m.replicas {
		w.Fieldf(fmt.Sprint("slave", i), "ip=%s,port=%d,state=%s,offset=%d,lag=%d",
			p.address().Host, p.address().Port, states[p.stage], max(p.acked, 0), secondsSince(p.lastHeard))
	}
	h := &m.history
	parentNext, firstByte := int64(-1), int64(0)
	if h.parentID != "" {
		parentNext = h.parentEnd + 1
	}
	if h.recording {
		firstByte = h.start + 1
	}
	w.Field("master_failover_state", m.failoverState())
	w.Field("master_replid", h.id)
	w.Field("master_replid2", cmp.Or(h.parentID, strings.Repeat("0", idLength)))
	w.Field("master_repl_offset", h.end)
	w.Field("second_repl_offset", parentNext)
	w.Field("repl_backlog_active", h.recording)
	w.Field("repl_backlog_size", m.backlogSize())
	w.Field("repl_backlog_first_byte_offset", firstByte)
	w.Field("repl_backlog_histlen", h.len())
}

func (m *Manager) writeLinkInfo(w *info.Writer) {
	status, idle, read := "down", -1, m.history.end
	if m.linkIsUp() {
		status, idle, read = "up", m.link.idleSeconds(), read+int64(len(m.session.unsettled))
	}
	w.Field("role", "slave")
	w.Field("master_host", m.master.Host)
	w.Field("master_port", m.master.Port)
	w.Field("master_link_status", status)
	if m.fault != "" {
		w.Field("master_link_stopped", m.fault)
	}
	w.Field("master_last_io_seconds_ago", idle)
	w.Field("master_sync_in_progress", m.phase == copying)
	w.Field("slave_read_repl_offset", read)
	w.Field("slave_repl_offset", m.history.end)
	w.Field("master_current_sync_attempts", m.attempts)
	w.Field("master_total_sync_attempts", m.stats.syncAttempts)
	if m.phase == copying {
		m.writeCopyInfo(w)
	}
	switch {
	case m.linkIsUp():
		w.Field("master_link_up_since_seconds", secondsSince(m.upSince))
	case m.downSince.IsZero():
		w.Field("master_link_down_since_seconds", -1)
	default:
		w.Field("master_link_down_since_seconds", secondsSince(m.downSince))
	}
	w.Field("slave_priority", m.settings.priority)
	w.Field("slave_read_only", m.settings.readOnly)
	w.Field("replica_announced", m.settings.announced)
}

func (m *Manager) writeCopyInfo(w *info.Writer) {
	read, left, percent := m.linkBytes()-m.copyStart, int64(-1), 0.0
	if m.copySize > 0 {
		read = min(read, m.copySize)
		left, percent = m.copySize-read, 100*float64(read)/float64(m.copySize)
	}
	w.Field("master_sync_total_bytes", m.copySize)
	w.Field("master_sync_read_bytes", read)
	w.Field("master_sync_left_bytes", left)
	w.Fieldf("master_sync_perc", "%.2f", percent)
	w.Field("master_sync_last_io_seconds_ago", m.link.idleSeconds())
}

func (l *link) idleSeconds() int { return secondsSince(time.UnixMilli(l.lastRead.Load())) }

// WriteRole writes the reply to ROLE.
func (m *Manager) WriteRole(reply *resp.Writer) error {
	if m.IsReplica() {
		offset := int64(-1)
		if m.linkIsUp() {
			offset = m.history.end
		}
		reply.Array(5)
		reply.BulkString("slave")
		reply.BulkString(m.master.Host)
		reply.Int(m.master.Port)
		reply.BulkString(string(cmp.Or(m.phase, unlinked)))
		return reply.Int64(offset)
	}
	online := slices.DeleteFunc(slices.Clone(m.replicas), func(p *Peer) bool { return !p.isOnline() })
	reply.Array(3)
	reply.BulkString("master")
	reply.Int64(m.offset())
	reply.Array(len(online))
	for _, p := range online {
		reply.Strings(p.address().Host, strconv.Itoa(p.address().Port), strconv.FormatInt(max(p.acked, 0), 10))
	}
	return nil
}
