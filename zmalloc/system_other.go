//go:build !linux

package zmalloc

import "golang.org/x/sys/unix"

func adviseHugePages(Ptr, int, bool) {}

func populate(Ptr, int) {}

// Advice that the kernel declines costs memory, never correctness.
func discard(p Ptr, size int) { _ = unix.Madvise(p.Bytes(size), unix.MADV_FREE) }

// remap always declines: only Linux can resize a mapping.
func remap(Ptr, int, int) Ptr { return 0 }

func zero(p Ptr, n int) { clear(p.Bytes(n)) }
