package resp

import (
	"slices"

	"goredis/internal/chunk"
	"goredis/zmalloc"
)

// buffer is output that has not been handed over: a row of chunks, so that a
// reply of any size is copied once.
type buffer struct {
	buf        []byte
	sealed     [][]byte
	sealedSize int
	overflowed bool

	// Limit, if not 0, is the most bytes that may wait here. Output past it is
	// dropped, and the owner must close the connection.
	Limit int
	// Swollen, if set, hears that the waiting output has reached about [SwollenSize].
	Swollen func()
}

// SwollenSize is as much output as takes a millisecond or so to copy to new memory.
const SwollenSize = 2 << 20

// Len returns the number of bytes waiting.
func (b *buffer) Len() int { return b.sealedSize + len(b.buf) }

// Overflowed reports whether output has been dropped. A loop that the data does
// not bound must stop when it has.
func (b *buffer) Overflowed() bool { return b.overflowed }

// Take appends the waiting chunks to chunks. They go back through [chunk.Put].
func (b *buffer) Take(chunks [][]byte) [][]byte {
	chunks = append(chunks, b.sealed...)
	if b.buf != nil {
		chunks = append(chunks, b.buf)
	}
	clear(b.sealed)
	b.buf, b.sealed, b.sealedSize = nil, b.sealed[:0], 0
	return chunks
}

// MoveTo appends the waiting output to another writer's.
func (b *buffer) MoveTo(w *Writer) {
	for _, c := range b.sealed {
		w.write(c)
	}
	w.write(b.buf)
	b.Drop()
}

// Drop throws the waiting output away.
func (b *buffer) Drop() {
	for _, c := range b.sealed {
		chunk.Put(c)
	}
	chunk.Put(b.buf)
	b.buf, b.sealed, b.sealedSize = nil, nil, 0
}

// room makes sure of n free bytes in buf, where n is well under a chunk.
func (b *buffer) room(n int) {
	if cap(b.buf)-len(b.buf) < n {
		b.nextChunk()
	}
}

// outgrowsSystem asks now and then whether the system has memory for more, as Go cannot survive a refusal.
func (b *buffer) outgrowsSystem() bool {
	const chunksPerProbe = 256
	return len(b.sealed)%chunksPerProbe == chunksPerProbe-1 && !zmalloc.SystemHasRoom(chunksPerProbe*chunk.Size)
}

func (b *buffer) nextChunk() {
	if b.overflowed || b.Limit > 0 && (b.Len() > b.Limit || b.outgrowsSystem()) {
		b.overflowed = true
		b.Drop()
	} else if b.buf != nil {
		b.sealed = append(b.sealed, b.buf)
		b.sealedSize += len(b.buf)
		if len(b.sealed) == SwollenSize/chunk.Size && b.Swollen != nil {
			b.Swollen()
		}
	}
	b.buf = chunk.Get()
}

func (b *buffer) write(p []byte) {
	for len(p) > cap(b.buf)-len(b.buf) {
		if b.overflowed {
			return
		}
		n := copy(b.buf[len(b.buf):cap(b.buf)], p)
		b.buf, p = b.buf[:cap(b.buf)], p[n:]
		b.nextChunk()
	}
	b.buf = append(b.buf, p...)
}

// Mark is a place in the output.
type Mark struct{ chunk, offset int }

func (b *buffer) mark() Mark { return Mark{len(b.sealed), len(b.buf)} }

func (b *buffer) insert(at Mark, p []byte) {
	switch {
	case b.overflowed:
	case at.chunk == len(b.sealed):
		b.buf = slices.Insert(b.buf, at.offset, p...)
	default:
		b.sealed[at.chunk] = slices.Insert(b.sealed[at.chunk], at.offset, p...)
		b.sealedSize += len(p)
	}
}
