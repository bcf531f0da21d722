// Package disktest simulates a disk that fails on demand and, when the power
// goes, forgets what was not synced.
package disktest

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"goredis/internal/disk"
)

// A Disk is a [disk.FS] in memory. Any folder exists as far as creating files
// in it goes.
type Disk struct {
	mu      sync.Mutex
	names   map[string]*inode
	durable map[string]*inode // names as of each folder's last sync
	locks   map[string]bool
	hook    func(op, path string) error
}

type inode struct {
	data    []byte
	durable []byte
	clean   int // bytes of data that a sync need not write
}

// writtenBack returns what the disk holds once the rest of the data has reached it.
func (n *inode) writtenBack() []byte {
	return append(resized(slices.Clone(n.durable), n.clean), n.data[n.clean:]...)
}

// New returns an empty disk.
func New() *Disk {
	return &Disk{names: map[string]*inode{}, durable: map[string]*inode{}, locks: map[string]bool{}}
}

// Intercept calls hook before every operation, on the caller's goroutine. An
// error from it fails the operation; a failed write still writes half. The
// operations are open, read, write, sync, truncate, close, rename, remove,
// mkdir, list, syncdir and lock. A nil hook mends the disk.
func (d *Disk) Intercept(hook func(op, path string) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hook = hook
}

// FailAfter lets some operations succeed and then fails the next few as a full
// disk does. The channel is closed at the first failure.
func (d *Disk) FailAfter(successes, failures int) <-chan struct{} {
	failed := make(chan struct{})
	seen := 0
	d.Intercept(func(string, string) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		if seen++; seen <= successes || seen > successes+failures {
			return nil
		}
		if seen == successes+1 {
			close(failed)
		}
		return syscall.ENOSPC
	})
	return failed
}

// AfterKill returns a copy of the disk as a new process would find it, once the
// system has written its cache back. What a failed sync left unwritten can still
// be read, and is still not on the disk.
func (d *Disk) AfterKill() *Disk {
	return d.image(d.names, func(n *inode) (cached, durable []byte) { return n.data, n.writtenBack() })
}

// AfterPowerLoss returns a copy of the disk with only what was synced.
func (d *Disk) AfterPowerLoss() *Disk {
	return d.image(d.durable, func(n *inode) (cached, durable []byte) { return n.durable, n.durable })
}

// Evict empties the cache, so that what a failed sync left unwritten reads as zeros.
func (d *Disk) Evict() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, n := range d.names {
		n.durable, n.data, n.clean = n.writtenBack(), n.writtenBack(), len(n.data)
	}
}

func (d *Disk) image(names map[string]*inode, contents func(*inode) (cached, durable []byte)) *Disk {
	d.mu.Lock()
	defer d.mu.Unlock()
	image := New()
	for path, n := range names {
		data, durable := contents(n)
		image.names[path] = &inode{data: slices.Clone(data), durable: slices.Clone(durable), clean: len(data)}
	}
	maps.Copy(image.durable, image.names)
	return image
}

// begin consults the hook and locks the disk, whatever the result.
func (d *Disk) begin(op, path string) error {
	d.mu.Lock()
	hook := d.hook
	d.mu.Unlock()
	defer d.mu.Lock()
	if hook != nil {
		if err := hook(op, path); err != nil {
			return &fs.PathError{Op: op, Path: path, Err: err}
		}
	}
	return nil
}

// do runs an operation under the lock, unless the hook fails it.
func (d *Disk) do(op, path string, run func() error) error {
	err := d.begin(op, path)
	defer d.mu.Unlock()
	if err != nil {
		return err
	}
	if err := run(); err != nil {
		return &fs.PathError{Op: op, Path: path, Err: err}
	}
	return nil
}

// Open implements [disk.FS].
func (d *Disk) Open(path string, flag int) (opened disk.File, err error) {
	err = d.do("open", path, func() error {
		if d.names[path] == nil {
			if flag&os.O_CREATE == 0 {
				return fs.ErrNotExist
			}
			d.names[path] = &inode{}
		} else if flag&os.O_EXCL != 0 {
			return fs.ErrExist
		}
		f := &file{disk: d, path: path, inode: d.names[path]}
		if flag&os.O_TRUNC != 0 {
			f.data, f.clean = nil, 0
		}
		if flag&os.O_APPEND != 0 {
			f.offset = int64(len(f.data))
		}
		opened = f
		return nil
	})
	return opened, err
}

// Rename implements [disk.FS].
func (d *Disk) Rename(from, to string) error {
	return d.do("rename", to, func() error {
		if d.names[from] == nil {
			return fs.ErrNotExist
		}
		d.names[to] = d.names[from]
		delete(d.names, from)
		return nil
	})
}

// Remove implements [disk.FS]. A removal is durable at once, which is the
// worst case for a caller that still needed the file.
func (d *Disk) Remove(path string) error {
	return d.do("remove", path, func() error {
		if d.names[path] == nil {
			return fs.ErrNotExist
		}
		delete(d.names, path)
		delete(d.durable, path)
		return nil
	})
}

// Mkdir implements [disk.FS].
func (d *Disk) Mkdir(path string) error { return d.do("mkdir", path, func() error { return nil }) }

// List implements [disk.FS].
func (d *Disk) List(dir string) (names []string, err error) {
	err = d.do("list", dir, func() error {
		for _, path := range slices.Sorted(maps.Keys(d.names)) {
			if filepath.Dir(path) == dir {
				names = append(names, filepath.Base(path))
			}
		}
		return nil
	})
	return names, err
}

// SyncDir implements [disk.FS].
func (d *Disk) SyncDir(dir string) error {
	return d.do("syncdir", dir, func() error {
		maps.DeleteFunc(d.durable, func(path string, _ *inode) bool { return filepath.Dir(path) == dir })
		for path, n := range d.names {
			if filepath.Dir(path) == dir {
				d.durable[path] = n
			}
		}
		return nil
	})
}

type lock struct {
	disk *Disk
	path string
}

func (l lock) Close() error {
	l.disk.mu.Lock()
	defer l.disk.mu.Unlock()
	delete(l.disk.locks, l.path)
	return nil
}

// Lock implements [disk.FS].
func (d *Disk) Lock(path string) (io.Closer, error) {
	return lock{d, path}, d.do("lock", path, func() error {
		if d.locks[path] {
			return disk.ErrLocked
		}
		d.locks[path] = true
		return nil
	})
}
