package zmalloc

import "golang.org/x/sys/unix"

// Advice that the kernel declines costs speed or memory, never correctness.

func adviseHugePages(p Ptr, size int, wanted bool) {
	advice := unix.MADV_NOHUGEPAGE
	if wanted {
		advice = unix.MADV_HUGEPAGE
	}
	_ = unix.Madvise(p.Bytes(size), advice)
}

func populate(p Ptr, size int) { _ = unix.Madvise(p.Bytes(size), unix.MADV_POPULATE_WRITE) }

func discard(p Ptr, size int) { _ = unix.Madvise(p.Bytes(size), unix.MADV_DONTNEED) }

func remap(p Ptr, oldSize, newSize int) Ptr {
	moved, err := unix.MremapPtr(p.at(0), uintptr(oldSize), nil, uintptr(newSize), unix.MREMAP_MAYMOVE)
	if err != nil {
		return 0
	}
	return Ptr(uintptr(moved))
}

// zero clears n bytes; when they are many, by dropping their pages.
func zero(p Ptr, n int) {
	start := Ptr(wholePages(int(p)))
	whole := (n - int(start-p)) &^ (trimStep - 1)
	if whole <= 0 || unix.Madvise(start.Bytes(whole), unix.MADV_DONTNEED) != nil {
		clear(p.Bytes(n))
		return
	}
	clear(p.Bytes(int(start - p)))
	clear(p.Bytes(n)[int(start-p)+whole:])
}
