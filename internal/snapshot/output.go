package snapshot

import (
	"encoding/binary"
	"io"
	"sync"
	"sync/atomic"

	"goredis/internal/crc64"
	"goredis/internal/disk"
	"goredis/internal/rdb"
)

const (
	// chunkSize is how much is encoded before it is handed to the writer.
	chunkSize = 128 << 10
	// maxQueued is the backlog at which the walk waits for the writer. On one
	// core it also bounds the writer's turn, for which the loop may have to wait.
	maxQueued = 4 * chunkSize
	// maxInMemory is the most that waits in memory. Only early saving can go
	// past maxQueued, because the commands that cause it cannot wait.
	maxInMemory = 16 << 20
)

// A chunk is a finished piece of the file.
type chunk struct {
	data []byte
	size int
	// isString marks the bare bytes of a long string, which the writer
	// encodes: compressing it would take the command goroutine too long.
	isString bool

	// spilling is closed once an attempt to move data to the spill file is
	// over. Data is then nil if it succeeded.
	spilling chan struct{}
	offset   int64
}

// An output carries chunks from the command goroutine to the destination.
type output struct {
	options *Options
	// declared is the version in the header, and needed that of the records so
	// far. The writer reads needed only after the close.
	declared, needed rdb.Version

	mu     sync.Mutex
	more   sync.Cond
	queue  []*chunk
	closed bool
	err    error // why the queue was closed early

	queued   atomic.Int64 // bytes sent and not written
	inMemory atomic.Int64 // bytes sealed and neither written nor being spilled
	spare    chan []byte

	spill      func() (disk.File, error)
	spillSize  int64
	released   bool // the writer has gone
	spillGroup sync.WaitGroup
}

func newOutput(options *Options, declared rdb.Version) *output {
	o := &output{options: options, declared: declared, needed: rdb.VersionPortable, spare: make(chan []byte, 2*maxQueued/chunkSize)}
	o.more.L = &o.mu
	if options.Spill != nil {
		o.spill = sync.OnceValues(options.Spill)
	}
	return o
}

// buffer returns room for a chunk and the record that takes it past its size.
func (o *output) buffer() []byte {
	select {
	case buffer := <-o.spare:
		return buffer
	default:
		return make([]byte, 0, chunkSize+chunkSize/2)
	}
}

func (o *output) recycle(buffer []byte) {
	if cap(buffer) >= chunkSize && cap(buffer) <= 2*maxWholeString {
		select {
		case o.spare <- buffer[:0]:
		default:
		}
	}
}

// seal makes a chunk of data, which the caller gives up.
func (o *output) seal(data []byte, isString bool) *chunk {
	c := &chunk{data: data, size: len(data), isString: isString}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.spill == nil || o.released || o.inMemory.Load() < maxInMemory {
		o.inMemory.Add(int64(c.size))
		return c
	}
	c.spilling, c.offset = make(chan struct{}), o.spillSize
	o.spillSize += int64(c.size)
	o.spillGroup.Go(func() {
		defer close(c.spilling)
		// If the disk cannot take it, the chunk simply stays in memory.
		if file, err := o.spill(); err == nil {
			if _, err := file.WriteAt(c.data, c.offset); err == nil {
				o.recycle(c.data)
				c.data = nil
			}
		}
	})
	return c
}

// send queues chunks for writing.
func (o *output) send(chunks []*chunk) {
	for _, c := range chunks {
		o.queued.Add(int64(c.size))
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, chunks...)
	o.more.Signal()
}

func (o *output) full() bool { return o.queued.Load() >= maxQueued }

// close says that nothing more will be sealed or sent. With an error, the
// writer stops short.
func (o *output) close(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil {
		o.err = err
	}
	o.closed = true
	o.more.Signal()
}

// next waits for a chunk. It returns nil at the end.
func (o *output) next() (*chunk, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) == 0 && !o.closed {
		o.more.Wait()
	}
	if o.err != nil || len(o.queue) == 0 {
		return nil, o.err
	}
	c := o.queue[0]
	o.queue[0], o.queue = nil, o.queue[1:]
	return c, nil
}

// copyTo is the writer's goroutine. It calls drained when the walk may go on.
func (o *output) copyTo(destination io.Writer, drained func()) error {
	var checksum uint64
	var size int64
	var packer rdb.Encoder
	if o.options.Compress {
		packer.Compression = &rdb.Compression{MaxLen: maxWholeString}
	}
	for {
		c, err := o.next()
		if err != nil {
			return err
		} else if c == nil {
			return o.writeChecksum(destination, checksum, size)
		}
		if err := o.load(c); err != nil {
			return err
		}
		data := c.data
		if c.isString {
			packer.Buf = packer.Buf[:0]
			packer.String(data)
			data = packer.Buf
		}
		if o.options.Checksum {
			checksum = crc64.Update(checksum, data)
		}
		if _, err := destination.Write(data); err != nil {
			return err
		}
		size += int64(len(data))
		o.recycle(c.data)
		if left := o.queued.Add(-int64(c.size)); left < maxQueued/2 && left+int64(c.size) >= maxQueued/2 {
			drained()
		}
	}
}

// writeChecksum ends a file of size bytes. If the header promised features
// that no record used, and it can still be changed, it is lowered first.
func (o *output) writeChecksum(destination io.Writer, checksum uint64, size int64) error {
	if file, ok := destination.(io.WriterAt); ok && o.needed < o.declared {
		var old, lowered rdb.Encoder
		old.Header(o.declared)
		lowered.Header(o.needed)
		if _, err := file.WriteAt(lowered.Buf, 0); err != nil {
			return err
		}
		if o.options.Checksum {
			checksum = crc64.ReplacePrefix(checksum, size, old.Buf, lowered.Buf)
		}
	}
	_, err := destination.Write(binary.LittleEndian.AppendUint64(nil, checksum))
	return err
}

// load makes sure that a chunk's data is in memory.
func (o *output) load(c *chunk) error {
	if c.spilling == nil {
		o.inMemory.Add(-int64(c.size))
		return nil
	}
	if <-c.spilling; c.data != nil {
		return nil
	}
	file, _ := o.spill() // it took the chunk
	c.data = append(o.buffer(), make([]byte, c.size)...)
	_, err := file.ReadAt(c.data, c.offset)
	return err
}

// release closes the spill file.
func (o *output) release() {
	o.mu.Lock()
	o.released = true
	o.mu.Unlock()
	if o.spillSize == 0 {
		return
	}
	o.spillGroup.Wait()
	if file, err := o.spill(); err == nil {
		_ = file.Close() // nothing in it is needed now
	}
}
