// Package chunk pools the buffers that carry replies, so that an idle
// connection holds none and a busy one allocates none.
package chunk

import "sync"

// Size is the capacity of a pooled buffer.
const Size = 32 << 10

var pool = sync.Pool{New: func() any { return new([Size]byte) }}

// Get returns an empty buffer. Any goroutine may call it.
func Get() []byte { return pool.Get().(*[Size]byte)[:0] }

// Put takes back a buffer that nothing refers to. One of another size is dropped.
func Put(b []byte) {
	if cap(b) == Size {
		pool.Put((*[Size]byte)(b[:Size]))
	}
}
