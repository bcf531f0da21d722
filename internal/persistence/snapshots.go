package persistence

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"goredis/internal/disk"
	"goredis/internal/snapshot"
	"goredis/internal/version"
)

// A SnapshotRequest asks for the data as an RDB stream.
type SnapshotRequest struct {
	// Begin is called at the instant that the snapshot shows, between two units
	// of effects. It may add to the options, or fail the request.
	Begin func(options *snapshot.Options) error
	// Write runs on a goroutine of its own. It passes the destination to produce,
	// which returns when the whole stream has been written or has failed.
	Write func(produce func(io.Writer) error) error
	// Done gets the outcome, once Write has returned or will never be called.
	Done func(error)
}

// A Snapshot is a request that has been taken.
type Snapshot struct {
	request SnapshotRequest
	manager *Manager
	walk    *snapshot.Snapshot // nil while it waits for its turn
	started time.Time
	aborted bool
}

type snapshots struct {
	walking *Snapshot
	waiting []*Snapshot
}

// Snapshot queues a request. It begins once the walks before it have ended.
func (m *Manager) Snapshot(request SnapshotRequest) *Snapshot {
	s := &Snapshot{request: request, manager: m}
	m.waiting = append(m.waiting, s)
	m.Upkeep.Wake()
	return s
}

// Cancel fails the snapshot, unless all of it has been written. If Write is
// stuck in the destination, it is up to the caller to close that.
func (s *Snapshot) Cancel(reason error) {
	m := s.manager
	if i := slices.Index(m.waiting, s); i >= 0 {
		m.waiting = slices.Delete(m.waiting, i, i+1)
		s.request.Done(reason)
	} else if s.walk != nil {
		s.aborted = true
		s.walk.Abort(reason)
		m.Upkeep.Wake()
	}
}

// SnapshotRunning reports whether a snapshot is walking the keys, during which they must not be relocated.
func (m *Manager) SnapshotRunning() bool { return m.walking != nil }

// cancelAll cancels every load, file job and snapshot.
func (m *Manager) cancelAll(reason error) {
	m.CancelLoad(reason)
	m.cancelFileJob(reason)
	for len(m.waiting) > 0 {
		m.waiting[0].Cancel(reason)
	}
	if m.walking != nil {
		m.walking.Cancel(reason)
	}
	m.await(func() bool { return m.fileJob == nil })
}

func (m *Manager) stepSnapshots() (more bool) {
	s := m.walking
	if s == nil {
		return m.beginSnapshot()
	}
	if delay := time.Duration(m.settings.saveDelayMicros) * time.Microsecond; delay > 0 && !s.aborted {
		if done, _ := s.walk.Progress(); time.Since(s.started) < time.Duration(done)*delay {
			return false
		}
	}
	if more = s.walk.Step(); s.walk.Ended() {
		m.walking = nil
		return len(m.waiting) > 0
	}
	return more
}

// beginSnapshotNow begins the next snapshot at this very instant, if at most a
// little of an aborted walk stands in its way.
func (m *Manager) beginSnapshotNow() {
	const maxSteps = 64
	for i := 0; i < maxSteps && m.walking != nil && m.walking.aborted; i++ {
		m.stepSnapshots()
	}
	if m.walking == nil {
		m.beginSnapshot()
	}
}

func (m *Manager) beginSnapshot() (began bool) {
	// The tables that a load is filling would miss the new stamp.
	if len(m.waiting) == 0 || m.load != nil {
		return false
	}
	s := m.waiting[0]
	m.waiting = slices.Delete(m.waiting, 0, 1)
	options := m.snapshotOptions()
	if err := s.request.Begin(&options); err != nil {
		s.request.Done(err)
		return true
	}
	s.walk, s.started, m.walking = snapshot.Start(m.Store, options), time.Now(), s
	m.background(func() error {
		defer s.walk.Release()
		return s.request.Write(func(w io.Writer) error { return s.walk.CopyTo(w, m.wake) })
	}, func(err error) {
		if err != nil {
			s.Cancel(err)
		}
		s.request.Done(err)
	})
	return true
}

func (m *Manager) snapshotOptions() snapshot.Options {
	options := snapshot.Options{
		Aux:      []snapshot.Aux{{Name: "redis-ver", Value: version.Redis}, {Name: "goredis-ver", Value: version.Goredis}},
		Compress: m.settings.compress, Checksum: m.settings.checksum,
	}
	if m.Functions != nil {
		options.Functions = m.Functions.Sources()
	}
	files, dir := m.Files, m.Dir()
	options.Spill = func() (disk.File, error) {
		// It has a name only for a moment, so a crash leaves nothing behind.
		path := filepath.Join(dir, "temp-spill-"+timeStamp())
		file, err := files.Open(path, os.O_RDWR|os.O_CREATE|os.O_EXCL)
		if err == nil {
			_ = files.Remove(path) // it can serve even so
		}
		return file, err
	}
	return options
}

func timeStamp() string { return time.Now().UTC().Format("20060102-150405.000000") }
