package aof

import (
	"io"
	"os"
	"slices"

	"goredis/internal/disk"
)

// A Mode says how a rewrite relates to the files it replaces.
type Mode int

const (
	// Continue rewrites a log that is in use. The new increment is listed at
	// once, so the old files and it stay a complete history meanwhile.
	Continue Mode = iota
	// Restart begins a log that the old files do not lead up to. The new
	// increment is listed only together with its base.
	Restart
	// BaseOnly writes a base while logging is off.
	BaseOnly
)

// A Rewrite is a replacement of the folder's files that is under way.
type Rewrite struct {
	// Increment receives the log from the instant of the snapshot, and is the
	// caller's to close. It is nil in mode [BaseOnly].
	Increment disk.File

	base   disk.File
	folder *Folder
	mode   Mode
}

func (f *Folder) tempBase() string      { return disk.TempPath(f.path(f.prefix + ".base")) }
func (f *Folder) tempIncrement() string { return disk.TempPath(f.path(f.prefix + ".incr")) }

// BeginRewrite creates the files of a rewrite.
func (f *Folder) BeginRewrite(mode Mode) (*Rewrite, error) {
	base, err := disk.Create(f.files, f.tempBase())
	if err != nil {
		return nil, err
	}
	r := &Rewrite{base: base, folder: f, mode: mode}
	switch mode {
	case Continue:
		r.Increment, err = f.addIncrement()
	case Restart:
		r.Increment, err = f.createTempIncrement()
	}
	if err != nil {
		r.Abandon(true)
		return nil, err
	}
	return r, nil
}

// createTempIncrement never reuses a leftover, which the log may still be mending.
func (f *Folder) createTempIncrement() (disk.File, error) {
	_ = f.files.Remove(f.tempIncrement()) // usually there is none
	return f.files.Open(f.tempIncrement(), os.O_RDWR|os.O_CREATE|os.O_EXCL)
}

// WriteBase has produce write the snapshot, and returns its size.
func (r *Rewrite) WriteBase(produce func(io.Writer) error) (int64, error) {
	f := r.folder
	if err := disk.Fill(f.files, f.tempBase(), r.base, produce); err != nil {
		return 0, err
	}
	return disk.Size(f.files, f.tempBase())
}

// Commit lists the new files, with the given notes, in place of the old ones.
// Those become history, unless keepOld leaves them to another manifest. It
// reports whether the manifest was replaced, which it may be despite an error.
func (r *Rewrite) Commit(notes []Note, keepOld bool) (replaced bool, err error) {
	f := r.folder
	old := f.manifest.clone().parts
	base, err := r.install(f.tempBase(), kindBase, "base.rdb")
	if err != nil {
		return false, err
	}
	defer f.discardUnlisted(base)
	parts := []part{base}
	switch r.mode {
	case Continue:
		increments := f.manifest.ofKind(kindIncrement)
		parts = append(parts, increments[len(increments)-1])
	case Restart:
		increment, err := r.install(f.tempIncrement(), kindIncrement, "incr.aof")
		if err != nil {
			return false, err
		}
		defer f.discardUnlisted(increment)
		parts = append(parts, increment)
	}
	if err := f.files.SyncDir(f.dir); err != nil {
		return false, err
	}
	newest := parts[len(parts)-1]
	for _, p := range old {
		if p != newest && !keepOld {
			p.kind = kindHistory
			parts = append(parts, p)
		}
	}
	err = f.publish(manifest{parts, notes})
	return slices.Contains(f.manifest.parts, base), err
}

// install gives a temporary file its numbered name.
func (r *Rewrite) install(temp, kind, suffix string) (part, error) {
	p, err := r.folder.next(kind, suffix)
	if err != nil {
		return p, err
	}
	return p, r.folder.files.Rename(temp, r.folder.path(p.name))
}

// Abandon deletes the temporary files, to give a full disk its space back.
// If the files were never put to use, it closes them too.
func (r *Rewrite) Abandon(unused bool) {
	for _, file := range []disk.File{r.base, r.Increment} {
		if unused && file != nil {
			_ = file.Close() // it is empty
		}
	}
	// What cannot be removed now is replaced by the next rewrite.
	_ = r.folder.files.Remove(r.folder.tempBase())
	_ = r.folder.files.Remove(r.folder.tempIncrement())
}
