package disk

import "golang.org/x/sys/unix"

// Advice that the kernel declines costs memory, never correctness.
func (f osFile) Uncache(size int64) { _ = unix.Fadvise(int(f.Fd()), 0, size, unix.FADV_DONTNEED) }
