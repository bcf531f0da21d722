package aof

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"time"

	"goredis/internal/disk"
)

// When a sync fails, Linux counts the pages it could not write as written. They
// can be read for as long as they stay in the cache, but on the disk there is a
// hole, which neither another sync nor the writing of later pages will fill.
// Only writing the same bytes again does, or cutting the file short.

const (
	// mendDelay spaces out the attempts to mend files on a disk that still fails.
	mendDelay = time.Second
	// maxUnsynced is how much of an increment's end a start writes again. Syncs are
	// about a second apart, and a bound keeps a big file from being written whole.
	maxUnsynced = 64 << 20
)

var errLost = errors.New("the unsynced end of the file is no longer in the cache")

// A mark is a place in an increment.
type mark struct {
	offset int64
	sum    uint32 // of what this log has written before it
}

func (m mark) after(data []byte) mark {
	return mark{m.offset + int64(len(data)), crc32.Update(m.sum, crc32.IEEETable, data)}
}

// An increment is an open file of the log.
type increment struct {
	disk.File
	written, synced mark
}

// A damage is the increments, oldest first, that were unsynced when a sync failed.
type damage struct {
	increments   []*increment
	acknowledged bool // some of the unsynced writes were
}

// mend makes the files hold a beginning of the history, with no hole. Unsynced
// writes are kept if they were acknowledged and can still be read.
func (d *damage) mend() error {
	if d.acknowledged {
		if err := d.restore(); !errors.Is(err, errLost) {
			return err
		}
		d.acknowledged = false
	}
	for _, inc := range slices.Backward(d.increments) { // or else there could be a gap
		if err := inc.settle(inc.synced); err != nil {
			return err
		}
	}
	return nil
}

func (d *damage) restore() error {
	for _, inc := range d.increments {
		end, err := writeAgain(inc, inc.synced, inc.written.offset)
		if errors.Is(err, io.EOF) || err == nil && end != inc.written {
			return errLost
		} else if err != nil {
			return err
		}
		if err := inc.settle(end); err != nil {
			return err
		}
	}
	return nil
}

func (d *damage) close() {
	for _, inc := range d.increments {
		_ = inc.Close() // it is synced, or of no more use
	}
}

// settle makes the file end at a mark, durably.
func (inc *increment) settle(end mark) error {
	if err := inc.Truncate(end.offset); err != nil {
		return err
	}
	if err := inc.Sync(); err != nil {
		return err
	}
	inc.synced = end
	return nil
}

// writeAgain writes part of a file over itself, so that the next sync includes it.
func writeAgain(file disk.File, at mark, end int64) (mark, error) {
	buffer := make([]byte, min(end-at.offset, readSize))
	for at.offset < end {
		data := buffer[:min(end-at.offset, readSize)]
		if _, err := file.ReadAt(data, at.offset); err != nil {
			return at, err
		}
		if _, err := file.WriteAt(data, at.offset); err != nil {
			return at, err
		}
		at = at.after(data)
	}
	return at, nil
}

// Settle makes the first size bytes of a file that another process wrote its
// whole contents, durably. That process may have ended with a failed sync unmended.
func Settle(files disk.FS, path string, size int64) error {
	file, err := files.Open(path, os.O_RDWR)
	if err != nil {
		return err
	}
	end, err := writeAgain(file, mark{offset: max(size-maxUnsynced, 0)}, size)
	if err == nil {
		err = (&increment{File: file}).settle(end)
	}
	return errors.Join(err, file.Close())
}
