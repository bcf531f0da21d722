package aof

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goredis/internal/disk"
)

// maxManifestSize allows for over ten thousand files.
const maxManifestSize = 1 << 20

// A Folder is the set of files that make up one append-only file. Its methods
// wait for the disk, and one goroutine at a time may use it.
type Folder struct {
	files    disk.FS
	dir      string
	prefix   string   // of every file's name
	manifest manifest // as last renamed into place
}

// OpenFolder reads the manifest in dir, if there is one. It changes nothing.
func OpenFolder(files disk.FS, dir, prefix string) (*Folder, error) {
	f := &Folder{files: files, dir: dir, prefix: prefix}
	file, size, err := disk.Open(files, f.ManifestPath())
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > maxManifestSize {
		return nil, fmt.Errorf("%s: too large for a manifest", f.ManifestPath())
	}
	text, err := io.ReadAll(file)
	if err == nil {
		f.manifest, err = parseManifest(string(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.ManifestPath(), err)
	}
	return f, nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, name) }

// ManifestPath returns where the manifest is or will be.
func (f *Folder) ManifestPath() string { return f.path(f.prefix + ".manifest") }

// Exists reports whether there is a manifest.
func (f *Folder) Exists() bool { return len(f.manifest.parts) > 0 }

// Paths returns the files to load, in order.
func (f *Folder) Paths() []string {
	var paths []string
	for _, p := range slices.Concat(f.manifest.ofKind(kindBase), f.manifest.ofKind(kindIncrement)) {
		paths = append(paths, f.path(p.name))
	}
	return paths
}

// Size returns the total size of the files to load.
func (f *Folder) Size() (int64, error) {
	var total int64
	for _, path := range f.Paths() {
		size, err := disk.Size(f.files, path)
		if err != nil {
			return 0, err
		}
		total += size
	}
	return total, nil
}

// Equal reports whether two folders have the same manifest.
func (f *Folder) Equal(other *Folder) bool {
	return bytes.Equal(f.manifest.encode(), other.manifest.encode())
}

// Notes returns what the manifest records about snapshot files.
func (f *Folder) Notes() []Note { return slices.Clone(f.manifest.notes) }

// SetNotes replaces the notes of a manifest that exists.
func (f *Folder) SetNotes(notes []Note) error { return f.publish(manifest{f.manifest.parts, notes}) }

// publish replaces the manifest. When only the folder's sync fails, a crash
// may leave either manifest, so after an error no file may be deleted.
func (f *Folder) publish(m manifest) error {
	renamed, err := disk.Replace(f.files, f.ManifestPath(), m.encode())
	if renamed {
		f.manifest = m
	}
	return err
}

// next names a new part. It avoids every name in the folder, since a file that
// the manifest does not list may be all that is left of someone's data.
func (f *Folder) next(kind, suffix string) (part, error) {
	p := part{kind: kind}
	taken, err := f.files.List(f.dir)
	for _, listed := range f.manifest.parts {
		taken = append(taken, listed.name)
		if listed.kind == kind {
			p.sequence = listed.sequence
		}
	}
	for p.name == "" || slices.Contains(taken, p.name) {
		p.sequence++
		p.name = fmt.Sprintf("%s.%d.%s", f.prefix, p.sequence, suffix)
	}
	return p, err
}

// discardUnlisted removes a new part that did not make it into the manifest.
func (f *Folder) discardUnlisted(p part) {
	if !slices.Contains(f.manifest.parts, p) {
		_ = f.files.Remove(f.path(p.name)) // at worst it wastes space
	}
}

// HasStrays reports whether the folder has parts but no manifest.
func (f *Folder) HasStrays() bool {
	names, _ := f.files.List(f.dir) // a folder that cannot be listed fails when it is written
	return !f.Exists() && slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, f.prefix+".") && (strings.Contains(name, ".base.") || strings.Contains(name, ".incr."))
	})
}

// Resume opens the last increment for [Log.Switch], adding one if there is none.
func (f *Folder) Resume() (file disk.File, size int64, err error) {
	var path string
	// A process that was killed may have left any of this unsynced.
	for _, p := range f.manifest.ofKind(kindIncrement) {
		path = f.path(p.name)
		if size, err = disk.Size(f.files, path); err == nil {
			err = Settle(f.files, path, size)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	if path == "" {
		file, err = f.addIncrement()
	} else if err = f.files.SyncDir(f.dir); err == nil {
		file, err = f.files.Open(path, os.O_RDWR)
	}
	return file, size, err
}

// addIncrement creates an empty increment and lists it last.
func (f *Folder) addIncrement() (disk.File, error) {
	p, err := f.next(kindIncrement, "incr.aof")
	if err != nil {
		return nil, err
	}
	file, err := disk.Create(f.files, f.path(p.name))
	if err != nil {
		return nil, err
	}
	defer f.discardUnlisted(p)
	m := f.manifest.clone()
	m.parts = append(m.parts, p)
	if err = f.files.SyncDir(f.dir); err == nil {
		err = f.publish(m)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// KeepAside copies the manifest to one with the given suffix and returns its
// path. The files it names will then survive the next rewrite.
func (f *Folder) KeepAside(suffix string) (string, error) {
	path := f.ManifestPath() + suffix
	_, err := disk.Replace(f.files, path, f.manifest.encode())
	return path, err
}

// DeleteHistory deletes the files that a rewrite has replaced.
func (f *Folder) DeleteHistory() error {
	history := f.manifest.ofKind(kindHistory)
	if len(history) == 0 {
		return nil
	}
	// The manifest that retired them may itself not have been synced.
	if err := f.files.SyncDir(f.dir); err != nil {
		return err
	}
	for _, p := range history {
		if err := f.files.Remove(f.path(p.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	m := f.manifest.clone()
	m.parts = slices.DeleteFunc(m.parts, func(p part) bool { return p.kind == kindHistory })
	return f.publish(m)
}
