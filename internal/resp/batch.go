package resp

const (
	minArena     = 1 << 10
	maxKeptArena = 128 << 10
	maxKeptArgs  = 4 << 10
	argOverhead  = 24 // a slice header
)

// Batch is a row of requests. Those from a [Reader] borrow its input; those from
// [Batch.AppendCopy] belong to the batch. The zero Batch is empty.
type Batch struct {
	args  [][]byte
	ends  []int // where each request's arguments end
	arena []byte
	size  int
}

// Len returns the number of requests.
func (b *Batch) Len() int { return len(b.ends) }

// Args returns the arguments of request i. They die at [Batch.Reset].
func (b *Batch) Args(i int) [][]byte {
	start := 0
	if i > 0 {
		start = b.ends[i-1]
	}
	return b.args[start:b.ends[i]:b.ends[i]]
}

// Size returns the memory taken by the copied requests.
func (b *Batch) Size() int { return b.size }

// AppendCopy adds a copy of a request.
func (b *Batch) AppendCopy(args [][]byte) {
	for _, arg := range args {
		if len(arg) > cap(b.arena)-len(b.arena) {
			b.arena = make([]byte, 0, max(len(arg), minArena, min(2*cap(b.arena), maxKeptArena)))
		}
		start := len(b.arena)
		b.arena = append(b.arena, arg...)
		b.args = append(b.args, b.arena[start:len(b.arena):len(b.arena)])
		b.size += len(arg) + argOverhead
	}
	b.ends = append(b.ends, len(b.args))
}

// Reset empties the batch, keeping a modest amount of room.
func (b *Batch) Reset() {
	if cap(b.args) > maxKeptArgs || cap(b.arena) > maxKeptArena {
		*b = Batch{}
		return
	}
	clear(b.args)
	*b = Batch{args: b.args[:0], ends: b.ends[:0], arena: b.arena[:0]}
}
