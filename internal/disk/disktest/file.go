package disktest

import "io"

type file struct {
	*inode
	disk   *Disk
	path   string
	offset int64
}

func resized(data []byte, size int) []byte {
	return append(data[:min(size, len(data))], make([]byte, max(size-len(data), 0))...)
}

func (f *file) Read(p []byte) (int, error) {
	n, err := f.ReadAt(p, f.offset)
	f.offset += int64(n)
	return n, err
}

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.disk.do("read", f.path, func() error {
		n = copy(p, f.data[min(int(offset), len(f.data)):])
		return nil
	})
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (f *file) Write(p []byte) (int, error) {
	n, err := f.WriteAt(p, f.offset)
	f.offset += int64(n)
	return n, err
}

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	err := f.disk.begin("write", f.path)
	defer f.disk.mu.Unlock()
	if err != nil {
		p = p[:len(p)/2]
	}
	f.data = resized(f.data, max(len(f.data), int(offset)+len(p)))
	f.clean = min(f.clean, int(offset))
	return copy(f.data[offset:], p), err
}

// Sync fails as Linux does: the pages it could not write count as clean, so a
// second Sync succeeds and leaves a hole.
func (f *file) Sync() error {
	err := f.disk.begin("sync", f.path)
	defer f.disk.mu.Unlock()
	if err == nil {
		f.durable = f.writtenBack()
	}
	f.clean = len(f.data)
	return err
}

func (f *file) Uncache(int64) {}

func (f *file) Truncate(size int64) error {
	return f.disk.do("truncate", f.path, func() error {
		f.data, f.clean = resized(f.data, int(size)), min(f.clean, int(size))
		return nil
	})
}

func (f *file) Size() (int64, error) {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	return int64(len(f.data)), nil
}

func (f *file) Close() error { return f.disk.do("close", f.path, func() error { return nil }) }
