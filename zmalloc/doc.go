// Package zmalloc is the allocator behind every encoding: a slab allocator
// over mmap, for use by one goroutine.
//
// Data kept here is invisible to Go's garbage collector, so the collector's
// work does not grow with the dataset, and an object costs its own bytes
// rounded up to a fine size class: there is no header and no pointer bitmap.
//
// # Terms
//
//   - A block is what [Heap.Alloc] returns. Its owner remembers its size and
//     hands it back to [Heap.Free].
//   - A size class is a block size. Classes step by 4 bytes up to 256, and by a
//     sixteenth of the next lower power of two after that.
//   - A slab is a run of memory cut into blocks of one class.
//   - A segment is 32 MiB of equal slabs, aligned to its own size.
//   - A large block, over 512 KiB, is a mapping of its own.
//
// # Layout
//
//	segment: | slab records | slab 0 | slab 1 | slab 2 | ... |
//	slab:    | block | free | block | block | free | untouched |
//	                    ^--------------------'  ^-- free list
//
// Masking a block's address gives its segment, and the size given to Free gives
// the slab size, so the slab's record is found by arithmetic alone.
//
// # Giving memory back
//
// Freeing never makes a system call. Empty slabs and large blocks are retained
// for reuse until [Heap.Trim] returns them, one bounded step a call, or a new
// large block takes the place of old ones. A slab that is mostly empty is
// drained by [Heap.Relocate].
//
// # Running out
//
// Alloc has no error result, so that no container can fail half changed. The
// heap holds a reserve of address space to spend when the system refuses more,
// and a caller asks [Heap.CanAllocate] before it starts a job. The answer is no
// while there is still room for Go's runtime, which cannot survive a refusal.
//
// # Rules
//
// A block never holds a Go pointer. A slice from [Ptr.Bytes] dies when its block
// is freed, reallocated or relocated. The race detector cannot see this memory;
// the build tag checkmem adds red zones, poisoning, and a check of every Free.
//
// # Differences from Redis
//
// Redis's zmalloc is a counting wrapper around jemalloc. Here the allocator is
// the package itself, and there is no global heap, so that several servers can
// share a process. A bulk load asks for transparent huge pages, which Redis
// must avoid because it forks.
package zmalloc
