package persistence

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"goredis/internal/aof"
	"goredis/internal/disk"
)

// quickLoadSize is the most that is loaded before any client is answered.
const quickLoadSize = 1 << 20

// A survey is what a start has found in the archive.
type survey struct {
	situation
	dumpFingerprint string
	logPaths        []string
	logSize         int64
}

// StartEmpty starts without looking at any file.
func (m *Manager) StartEmpty() { m.archive = m.newArchive() }

// Start decides what to load, and loads it. Unless wait is set or the files are
// small, it returns early and the server answers -LOADING: see [Manager.AfterLoading].
func (m *Manager) Start(wait bool) error {
	m.archive = m.newArchive()
	found, chosen, err := m.claimFiles()
	if err != nil {
		return err
	}
	m.settings.appendOnly = chosen.logging
	m.announce(found, chosen)

	work, size := func(*load) error { return nil }, int64(0)
	switch chosen.source {
	case fromDump:
		path := m.archive.path(m.settings.dumpName)
		if size, err = disk.Size(m.Files, path); err != nil {
			return err
		}
		work = func(l *load) error { return l.loadDump(path, m.Store.HideExpired, (*Image).replace) }
	case fromLog:
		size, work = found.logSize, func(l *load) error { return l.replayLog(found.logPaths) }
	}
	m.loading = true
	m.loadingGate.Set(true)
	started := time.Now()
	m.startLoad(size, work, func(err error) {
		if err == nil && chosen.source != fromNothing {
			m.Logger.Noticef("DB loaded from disk: %.3f seconds", time.Since(started).Seconds())
		}
		m.afterFirstLoad(found, chosen, err)
	})
	if wait || size <= quickLoadSize && m.settings.loadDelayMicros <= 0 {
		m.AfterLoading(func(result error) { err = result })
		m.drive(func() bool { return !m.loading || err != nil })
	}
	return err
}

// AfterLoading calls f when the start's loading is over, which may be now.
// After an error the server must stop.
func (m *Manager) AfterLoading(f func(error)) {
	if m.loading {
		m.onLoad = append(m.onLoad, f)
	} else {
		f(nil)
	}
}

// claimFiles chooses how to start, and locks the files that this involves.
func (m *Manager) claimFiles() (found survey, chosen choice, err error) {
	a, s := m.archive, &m.settings
	for locks := -1; locks != len(a.locks); { // another server may have written until it was locked out
		locks = len(a.locks)
		if found, err = m.survey(); err != nil {
			return found, chosen, err
		}
		if chosen, err = choose(found.situation); err != nil {
			return found, chosen, fmt.Errorf("found both %s and %s: %w", a.path(s.dumpName), found.logPaths[0], err)
		}
		if chosen.logging || found.hasSaveRules {
			// A folder that cannot be written is for the first write to report.
			if err = a.lock(s.dumpName); errors.Is(err, disk.ErrLocked) {
				return found, chosen, err
			}
		}
		ownsLog := chosen.source == fromLog || found.dumpAge != unrelated
		if chosen.logging || ownsLog {
			if err = a.lockLog(); err != nil {
				return found, chosen, err
			}
		}
		a.ownsLog, a.ownsOld = ownsLog && a.folder.Exists(), ownsLog && !a.folder.Exists()
	}
	if found.hasDump && (chosen.source == fromDump || found.dumpAge != unrelated) {
		a.dumps[s.dumpName] = found.dumpFingerprint
	}
	return found, chosen, nil
}

func (m *Manager) survey() (found survey, err error) {
	a, s := m.archive, &m.settings
	if found.hasSaveRules = len(s.saveRules) > 0; s.appendOnlySetting.WasSet() {
		found.appendOnly = map[bool]wish{true: yes, false: no}[s.appendOnly]
	}
	if found.dumpFingerprint, err = a.fingerprint(a.path(s.dumpName)); err != nil {
		return found, err
	}
	found.hasDump = found.dumpFingerprint != ""
	if err := a.openFolder(); err != nil {
		return found, err
	}
	if !a.folder.Exists() { // there may be the single file of Redis 6
		found.logPaths, found.logOutlived = []string{a.path(a.logName)}, true
		found.logSize, err = disk.Size(m.Files, found.logPaths[0])
		if found.hasLog = err == nil; errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return found, err
	}
	found.hasLog, found.logPaths = true, a.folder.Paths()
	if found.logSize, err = a.folder.Size(); err != nil {
		return found, fmt.Errorf("%s lists a file that cannot be read: %w", a.folder.ManifestPath(), err)
	}
	for _, note := range a.folder.Notes() {
		outlived := note.NewerThan >= found.logSize // a loss of power can only have shortened the log
		found.logOutlived = found.logOutlived || outlived
		if note.Name == s.dumpName && note.Fingerprint == found.dumpFingerprint {
			if found.dumpAge = unrelated; outlived {
				found.dumpAge = newer
			} else if note.NewerThan < 0 {
				found.dumpAge = older
			}
		}
	}
	return found, nil
}

func (m *Manager) announce(found survey, chosen choice) {
	a, s := m.archive, &m.settings
	switch {
	case chosen.logging && found.appendOnly == unset:
		m.Logger.Noticef("The append-only file is on by default (appendfsync %s), in %s", m.log.Policy, a.path(a.logDirName))
	case chosen.logging:
		m.Logger.Noticef("The append-only file is on (appendfsync %s), in %s", m.log.Policy, a.path(a.logDirName))
	case found.hasSaveRules:
		m.Logger.Noticef("The append-only file is off: a crash loses the writes since the last dump")
	default:
		m.Logger.Noticef("Running as a pure cache, with no save rules and no append-only file: nothing is saved unless asked")
	}
	if found.hasSaveRules {
		m.Logger.Noticef("Dumps are saved to %s (save %q)", a.path(s.dumpName), s.saveText())
	}
	if chosen.warning != "" {
		m.Logger.Warningf("%s", chosen.warning)
	}
	if a.folder.HasStrays() {
		m.Logger.Warningf("%s is missing, so the files beside it are ignored. They will not be overwritten.", a.folder.ManifestPath())
	}
	if _, err := disk.Size(m.Files, a.path(a.logName)); err == nil && a.folder.Exists() {
		m.Logger.Warningf("Ignoring %s in favour of %s", a.path(a.logName), a.folder.ManifestPath())
	}
	switch chosen.source {
	case fromDump:
		m.Logger.Noticef("Loading %s", a.path(s.dumpName))
	case fromLog:
		m.Logger.Noticef("Loading the append-only file, from %s", found.logPaths[0])
	}
}

// loadDump reads a dump and hands it to use.
func (l *load) loadDump(path string, keepExpired bool, use func(*Image)) error {
	file, size, err := disk.Open(l.manager.Files, path)
	if err != nil {
		return err
	}
	defer file.Close()
	input := l.readAhead(file)
	defer input.Close()
	image, _, err := l.readImage(input, size, keepExpired)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	l.manager.LoadedAux = image.Aux
	use(image)
	return nil
}

// afterFirstLoad opens the log, so that the first write that is let in is kept.
func (m *Manager) afterFirstLoad(found survey, chosen choice, err error) {
	m.savedDirty = m.Store.Dirty
	switch a := m.archive; {
	case err != nil || !m.settings.appendOnly:
	case chosen.source == fromLog && a.ownsLog:
		err = m.resumeLog(found)
	default:
		m.setLogState(logStarting)
		m.startRewrite()
		return
	}
	m.endLoading(err)
}

func (m *Manager) resumeLog(found survey) error {
	folder := m.archive.folder
	// The log is about to outgrow any dump that was saved without it.
	notes := folder.Notes()
	if slices.ContainsFunc(notes, func(n aof.Note) bool { return n.NewerThan >= 0 }) {
		if err := folder.SetNotes(slices.DeleteFunc(notes, func(n aof.Note) bool { return n.NewerThan >= 0 })); err != nil {
			return err
		}
	}
	file, size, err := folder.Resume()
	if err != nil {
		return err
	}
	m.log.Switch(file, size)
	m.setLogState(logLive)
	if m.sizeOffset, err = folder.Size(); err == nil {
		m.baseSize, err = disk.Size(m.Files, found.logPaths[0])
	}
	return err
}

// endLoading lets clients in, unless there is an error.
func (m *Manager) endLoading(err error) {
	if err == nil {
		m.loading, m.rewrites.attempts = false, attempts{}
		m.loadingGate.Set(false)
		_ = m.applyAppendOnly()
	}
	for _, f := range m.onLoad {
		if !m.stopped {
			f(err)
		}
	}
	m.onLoad = nil
}
