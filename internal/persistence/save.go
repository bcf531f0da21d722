package persistence

import (
	"errors"
	"io"
	"slices"
	"time"

	"goredis/internal/hook"
	"goredis/internal/resp"
	"goredis/internal/snapshot"
)

const (
	maxRetryDelay = 5 * time.Second

	errCannotSave = resp.Error("MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. " +
		"Commands that may modify the data set are disabled, because this instance is configured to report errors during writes " +
		"if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error.")
	// ErrSaving refuses a save while a background save is running.
	ErrSaving   = resp.Error("ERR Background save already in progress")
	errFileBusy = resp.Error("ERR Another child process is active (AOF?): can't BGSAVE right now. " +
		"Use BGSAVE SCHEDULE in order to schedule a BGSAVE whenever possible.")
)

type saves struct {
	attempts
	lastSave   time.Time
	savedDirty int64 // the store's count of changes as of the last dump
	flushSaver hook.Switch
}

// LastSave returns when a dump was last saved, or when the server started.
func (m *Manager) LastSave() time.Time { return m.lastSave }

// Saving reports whether a background save is running.
func (m *Manager) Saving() bool { return m.fileJob != nil && !m.fileJob.rewrite }

func (m *Manager) savesBlockWrites() bool {
	return m.saves.failures > 0 && m.settings.stopWritesOnError && len(m.settings.saveRules) > 0
}

func (m *Manager) saveIsDue() bool {
	seconds, changes := int(time.Since(m.lastSave).Seconds()), int(m.Store.Dirty-m.savedDirty)
	ruleMet := slices.ContainsFunc(m.settings.saveRules, func(r saveRule) bool { return seconds >= r.seconds && changes >= r.changes })
	return m.saves.scheduled || (ruleMet || m.savesBlockWrites()) && m.saves.mayRetry(maxRetryDelay)
}

// BackgroundSave starts a dump of this instant, and reports whether it did. If
// it cannot and may wait, the dump is scheduled instead.
func (m *Manager) BackgroundSave(mayWait, inTransaction bool) (started bool, err error) {
	m.followDir()
	switch {
	case m.Saving():
		return false, ErrSaving
	case m.fileJob != nil && !mayWait && !inTransaction:
		return false, errFileBusy
	case m.fileJob != nil || inTransaction:
		m.saves.scheduled = true
		return false, nil
	}
	m.startSave()
	m.beginSnapshotNow()
	return true, nil
}

// dump is what a dump must remember from the instant of its snapshot.
type dump struct {
	name   string
	dirty  int64
	logged bool
}

func (m *Manager) beginDump(options *snapshot.Options) dump {
	if m.DumpAux != nil {
		options.Aux = append(options.Aux, m.DumpAux()...)
	}
	m.flushLog()
	return dump{name: m.settings.dumpName, dirty: m.Store.Dirty, logged: m.logState == logLive}
}

func (m *Manager) startSave() {
	m.Logger.Noticef("Background saving started")
	job, archive := &fileJob{started: time.Now()}, m.archive
	m.fileJob, m.saves.scheduled = job, false
	m.saves.count++
	var d dump
	finish := func(err error) {
		m.fileJob = nil
		if err != nil && job.cancelled != nil {
			m.Logger.Noticef("Background saving cancelled: %v", job.cancelled)
			return
		}
		m.saves.record(job.started, err)
		m.recordDump(d, err)
	}
	publish := func() {
		if cancelled := job.cancelled; cancelled != nil {
			m.background(func() error { return errors.Join(cancelled, archive.discardDump(d.name)) }, finish)
		} else {
			m.background(func() error { return archive.publishDump(d.name, d.logged) }, finish)
		}
	}
	job.snapshot = m.Snapshot(SnapshotRequest{
		Begin: func(options *snapshot.Options) error {
			d = m.beginDump(options)
			return nil
		},
		Write: func(produce func(io.Writer) error) error {
			return archive.writeDump(d.name, produce)
		},
		Done: func(err error) {
			if err != nil {
				finish(err)
			} else {
				m.whenSynced(publish)
			}
		},
	})
}

func (m *Manager) recordDump(d dump, err error) {
	if err != nil {
		m.Logger.Warningf("Saving %s failed: %v", m.archive.path(d.name), err)
	} else {
		m.Logger.Noticef("DB saved on disk")
		m.lastSave, m.savedDirty, m.saves.failures = time.Now(), d.dirty, 0
	}
	_ = m.updateDiskGate()
}

// Save writes a dump while the server waits. It takes over from any file job.
func (m *Manager) Save() error {
	m.followDir()
	m.stopFileJob(errors.New("a foreground save takes its place"))
	m.saves.count++
	options := m.snapshotOptions()
	d := m.beginDump(&options)
	err := m.archive.writeDump(d.name, func(w io.Writer) error { return snapshot.Write(m.Store, w, options) })
	if err == nil {
		_ = m.settleLog() // a failing log is no reason to go without a dump too
		err = m.archive.publishDump(d.name, d.logged)
	}
	m.recordDump(d, err)
	return err
}

// beforeFlushAll sees to it that flushed data does not come back from a dump.
func (m *Manager) beforeFlushAll() {
	if m.loading {
		return
	}
	if m.Saving() {
		m.stopFileJob(errors.New("FLUSHALL was called"))
	}
	m.flushSaver.Set(len(m.settings.saveRules) > 0)
}

// saveAfterFlush runs when the request is over, so that the dump does not show half a transaction.
func (m *Manager) saveAfterFlush() {
	m.flushSaver.Set(false)
	if err := m.Save(); err != nil {
		m.saves.record(time.Now(), err) // so that it is tried again
		_ = m.updateDiskGate()
	}
}
