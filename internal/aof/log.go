package aof

import (
	"cmp"
	"errors"
	"time"

	"goredis/internal/disk"
	"goredis/internal/effects"
)

// A Policy says when the log is synced: the setting appendfsync.
type Policy string

// The policies.
const (
	Always      Policy = "always"
	EverySecond Policy = "everysec"
	Never       Policy = "no"
)

// maxIdleBuffer is the largest buffer kept after a flush.
const maxIdleBuffer = 4 << 20

// A Log appends commands to an increment. It belongs to the command goroutine,
// which writes; only syncing happens elsewhere.
//
// Progress is measured in positions, which count the bytes ever appended:
//
//	Synced <= Written <= Appended
type Log struct {
	Policy Policy
	// Stream receives the commands. They reach the file at the next [Log.Flush].
	Stream effects.Stream

	background func(work func() error, done func(error))

	file    disk.File   // nil while commands are dropped
	retired []disk.File // earlier increments, to be synced and closed

	written, synced int64

	syncing  bool
	sealing  bool // the running sync includes retired files
	lastSync time.Time
	writeErr error
	syncErr  error
}

// NewLog returns a log with no file. Background must run work on another
// goroutine, and then done on the log's own.
func NewLog(background func(work func() error, done func(error))) *Log {
	return &Log{Policy: EverySecond, Stream: effects.Stream{Audience: effects.AOF}, background: background}
}

// Appended returns the position after the last command.
func (l *Log) Appended() int64 { return l.written + int64(l.Pending()) }

// Written returns the position up to which the log survives the process.
func (l *Log) Written() int64 { return l.written }

// Synced returns the position up to which the log survives a loss of power.
func (l *Log) Synced() int64 { return l.synced }

// Safe returns the position up to which the policy's promise is kept.
func (l *Log) Safe() int64 {
	if l.Policy == Always {
		return l.synced
	}
	return l.written
}

// Pending returns the number of bytes waiting to be written.
func (l *Log) Pending() int { return len(l.Stream.Buf) }

// Syncing reports whether a sync is under way.
func (l *Log) Syncing() bool { return l.syncing }

// Err returns why the log is failing, or nil.
func (l *Log) Err() error { return cmp.Or(l.syncErr, l.writeErr) }

// Broken reports that a sync has failed. The system may have thrown the
// unsynced pages away and will not say so twice, so trying again proves
// nothing: only new files can be trusted. See [Log.Drop].
func (l *Log) Broken() bool { return l.syncErr != nil }

// Flush writes what has been appended, in one call. After a short write it
// goes on from where that stopped; until then the file has a cut-off tail,
// which loading drops.
func (l *Log) Flush() {
	if l.file == nil {
		l.skipPending()
	}
	// If the new increment reached the disk ahead of the end of the old one,
	// a loss of power would leave a gap in the history.
	awaitsOldFile := l.Policy == Always && (len(l.retired) > 0 || l.sealing)
	if len(l.Stream.Buf) == 0 || l.Broken() || awaitsOldFile {
		return
	}
	n, err := l.file.Write(l.Stream.Buf)
	l.written += int64(n)
	l.Stream.Buf, l.writeErr = l.Stream.Buf[:copy(l.Stream.Buf, l.Stream.Buf[n:])], err
	if err == nil && cap(l.Stream.Buf) > maxIdleBuffer {
		l.Stream.Buf = nil
	}
}

// SyncIfDue starts a sync if the policy calls for one.
func (l *Log) SyncIfDue(now time.Time) {
	if l.Policy == Always || l.Policy == EverySecond && now.Sub(l.lastSync) >= time.Second || len(l.retired) > 0 {
		l.Sync(now)
	}
}

// Sync starts a sync of what has been written, unless one is under way or
// there is nothing to do.
func (l *Log) Sync(now time.Time) {
	file, retired, target := l.file, l.retired, l.written
	if l.syncing || len(retired) == 0 && (file == nil || target == l.synced || l.Broken()) {
		return
	}
	l.syncing, l.sealing, l.retired, l.lastSync = true, len(retired) > 0, nil, now
	l.background(func() (err error) {
		for _, old := range retired {
			err = errors.Join(err, disk.Seal(old))
		}
		if file != nil && err == nil {
			err = file.Sync()
		}
		return err
	}, func(err error) {
		l.syncing, l.sealing = false, false
		if l.file != nil && err != nil {
			l.syncErr = err
		} else if file != nil && err == nil && !l.Broken() {
			l.synced = max(l.synced, target)
		}
	})
}

// Switch directs further commands to file. What is pending is dropped, so
// either nothing is, or a snapshot must stand for it.
func (l *Log) Switch(file disk.File) {
	if l.file != nil {
		l.retired = append(l.retired, l.file)
	}
	l.skipPending()
	l.file = file
	l.Stream.ForgetDB()
}

func (l *Log) skipPending() { l.written, l.Stream.Buf = l.Appended(), l.Stream.Buf[:0] }

// Drop gives up the file, what is pending and any errors. Commands are dropped
// until the next [Log.Switch].
func (l *Log) Drop() {
	if l.Broken() {
		// Another sync could make a hole last, where the lost pages were.
		_ = l.file.Close()
		l.file = nil
	}
	l.Switch(nil)
	l.writeErr, l.syncErr = nil, nil
}
