package keyspace

import (
	"goredis/internal/explain"
	"goredis/object"
	"goredis/zmalloc"
)

// DefaultSamples is how many elements of a big value stand for the rest, unless a caller asks for more.
const DefaultSamples = 5

// Footprint accounts for a key's memory: its entry and its value, but not its
// share of the table. A big value is estimated from so many samples, or read whole if samples is 0.
func (e Entry) Footprint(samples int) explain.Memory {
	payload := len(e.Key())
	if s := (object.String{Object: e.Value()}); s.Type() == object.StringType {
		payload += s.PayloadInCell()
	}
	return explain.Block(e.Size(), payload).Plus(e.Value().Footprint(samples))
}

// Overhead is the memory that a table spends on finding its keys and their deadlines.
type Overhead struct {
	Buckets    int
	OldBuckets int // the part of Buckets that a rehash is emptying
	Deadlines  int
}

// Overhead accounts for the table's own memory.
func (t *Table) Overhead() Overhead {
	all, old := t.keys.TableBytes()
	return Overhead{Buckets: all, OldBuckets: old, Deadlines: t.deadlines.Size() + t.fields.queue.Size()}
}

func (s *Store) estimateSize(t *Table) int {
	const keysSampled = 64
	ofNode := func(node zmalloc.Ptr) explain.Memory { return s.EntryAt(node).Footprint(DefaultSamples) }
	return t.keys.Footprint(keysSampled, ofNode).Total() + t.deadlines.Size()
}

// HeldForSnapshot estimates the bytes of deleted values and flushed tables that
// will be freed once the running snapshot has written them.
func (s *Store) HeldForSnapshot() int { return s.heldTables + s.Env.Orphaned() }
