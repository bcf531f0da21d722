package object

import (
	"goredis/internal/explain"
	"goredis/internal/stream"
)

// Stream is a stream value. It has one encoding, so there is nothing to choose
// or convert, and commands work on its [Stream.Log].
//
// It has no need of an [Observer]. An RDB record lists a stream's parts in a
// fixed order, so the stream keeps their before-images itself: see
// [stream.Stream.Freeze].
type Stream struct{ Object }

// streamState is what an Env's streams share.
type streamState struct {
	census     stream.Census
	relocation stream.Relocation // too big for a cursor; one stream is defragmented at a time
}

// NewStream returns a detached, empty stream.
func NewStream(env *Env) Stream {
	log := stream.New(env.Heap, &env.streams.census)
	log.SetWindow(stream.Window{Seconds: env.Limits.StreamIdmpDuration, Size: env.Limits.StreamIdmpMaxsize})
	return adoptStream(env, log)
}

func adoptStream(env *Env, log stream.Stream) Stream {
	return Stream{newObject(env, tagStream, log.Ptr())}
}

// StreamCensus counts the state of all streams that older RDB versions cannot hold.
func (e *Env) StreamCensus() stream.Census { return e.streams.census }

// SweepStreams forgets about budget expired idempotent IDs, and reports whether there may be more.
func (e *Env) SweepStreams(now int64, budget int) bool {
	return e.streams.census.Sweep(e.Heap, now, budget)
}

// Log returns the stream's entries and groups. The handle dies when the value
// is freed or relocated.
func (s Stream) Log() stream.Stream { return stream.At(s.env.Heap, &s.env.streams.census, s.body()) }

// NodeLimits returns the thresholds at which a stream starts a new node.
func (s Stream) NodeLimits() stream.Limits {
	return stream.Limits{NodeMaxBytes: s.env.Limits.StreamNodeMaxBytes, NodeMaxEntries: s.env.Limits.StreamNodeMaxEntries}
}

// DestroyGroup removes one of the stream's groups, leaving most of a big one to [Env.Reclaim].
func (s Stream) DestroyGroup(g stream.Group) { adoptStream(s.env, g.Remove()).Discard() }

// DeleteConsumer is [stream.Group.DeleteConsumer], which leaves freeing the
// consumer's pending entries to [Env.Reclaim] if they are most of many.
func (s Stream) DeleteConsumer(g stream.Group, c stream.Consumer) {
	if holder, ok := g.ShedPending(c); ok {
		adoptStream(s.env, holder).Discard()
	}
	g.DeleteConsumer(c)
}

// Trim is [stream.Stream.Trim], which leaves freeing the entries to [Env.Reclaim] if they are most of many.
func (s Stream) Trim(t stream.Trim) (removed int, stoppedAt stream.ID) {
	log := s.Log()
	before := log.Len()
	if holder, ok := log.ShedNodes(t); ok {
		adoptStream(s.env, holder).Discard()
	}
	_, stoppedAt = log.Trim(t)
	return before - log.Len(), stoppedAt
}

// Thaw ends a frozen view of the stream, and discards the before-images.
func (s Stream) Thaw(view *stream.View) { adoptStream(s.env, view.Thaw()).Discard() }

// StreamEnds predicts work at the ends of the value, if it is a stream.
func (f *Forecast) StreamEnds(o Object) {
	if o.tag() == tagStream {
		f.streams = append(f.streams, Stream{o}.Log())
	}
}

func streamKind() kind {
	return kind{
		freeSome:     func(o Object, budget int) bool { return Stream{o}.Log().FreeSome(budget) },
		clone:        func(o Object) Object { return adoptStream(o.env, Stream{o}.Log().Clone()).Object },
		relocateSome: relocateStream,
		validate:     func(o Object) error { return Stream{o}.Log().Validate() },
		explain:      func(o Object, page explain.Page) explain.View { return Stream{o}.Log().Explain(page) },
		footprint:    func(o Object, samples int) explain.Memory { return Stream{o}.Log().Footprint(samples) },
	}
}

func relocateStream(o Object, cursor uint64, budget int) uint64 {
	progress := &o.env.streams.relocation
	if cursor == 0 {
		*progress = stream.Relocation{}
	}
	log := Stream{o}.Log()
	done := log.RelocateSome(progress, budget)
	o.setBody(log.Ptr())
	if done {
		return 0
	}
	return 1
}
