package replication

import "goredis/internal/chunk"

// A buffer holds the latest part of the stream, once, for the backlog and every
// replica. A reader is just an offset into it.
type buffer struct {
	blocks     [][]byte // all but the last are full
	start, end int64    // the offsets before its first byte and after its last
}

func (b *buffer) len() int { return int(b.end - b.start) }

func (b *buffer) memory() int { return len(b.blocks) * chunk.Size }

func (b *buffer) append(data []byte) {
	for len(data) > 0 {
		if b.len()%chunk.Size == 0 {
			b.blocks = append(b.blocks, chunk.Get())
		}
		last := &b.blocks[len(b.blocks)-1]
		n := min(len(data), chunk.Size-len(*last))
		*last, data = append(*last, data[:n]...), data[n:]
		b.end += int64(n)
	}
}

// after returns some of the bytes that follow an offset before the end. They die at the next trim.
func (b *buffer) after(offset int64) []byte {
	at := offset - b.start
	return b.blocks[at/chunk.Size][at%chunk.Size:]
}

// trim gives up the whole blocks before an offset.
func (b *buffer) trim(offset int64) {
	for b.start+chunk.Size <= offset {
		chunk.Put(b.blocks[0])
		b.blocks[0], b.blocks = nil, b.blocks[1:]
		b.start += chunk.Size
	}
}
