package persistence

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"goredis/internal/keyspace"
)

// ReloadOptions are those of DEBUG RELOAD.
type ReloadOptions struct {
	NoSave  bool // load the dump that is there
	NoFlush bool // add to the present keys, and keep the present functions
	Merge   bool // with NoFlush, replace keys of the same name, which are otherwise an error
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
	var refusal error
	if options.NoFlush {
		use = func(image *Image) {
			if !options.Merge && m.holdsPartOf(image) {
				refusal = errors.New("a key or library is loaded already, and MERGE was not given")
				image.discard()
				return
			}
			image.merge()
		}
	}
	// A key that is dropped here would leave no DEL in the log or on replicas.
	keepExpired := m.Store.HideExpired || m.Store.Effects.Wanted()
	dirty := m.Store.Dirty
	err := m.loadNow(-1, func(l *load) error { return l.loadDump(m.archive.path(m.settings.dumpName), keepExpired, use) })
	err = cmp.Or(err, refusal)
	m.savedDirty += m.Store.Dirty - dirty
	if err == nil && options.NoSave {
		m.restartLog()
	}
	return err
}

func (m *Manager) holdsPartOf(image *Image) bool {
	for i, t := range image.tables {
		for e := range image.store.All(t.Table()) {
			if image.store.DBs[i].Has(e.Key()) {
				return true
			}
		}
	}
	return slices.ContainsFunc(image.functions, func(source []byte) bool {
		return slices.ContainsFunc(m.Functions.Sources(), func(present []byte) bool { return bytes.Equal(source, present) })
	})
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
