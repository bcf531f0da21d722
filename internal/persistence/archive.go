package persistence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"goredis/internal/aof"
	"goredis/internal/crc64"
	"goredis/internal/disk"
	"goredis/internal/logging"
)

// An archive is the files in one folder, and what this server knows of them.
// Its methods wait for the disk.
//
// It keeps two promises. A file that this server has neither loaded nor written
// is never overwritten, but kept aside. And before a dump is put in place, the
// log's manifest is told whether that dump is older or newer than the log.
type archive struct {
	files               disk.FS
	logger              *logging.Logger
	dir                 string
	logDirName, logName string

	folder  *aof.Folder
	ownsLog bool              // the data in memory descends from the folder's
	ownsOld bool              // or from a log in the single file of Redis 6
	dumps   map[string]string // fingerprints of the dumps it descends from, by name
	locks   map[string]io.Closer
}

func (m *Manager) newArchive() *archive {
	return &archive{
		files: m.Files, logger: m.Logger, dir: m.Dir(), logDirName: m.settings.logDirName, logName: m.settings.logName,
		dumps: map[string]string{}, locks: map[string]io.Closer{},
	}
}

func (a *archive) path(name string) string { return filepath.Join(a.dir, name) }

// lock keeps other servers from a file until this one stops.
func (a *archive) lock(name string) error {
	if a.locks[name] != nil {
		return nil
	}
	lock, err := a.files.Lock(a.path(name) + ".lock")
	if errors.Is(err, disk.ErrLocked) {
		return fmt.Errorf("%w; give each server its own --dir", err)
	} else if err == nil {
		a.locks[name] = lock
	}
	return err
}

func (a *archive) lockLog() error {
	if err := a.files.Mkdir(a.path(a.logDirName)); err != nil {
		return err
	}
	if err := a.lock(filepath.Join(a.logDirName, a.logName)); err != nil {
		return err
	}
	return a.files.SyncDir(a.dir)
}

func (a *archive) unlock() {
	for _, lock := range a.locks {
		_ = lock.Close() // nothing was written to it
	}
	clear(a.locks)
}

// openFolder reads the manifest again, which someone may have replaced while the log was off.
func (a *archive) openFolder() error {
	folder, err := aof.OpenFolder(a.files, a.path(a.logDirName), a.logName)
	if err != nil {
		return err
	}
	a.ownsLog = a.ownsLog && folder.Equal(a.folder)
	a.folder = folder
	return nil
}

// fingerprint identifies a dump by its size and its two ends, which hold its
// time and its checksum. It is empty if there is no such file.
func (a *archive) fingerprint(path string) (string, error) {
	const endSize = 4096
	file, size, err := disk.Open(a.files, path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	end := make([]byte, min(size, endSize))
	var sum uint64
	for _, offset := range []int64{0, size - int64(len(end))} {
		if _, err := file.ReadAt(end, offset); err != nil {
			return "", err
		}
		// A checksum over data and its own checksum is always zero, so reverse them.
		slices.Reverse(end)
		sum = crc64.Update(sum, end)
	}
	return fmt.Sprintf("%d-%016x", size, sum), nil
}

// writeDump writes and seals the temporary file of a dump.
func (a *archive) writeDump(name string, produce func(io.Writer) error) error {
	if err := a.lock(name); err != nil {
		return err
	}
	temp := disk.TempPath(a.path(name))
	file, err := disk.Create(a.files, temp)
	if err != nil {
		return err
	}
	return disk.Fill(a.files, temp, file, produce)
}

func (a *archive) discardDump(name string) error { return a.files.Remove(disk.TempPath(a.path(name))) }

// publishDump puts the temporary file in place. logged says that the log was
// being kept when the snapshot began. It must have been synced since, or a loss
// of power could leave it behind a dump that is noted as older.
func (a *archive) publishDump(name string, logged bool) (err error) {
	defer func() {
		if err != nil {
			_ = a.discardDump(name) // it only takes up space
		}
	}()
	path := a.path(name)
	fresh, err := a.fingerprint(disk.TempPath(path))
	if err != nil {
		return err
	}
	if err := a.keepStrangeDump(name); err != nil {
		return err
	}
	noted, err := a.noteDump(aof.Note{Name: name, Fingerprint: fresh}, logged)
	if err != nil {
		return err
	}
	renamed, err := disk.Publish(a.files, disk.TempPath(path), path)
	if renamed {
		a.dumps[name] = fresh
	}
	if err == nil && noted {
		// If this fails the old dump is merely still vouched for.
		_ = a.folder.SetNotes(a.currentNotes())
	}
	return err
}

func (a *archive) keepStrangeDump(name string) error {
	present, err := a.fingerprint(a.path(name))
	if err != nil || present == "" || present == a.dumps[name] {
		return err
	}
	aside := a.path(name) + ".kept-" + timeStamp()
	a.logger.Warningf("%s was neither loaded nor saved by this server: keeping it as %s", a.path(name), aside)
	return a.files.Rename(a.path(name), aside)
}

// currentNotes leaves out the notes on dumps that have since been replaced.
func (a *archive) currentNotes() []aof.Note {
	return slices.DeleteFunc(a.folder.Notes(), func(n aof.Note) bool {
		known, ok := a.dumps[n.Name]
		return ok && n.Fingerprint != known
	})
}

// noteDump adds a note on a dump that is about to be published. The note on
// the present dump stays, as a crash may leave either.
func (a *archive) noteDump(note aof.Note, logged bool) (noted bool, err error) {
	if a.ownsLog {
		err = a.openFolder()
	}
	if err != nil || !a.ownsLog {
		return false, err
	}
	if note.NewerThan = -1; !logged {
		if note.NewerThan, err = a.folder.Size(); err != nil {
			return false, err
		}
	}
	others := slices.DeleteFunc(a.currentNotes(), func(n aof.Note) bool { return n.Name == note.Name && n.Fingerprint == note.Fingerprint })
	return true, a.folder.SetNotes(append(others, note))
}

// beginRewrite creates the files of a rewrite.
func (a *archive) beginRewrite(mode aof.Mode) (*aof.Rewrite, error) {
	if err := a.lockLog(); err != nil {
		return nil, err
	}
	if mode != aof.Continue {
		if err := a.openFolder(); err != nil {
			return nil, err
		}
	}
	return a.folder.BeginRewrite(mode)
}

// commitRewrite makes a rewrite's files the log, which is then newer than any known dump.
func (a *archive) commitRewrite(rewrite *aof.Rewrite) error {
	var notes []aof.Note
	for name, fingerprint := range a.dumps {
		notes = append(notes, aof.Note{Name: name, Fingerprint: fingerprint, NewerThan: -1})
	}
	strange := a.folder.Exists() && !a.ownsLog
	if strange {
		aside, err := a.folder.KeepAside(".kept-" + timeStamp())
		if err != nil {
			return err
		}
		a.logger.Warningf("The append-only file was not loaded by this server: keeping its files, listed in %s", aside)
	}
	replaced, err := rewrite.Commit(notes, strange)
	if a.ownsLog = a.ownsLog || replaced; err != nil {
		return err
	}
	if err = a.folder.DeleteHistory(); err == nil && a.ownsOld {
		err, a.ownsOld = a.files.Remove(a.path(a.logName)), false
	}
	if err != nil {
		a.logger.Warningf("Could not delete the old append-only files: %v", err)
	}
	return nil
}
