package persistence

import (
	"io"
	"time"

	"goredis/internal/aof"
	"goredis/internal/resp"
	"goredis/internal/snapshot"
)

const (
	// Each attempt at a rewrite adds an increment, so those that are not urgent back off far.
	maxRewriteDelay = time.Hour

	errCannotRewrite = resp.Error("ERR Can't execute an AOF background rewriting. Please check the server logs for more information.")
	errRewriting     = resp.Error("ERR Background append only file rewriting already in progress")
)

type rewrites struct {
	attempts
}

// Rewriting reports whether the append-only file is being rewritten.
func (m *Manager) Rewriting() bool { return m.fileJob != nil && m.fileJob.rewrite }

func (m *Manager) logLacksBase() bool {
	return m.logState == logStarting || m.logState == logRecovering
}

func (m *Manager) rewriteIsDue() bool {
	if m.logLacksBase() {
		return m.rewrites.mayRetry(maxRetryDelay)
	}
	s, size := &m.settings, m.logSize()
	outgrown := m.logState == logLive && s.rewritePercentage > 0 && size > int64(s.rewriteMinSize) &&
		size*100/max(m.baseSize, 1)-100 >= int64(s.rewritePercentage)
	return m.rewrites.scheduled || outgrown && m.logError() == nil && m.rewrites.mayRetry(maxRewriteDelay)
}

// Rewrite starts a rewrite and reports true, or else schedules it.
func (m *Manager) Rewrite(inTransaction bool) (started bool, err error) {
	m.followDir()
	if m.Rewriting() {
		return false, errRewriting
	}
	if m.writeFailing {
		return false, errCannotRewrite
	}
	if m.rewrites.scheduled = true; m.fileJob != nil || inTransaction {
		return false, nil
	}
	m.startRewrite()
	return true, nil
}

// A rewriteJob goes through three steps: creating its files, the snapshot, and the commit.
type rewriteJob struct {
	*fileJob
	manager *Manager
	archive *archive
	mode    aof.Mode
	files   *aof.Rewrite

	began    bool
	position int64 // of the log, at the instant of the snapshot
	baseSize int64
}

func (m *Manager) startRewrite() {
	m.Logger.Noticef("Background append only file rewriting started")
	job := &rewriteJob{fileJob: &fileJob{rewrite: true, started: time.Now()}, manager: m, archive: m.archive, mode: aof.BaseOnly}
	if m.logState == logLive {
		job.mode = aof.Continue
	} else if m.logLacksBase() {
		job.mode = aof.Restart
	}
	m.fileJob, m.rewrites.scheduled = job.fileJob, false
	m.rewrites.count++
	m.background(func() (err error) {
		job.files, err = job.archive.beginRewrite(job.mode)
		return err
	}, func(err error) {
		if err != nil {
			job.finish(err)
			return
		}
		job.snapshot = m.Snapshot(SnapshotRequest{Begin: job.begin, Write: job.write, Done: job.written})
		if job.cancelled != nil {
			job.snapshot.Cancel(job.cancelled)
		}
	})
}

func (job *rewriteJob) begin(options *snapshot.Options) error {
	m := job.manager
	if job.mode == aof.Continue {
		// The old increment must hold all that the snapshot does, in case the rewrite fails.
		if m.flushLog(); m.log.Pending() > 0 {
			if err := m.settleLog(); err != nil {
				return err
			}
		}
	}
	if job.mode != aof.BaseOnly {
		m.log.Switch(job.files.Increment, 0)
		m.log.Sync(time.Now())
		m.lastStamp = 0
	}
	job.began, job.position = true, m.log.Appended()
	options.Aux = append(options.Aux, snapshot.Aux{Name: "aof-base", Value: "1"})
	return nil
}

func (job *rewriteJob) write(produce func(io.Writer) error) (err error) {
	job.baseSize, err = job.files.WriteBase(produce)
	return err
}

func (job *rewriteJob) written(err error) {
	if err == nil {
		err = job.cancelled
	}
	job.manager.background(func() error {
		if err == nil {
			err = job.archive.commitRewrite(job.files)
		}
		if err != nil {
			job.files.Abandon(!job.began)
		}
		return err
	}, job.finish)
}

func (job *rewriteJob) finish(err error) {
	m := job.manager
	m.fileJob = nil
	if err == nil {
		m.baseSize, m.sizeOffset = job.baseSize, job.baseSize-job.position
	}
	succeeded := err == nil && job.cancelled == nil
	if succeeded {
		m.log.StopMending()
	}
	if job.mode == aof.Restart && m.logLacksBase() {
		if succeeded {
			if m.logState == logStarting { // whose replies have not waited for a sync
				m.log.Promise()
			}
			m.setLogState(logLive)
		} else {
			m.abandonLog(m.logState, err)
		}
		m.tickLog()
	}
	if job.cancelled != nil {
		m.Logger.Noticef("Background AOF rewrite cancelled: %v", job.cancelled)
		return
	}
	m.rewrites.record(job.started, err)
	if err != nil {
		m.Logger.Warningf("Background AOF rewrite failed: %v", err)
	} else {
		m.Logger.Noticef("Background AOF rewrite finished successfully")
	}
	if m.loading {
		m.endLoading(err)
	}
}
