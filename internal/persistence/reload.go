package persistence

import (
	"errors"

	"goredis/internal/keyspace"
)

// ReloadOptions are those of DEBUG RELOAD.
type ReloadOptions struct {
	NoSave  bool // load the dump that is there
	NoFlush bool // add to the present keys, replacing those of the same name
}

// Reload saves a dump and loads it back, while the server waits.
func (m *Manager) Reload(options ReloadOptions) error {
	if m.Loading() {
		return errLoadRunning
	}
	if !options.NoSave {
		if err := m.Save(); err != nil {
			return err
		}
	}
	use := (*Image).replace
	if options.NoFlush {
		use = (*Image).merge
	}
	// A key that is dropped here would leave no DEL in the log or on replicas.
	keepExpired := m.Store.HideExpired || m.Store.Effects.Wanted()
	dirty := m.Store.Dirty
	err := m.loadNow(-1, func(l *load) error { return l.loadDump(m.archive.path(m.settings.dumpName), keepExpired, use) })
	m.savedDirty += m.Store.Dirty - dirty
	if err == nil && options.NoSave {
		m.restartLog()
	}
	return err
}

func (image *Image) merge() {
	for i, t := range image.tables {
		db := image.store.DBs[i]
		for e := range image.store.All(t.Table()) {
			db.Delete(e.Key())
			db.Attach(e.Key(), keyspace.Entry{}, e.Value().Clone(), e.Deadline())
		}
	}
	image.discard()
}

// ReloadLog replaces the data with what the append-only file holds, while the server waits.
func (m *Manager) ReloadLog() error {
	if m.Loading() {
		return errLoadRunning
	}
	if err := m.finishLog(); err != nil {
		return err
	}
	m.stopFileJob(errors.New("the log is being reloaded"))
	if err := m.archive.openFolder(); err != nil {
		return err
	}
	if !m.archive.folder.Exists() {
		return errors.New("there is no append-only file")
	}
	m.loading = true
	defer func() { m.loading, m.savedDirty = false, m.Store.Dirty }()
	m.Store.FlushAll()
	return m.loadNow(-1, func(l *load) error { return l.replayLog(m.archive.folder.Paths()) })
}
