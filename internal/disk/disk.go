// Package disk is the file system as persistence sees it, so that tests can
// put a failing or forgetful one in its place.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ErrLocked reports that someone else holds a lock.
var ErrLocked = errors.New("locked by another server")

// An FS is a file system. It is safe for concurrent use.
type FS interface {
	// Open takes the flags of [os.OpenFile].
	Open(path string, flag int) (File, error)
	Rename(from, to string) error
	Remove(path string) error
	Mkdir(path string) error
	// List returns the names in a folder.
	List(dir string) ([]string, error)
	// SyncDir makes the folder's list of names survive a loss of power.
	SyncDir(dir string) error
	// Lock creates path and holds it until the result is closed or the process ends.
	Lock(path string) (io.Closer, error)
}

// A File is an open file. Sync may run while another goroutine writes.
type File interface {
	io.ReadWriteCloser
	io.ReaderAt
	io.WriterAt
	Sync() error
	// Uncache lets the system forget the first size bytes, which have been synced.
	Uncache(size int64)
	Truncate(size int64) error
	Size() (int64, error)
}

// Create opens path for reading and writing, empty.
func Create(files FS, path string) (File, error) {
	return files.Open(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
}

// Open opens path for reading and returns its size too.
func Open(files FS, path string) (File, int64, error) {
	file, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return nil, 0, err
	}
	size, err := file.Size()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, size, nil
}

// Size returns the size of the file at path.
func Size(files FS, path string) (int64, error) {
	file, size, err := Open(files, path)
	if err != nil {
		return 0, err
	}
	return size, file.Close()
}

// Seal syncs and closes a file.
func Seal(file File) error { return errors.Join(file.Sync(), file.Close()) }

// Publish renames a sealed file into place and syncs the folder. It reports
// whether the rename happened, which it may have in spite of an error.
func Publish(files FS, temp, path string) (renamed bool, err error) {
	if err := files.Rename(temp, path); err != nil {
		return false, err
	}
	return true, files.SyncDir(filepath.Dir(path))
}

// TempPath returns where a replacement for path is written. The name is fixed,
// so what a crash leaves behind is overwritten by the next attempt.
func TempPath(path string) string {
	return filepath.Join(filepath.Dir(path), "temp-"+filepath.Base(path))
}

// Replace gives path new contents, so that a crash leaves either the old or
// the new. Its results are those of [Publish].
func Replace(files FS, path string, contents []byte) (renamed bool, err error) {
	file, err := Create(files, TempPath(path))
	if err != nil {
		return false, err
	}
	_, err = file.Write(contents)
	if err = errors.Join(err, Seal(file)); err != nil {
		return false, err
	}
	return Publish(files, TempPath(path), path)
}

// OS is the operating system's file system.
type OS struct{}

type osFile struct{ *os.File }

func (f osFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Open implements [FS].
func (OS) Open(path string, flag int) (File, error) {
	file, err := os.OpenFile(path, flag, 0o644)
	if err != nil {
		return nil, err
	}
	return osFile{file}, nil
}

// Rename implements [FS].
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

// Remove implements [FS].
func (OS) Remove(path string) error { return os.Remove(path) }

// Mkdir implements [FS].
func (OS) Mkdir(path string) error { return os.MkdirAll(path, 0o755) }

// List implements [FS].
func (OS) List(dir string) ([]string, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}

// SyncDir implements [FS].
func (o OS) SyncDir(dir string) error {
	file, err := o.Open(dir, os.O_RDONLY)
	if err != nil {
		return err
	}
	return Seal(file)
}

// Lock implements [FS].
func (OS) Lock(path string) (io.Closer, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return file, nil
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = ErrLocked
	}
	return nil, errors.Join(&fs.PathError{Op: "lock", Path: path, Err: err}, file.Close())
}
