package disk

import (
	"errors"
	"io"
)

// syncInterval is how much is written between the syncs that run alongside.
// They keep the disk busy from the start, and the final sync short. A sync takes
// the processor for about 0.1 ms a megabyte, which the loop feels if it shares the core.
const syncInterval = 4 << 20

// Fill has produce write the empty file at path, and seals it. On an error the
// file is removed, to give a full disk its space back.
func Fill(files FS, path string, file File, produce func(io.Writer) error) error {
	w := &syncingWriter{File: file, synced: make(chan error, 1)}
	w.synced <- nil
	if err := produce(w); err != nil {
		_ = files.Remove(path) // or else the next attempt overwrites it
		// Closing is what frees a removed file's blocks, which can take long.
		go func() { _, _ = <-w.synced, file.Close() }()
		return err
	}
	err := errors.Join(<-w.synced, Seal(file))
	if err != nil {
		_ = files.Remove(path)
	}
	return err
}

// A syncingWriter uncaches what it has synced, so that a file of any size goes through the same
// few pages. Fresh ones would push other files out, and are slow to touch in a virtual machine.
type syncingWriter struct {
	File
	size     int64
	unsynced int
	synced   chan error // holds the last sync's result, unless one is running
}

func (w *syncingWriter) Write(p []byte) (int, error) {
	if w.unsynced += len(p); w.unsynced >= syncInterval && len(w.synced) > 0 || w.unsynced >= 2*syncInterval {
		earlier, size := <-w.synced, w.size
		w.unsynced = 0
		go func() {
			err := errors.Join(earlier, w.Sync())
			w.Uncache(size)
			w.synced <- err
		}()
	}
	w.size += int64(len(p))
	return w.File.Write(p)
}
