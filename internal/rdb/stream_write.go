package rdb

import (
	"iter"

	"goredis/internal/stream"
)

// streamType returns the oldest type that holds all of a stream, among those
// that every current server reads.
func streamType(v *stream.View) Type {
	switch {
	case v.Released > 0:
		return TypeStream5
	case v.Dedup.InUse:
		return TypeStream4
	}
	return TypeStream3
}

// streamWriter writes one stream as [streamType] says. After each node,
// pending entry, consumer and producer it calls pause, which may change the
// encoder, and gives up if that returns false.
type streamWriter struct {
	*Encoder
	typ   Type
	pause func() bool
}

// writeStream writes a stream's value in one go.
func writeStream(e *Encoder, v *stream.View) {
	w := streamWriter{e, streamType(v), func() bool { return true }}
	w.stream(v)
}

// slicedStream writes a frozen stream's value a slice at a time.
type slicedStream struct {
	writer streamWriter
	until  int // the encoder's work at which this slice ends
	resume func() (struct{}, bool)
	stop   func()
}

func newSlicedStream(v *stream.View) *slicedStream {
	s := new(slicedStream)
	s.resume, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		s.writer.typ = streamType(v)
		s.writer.pause = func() bool { return s.writer.Work() < s.until || yield(struct{}{}) }
		s.writer.stream(v)
	})
	return s
}

// WriteSome appends about budget more bytes, and reports whether that was all.
func (s *slicedStream) WriteSome(e *Encoder, budget int) (done bool) {
	s.writer.Encoder, s.until = e, e.Work()+budget
	_, more := s.resume()
	return !more
}

// Close ends the writing, finished or not. The view can be thawed afterwards.
func (s *slicedStream) Close() {
	s.writer.Encoder, s.until = new(Encoder), 0
	s.stop()
}

// writeEach writes a count and then that many items.
func writeEach[T any](w *streamWriter, count int, items iter.Seq[T], write func(T) bool) bool {
	w.Len(count)
	for item := range items {
		if !write(item) || !w.pause() {
			return false
		}
	}
	return true
}

func (w *streamWriter) id(id stream.ID) {
	w.Uint(id.Ms)
	w.Uint(id.Seq)
}

func (w *streamWriter) pendingID(p stream.Pending) bool {
	key := p.ID.Key()
	w.Raw(key[:])
	return true
}

func (w *streamWriter) stream(v *stream.View) {
	w.Len(v.NodeCount)
	for master, node := range v.Nodes() {
		key := master.Key()
		w.String(key[:])
		w.String(node)
		if !w.pause() {
			return
		}
	}
	w.Len(v.Len)
	w.id(v.History.LastID)
	w.id(v.FirstID)
	w.id(v.History.MaxDeletedID)
	w.Uint(uint64(v.History.EntriesAdded))
	if !writeEach(w, v.GroupCount, v.Groups(), w.group) || w.typ < TypeStream4 {
		return
	}
	w.Len(v.Dedup.Seconds)
	w.Len(v.Dedup.Size)
	writeEach(w, v.ProducerCount, v.Producers(), w.producer)
	w.Uint(uint64(v.Dedup.Added))
	w.Uint(uint64(v.Dedup.Duplicates))
}

func (w *streamWriter) group(g stream.GroupView) bool {
	w.String(g.Name)
	w.id(g.LastID)
	w.Uint(uint64(g.EntriesRead))
	return writeEach(w, g.Pending, g.AllPending(), w.pending) &&
		writeEach(w, g.Consumers, g.AllConsumers(), w.consumer) &&
		(w.typ < TypeStream5 || writeEach(w, g.Released, g.AllReleased(), w.pendingID))
}

func (w *streamWriter) pending(p stream.Pending) bool {
	w.pendingID(p)
	w.Millis(p.DeliveredAt)
	w.Uint(uint64(p.Deliveries))
	return true
}

func (w *streamWriter) consumer(c stream.ConsumerView) bool {
	w.String(c.Name)
	w.Millis(c.SeenAt)
	w.Millis(c.ActiveAt)
	return writeEach(w, c.Pending, c.AllPending(), w.pendingID)
}

func (w *streamWriter) producer(p stream.Producer) bool {
	w.String(p.Name())
	w.Len(p.Len())
	for iid, id := range p.All() {
		w.String(iid)
		w.id(id)
	}
	return true
}
