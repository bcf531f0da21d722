package disk

import (
	"io"
	"sync/atomic"
	"testing"
)

// cachingFile keeps count of its bytes, and nothing else.
type cachingFile struct {
	File
	written, synced, uncached atomic.Int64
	early                     atomic.Bool
}

func (f *cachingFile) Write(p []byte) (int, error) {
	f.written.Add(int64(len(p)))
	return len(p), nil
}

func (f *cachingFile) Sync() error {
	f.synced.Store(f.written.Load())
	return nil
}

func (f *cachingFile) Uncache(size int64) {
	if f.uncached.Store(size); size > f.synced.Load() {
		f.early.Store(true)
	}
}

func (f *cachingFile) Close() error { return nil }

func TestFillKeepsLittleInTheCache(t *testing.T) {
	file, piece := new(cachingFile), make([]byte, 100<<10)
	var most int64
	err := Fill(nil, "", file, func(w io.Writer) (err error) {
		for i := 0; i < 1000 && err == nil; i++ {
			_, err = w.Write(piece)
			most = max(most, file.written.Load()-file.uncached.Load())
		}
		return err
	})
	if err != nil || most > 5*syncInterval || file.early.Load() {
		t.Errorf("error %v; %d bytes cached at most; uncached before a sync: %v", err, most, file.early.Load())
	}
}
