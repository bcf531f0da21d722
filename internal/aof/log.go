package aof

import (
	"cmp"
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

	file    *increment   // nil while commands are dropped
	retired []*increment // earlier ones, to be synced and closed

	written, synced int64
	promised        int64 // up to where writes may be acknowledged without a sync

	damages  []*damage // oldest first
	replaced int       // how many of them are of files that a rewrite has replaced
	nextMend time.Time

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
func (l *Log) Safe() int64 { return max(l.synced, l.promised) }

// Promise counts all that has been written as acknowledged, whatever the policy.
func (l *Log) Promise() { l.promised = l.written }

// Pending returns the number of bytes waiting to be written.
func (l *Log) Pending() int { return len(l.Stream.Buf) }

// Syncing reports whether a sync is under way.
func (l *Log) Syncing() bool { return l.syncing }

// Err returns why the log is failing, or nil.
func (l *Log) Err() error { return cmp.Or(l.syncErr, l.writeErr) }

// Broken reports that a sync has failed. The log has then given up its files,
// which it mends in the background, and takes no more until [Log.Drop].
func (l *Log) Broken() bool { return l.syncErr != nil }

// Flush writes what has been appended, in one call. After a short write it
// goes on from where that stopped; until then the file has a cut-off tail,
// which loading drops.
func (l *Log) Flush() {
	// If the new increment reached the disk ahead of the end of the old one,
	// a loss of power would leave a gap in the history.
	awaitsOldFile := l.Policy == Always && (len(l.retired) > 0 || l.sealing)
	switch {
	case l.Broken():
		return
	case l.file == nil:
		l.skipPending()
	case len(l.Stream.Buf) > 0 && !awaitsOldFile:
		l.write()
	}
	if l.Policy != Always {
		l.Promise()
	}
}

func (l *Log) write() {
	n, err := l.file.WriteAt(l.Stream.Buf, l.file.written.offset)
	l.file.written, l.written = l.file.written.after(l.Stream.Buf[:n]), l.written+int64(n)
	l.Stream.Buf, l.writeErr = l.Stream.Buf[:copy(l.Stream.Buf, l.Stream.Buf[n:])], err
	if err == nil && cap(l.Stream.Buf) > maxIdleBuffer {
		l.Stream.Buf = nil
	}
}

// Switch directs further commands to the end of file, whose size bytes are
// synced. What is pending is dropped, so either nothing is, or a snapshot must
// stand for it.
func (l *Log) Switch(file disk.File, size int64) {
	l.retire()
	l.file = &increment{File: file, written: mark{offset: size}, synced: mark{offset: size}}
}

func (l *Log) retire() {
	if l.file != nil {
		l.retired, l.file = append(l.retired, l.file), nil
	}
	l.skipPending()
	l.Stream.ForgetDB()
}

func (l *Log) skipPending() { l.written, l.Stream.Buf = l.Appended(), l.Stream.Buf[:0] }

// Drop gives up the file, what is pending and any errors. Commands are dropped
// until the next [Log.Switch].
func (l *Log) Drop() {
	if l.file != nil {
		l.Promise() // no reply waits for a file that has been given up
	}
	l.retire()
	l.writeErr, l.syncErr = nil, nil
}
