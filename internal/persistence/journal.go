package persistence

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"goredis/internal/aof"
)

type logState int

const (
	logOff logState = iota
	// logStarting is a log without a base. Nothing is promised until it has one.
	logStarting
	// logRecovering is a log whose sync failed, which needs a new base too. Writes
	// are refused, and those that were not yet answered go on waiting.
	logRecovering
	logLive
)

type journal struct {
	log      *aof.Log
	logState logState

	syncFailure  error // that led to logRecovering
	frozenSafe   int64 // the safe position at that time
	writeFailing bool  // as last logged
	lastStamp    int64 // the second of the last timestamp

	afterThisSync func()

	baseSize   int64
	sizeOffset int64 // from positions to the total size of the files
}

func (m *Manager) logError() error { return cmp.Or(m.syncFailure, m.log.Err()) }

func (m *Manager) logSize() int64 { return m.sizeOffset + m.log.Written() }

// Logging reports whether the append-only file is on.
func (m *Manager) Logging() bool { return m.logState != logOff }

// Position returns the log's position after the effects so far.
func (m *Manager) Position() int64 { return m.log.Appended() }

// SyncedPosition returns the position up to which the log survives a loss of power, or -1.
func (m *Manager) SyncedPosition() int64 {
	if m.logState != logLive {
		return -1
	}
	return m.log.Synced()
}

func (m *Manager) safePosition() int64 {
	switch m.logState {
	case logLive:
		return m.log.Safe()
	case logRecovering:
		return m.frozenSafe
	}
	return m.log.Written()
}

// Pending reports whether there are effects that may not be acknowledged yet.
func (m *Manager) Pending() bool { return m.log.Appended() > m.safePosition() }

// Holds reports whether a reply made at a position must wait. While the disk
// fails, only the replies to writes do.
func (m *Manager) Holds(position int64, wrote bool) bool {
	return position > m.safePosition() && (wrote || m.logError() == nil)
}

// Clear writes the effects of a whole round of clients.
func (m *Manager) Clear() {
	if m.log.Pending() > 0 && !m.writeFailing { // the tick tries again
		m.flushLog()
		if m.log.Policy == aof.Always {
			m.log.Sync(time.Now())
		}
	}
}

func (m *Manager) beforeLogData() {
	m.FlushSoon()
	if !m.settings.timestamps {
		return
	}
	if second := m.Store.Now / 1000; second != m.lastStamp {
		m.lastStamp = second
		m.log.Stream.Buf = fmt.Appendf(m.log.Stream.Buf, "#TS:%d\r\n", second)
	}
}

func (m *Manager) flushLog() {
	m.log.Flush()
	if failing := m.log.Err() != nil && !m.log.Broken(); failing != m.writeFailing {
		if m.writeFailing = failing; failing {
			m.Logger.Warningf("Writing the append-only file failed, so writes are refused: %v", m.log.Err())
		} else {
			m.Logger.Noticef("The append-only file can be written again")
		}
		_ = m.updateDiskGate()
		m.FlushSoon()
	}
}

func (m *Manager) tickLog() {
	m.flushLog()
	if !m.settings.pauseSyncs || m.fileJob == nil || m.log.Policy == aof.Always {
		m.log.SyncIfDue(time.Now())
	}
}

func (m *Manager) afterSync() {
	if m.log.Broken() {
		m.syncFailure, m.frozenSafe = m.log.Err(), m.safePosition()
		m.Logger.Warningf("Syncing the append-only file failed, so writes are refused until it is rewritten: %v", m.syncFailure)
		m.abandonLog(logRecovering, m.syncFailure)
	}
	if f := m.afterThisSync; f != nil {
		m.afterThisSync = nil
		f()
	}
	m.tickLog()
	m.FlushSoon()
	for synced := range m.Synced.All() {
		synced()
	}
}

// whenSynced calls f once what has been written so far is synced, or has failed
// to be. It is for the file job, of which there is one.
func (m *Manager) whenSynced(f func()) {
	if m.log.Syncing() { // too early, perhaps
		m.afterThisSync = func() { m.syncThen(f) }
	} else {
		m.syncThen(f)
	}
}

func (m *Manager) syncThen(f func()) {
	if m.log.Sync(time.Now()); m.log.Syncing() {
		m.afterThisSync = f
	} else {
		f()
	}
}

// settleLog blocks until the log is written and synced, or has failed.
func (m *Manager) settleLog() error {
	for {
		m.flushLog()
		if m.log.Sync(time.Now()); !m.log.Syncing() {
			return m.logError()
		}
		m.await(func() bool { return !m.log.Syncing() })
	}
}

// finishLog is settleLog that first gives the log a base, if it lacks one and the data is whole.
func (m *Manager) finishLog() error {
	err := m.settleLog()
	if !m.logLacksBase() || m.Dispatcher.HalfDone() {
		return err
	}
	m.cancelAll(errors.New("the append-only file needs its base first")) // a stalled replica must not hold this up
	m.startRewrite()
	m.drive(func() bool { return m.fileJob == nil })
	if m.logState != logLive {
		return errors.New("the append-only file has no base")
	}
	return m.settleLog()
}

// abandonLog gives up the present increment, and any rewrite that counts on it.
func (m *Manager) abandonLog(next logState, reason error) {
	if m.fileJob != nil && m.fileJob.rewrite {
		m.cancelFileJob(reason)
	}
	m.log.Drop()
	m.log.Sync(time.Now())
	m.writeFailing = false
	m.setLogState(next)
}

func (m *Manager) setLogState(next logState) {
	if m.logState == logOff && next != logOff {
		m.Store.Effects.Attach(&m.log.Stream)
	} else if next == logOff {
		m.Store.Effects.Detach(&m.log.Stream)
	}
	if m.logState = next; next != logRecovering {
		m.syncFailure = nil
	}
	_ = m.updateDiskGate()
	m.FlushSoon()
}

func (m *Manager) stopLog() {
	if m.logState != logOff {
		m.flushLog()
		m.rewrites.scheduled = false
		m.abandonLog(logOff, errors.New("appendonly was turned off"))
	}
}

// restartLog begins the log anew, when its files no longer lead to the data.
func (m *Manager) restartLog() {
	if m.logState != logOff {
		m.flushLog()
		m.abandonLog(logStarting, errors.New("the log is starting afresh"))
	}
}

func (m *Manager) applyAppendOnly() error {
	switch {
	case m.loading: // the end of loading applies it
	case !m.settings.appendOnly:
		m.stopLog()
	case m.logState == logOff:
		m.rewrites.failures = 0
		m.setLogState(logStarting)
		m.followDir()
		m.startDueJob()
	}
	return nil
}
