package stream

import (
	"bytes"
	"hash/maphash"
	"iter"

	"goredis/rax"
	"goredis/zmalloc"
)

// A producer that retries an XADD must not add the entry twice. It names
// itself and the attempt (its idempotent ID, or IID), and the stream keeps a
// receipt that maps the pair to the entry's ID for a while.

// The bounds and defaults of a [Window].
const (
	DefaultWindowSeconds = 100
	DefaultWindowSize    = 100
	MaxWindowSeconds     = 86400
	MaxWindowSize        = 10000
)

// Window says how long receipts are kept.
type Window struct {
	Seconds int // counted from the time in the entry's ID
	Size    int // for each producer
}

// DedupState is a stream's window and its counts of receipts.
type DedupState struct {
	Window
	Tracked    int   // receipts held
	Added      int64 // receipts ever made
	Duplicates int64 // retries ever recognised
	InUse      bool  // the state has ever differed from a new stream's
}

type dedupHeader struct {
	DedupState
	producers rax.Header  // name -> producer
	byAge     indexHeader // producers, by their oldest receipt
}

// producer is followed by its name (idmpProducer). It has at least one receipt.
type producer struct {
	stamp          stamp
	age            ID // the time of the oldest receipt, and a stamp to make it unique
	nameLen, count int
	seed           maphash.Seed
	byHash         indexHeader
	oldest, newest zmalloc.Ptr
}

const ageOffset = 8

// receipt is followed by its IID (idmpEntry).
type receipt struct {
	key    ID // the IID's hash, and a stamp to make it unique
	id     ID
	newer  zmalloc.Ptr
	iidLen int
}

func producerAt(p zmalloc.Ptr) *producer { return zmalloc.At[producer](p) }
func receiptAt(p zmalloc.Ptr) *receipt   { return zmalloc.At[receipt](p) }

func (p *producer) name() []byte { return nameAfter(p, p.nameLen) }
func (r *receipt) iid() []byte   { return nameAfter(r, r.iidLen) }
func (r *receipt) size() int     { return zmalloc.SizeOf[receipt]() + r.iidLen }

func (s Stream) producers() rax.Tree      { return rax.In(s.heap, &s.h.dedup.producers) }
func (s Stream) byAge() index             { return index{s.heap, &s.h.dedup.byAge, ageOffset} }
func (s Stream) byHash(p *producer) index { return index{s.heap, &p.byHash, 0} }

// Dedup returns the window and the counts of receipts.
func (s Stream) Dedup() DedupState { return s.h.dedup.DedupState }

// ProducerCount returns the number of producers that have receipts.
func (s Stream) ProducerCount() int { return s.producers().Len() }

// SetWindow changes the window, which forgets every receipt, and reports
// whether it was different.
func (s Stream) SetWindow(w Window) (changed bool) {
	if w == s.h.dedup.Window {
		return false
	}
	for _, p := range s.producers().All() {
		s.beforeProducerChange(producerAt(p))
		s.freeProducer(producerAt(p))
	}
	s.h.dedup.Window, s.h.dedup.Tracked = w, 0
	s.dequeue()
	s.countIdempotent(true)
	return true
}

// SetDedupCounts sets the counts of receipts ever made and retries ever recognised.
func (s Stream) SetDedupCounts(added, duplicates int64) {
	s.h.dedup.Added, s.h.dedup.Duplicates = added, duplicates
	s.countIdempotent(s.h.dedup.InUse || added != 0 || duplicates != 0)
}

// Receipt returns the ID of the entry that a producer added under iid, unless
// the window had closed on it by now.
func (s Stream) Receipt(name, iid []byte, now int64) (id ID, found bool) {
	p := s.producer(name)
	for p != nil && s.isExpired(p, now) {
		p = s.dropOldest(p)
	}
	if r := s.findReceipt(p, iid); r != nil {
		return r.id, true
	}
	return ID{}, false
}

func (s Stream) producer(name []byte) *producer {
	p, _ := s.producers().Find(name)
	return producerAt(p)
}

func (s Stream) findReceipt(p *producer, iid []byte) *receipt {
	if p == nil {
		return nil
	}
	hash := maphash.Bytes(p.seed, iid)
	for at := s.byHash(p).seek(ID{Ms: hash}); !at.isEnd(); at = at.next() {
		r := receiptAt(at.record())
		if r.key.Ms != hash {
			break
		}
		if bytes.Equal(r.iid(), iid) {
			return r
		}
	}
	return nil
}

// AddReceipt records that a producer added the entry id under iid. An earlier
// receipt for iid must have expired by the sender's clock, so it goes, and
// those before it.
func (s Stream) AddReceipt(name, iid []byte, id ID) {
	p := s.producer(name)
	for s.findReceipt(p, iid) != nil {
		p = s.dropOldest(p)
	}
	if p == nil {
		now := s.tick()
		p = s.addProducer(name, producer{stamp: now, age: ID{id.Ms, uint64(now)}, seed: maphash.MakeSeed()})
	}
	s.beforeProducerChange(p)
	s.appendReceipt(p, ID{maphash.Bytes(p.seed, iid), uint64(s.tick())}, id, iid)
	s.h.dedup.Tracked++
	s.h.dedup.Added++
	s.countIdempotent(true)
	if p.count > s.h.dedup.Size {
		s.dropOldest(p)
	}
	s.enqueue()
}

func (s Stream) addProducer(name []byte, like producer) *producer {
	p := allocNamed[producer](s.heap, s.producers(), name)
	p.stamp, p.age, p.nameLen, p.seed = like.stamp, like.age, len(name), like.seed
	s.byAge().insert(zmalloc.AddressOf(p))
	return p
}

func (s Stream) appendReceipt(p *producer, key, id ID, iid []byte) {
	value := receipt{key: key, id: id, iidLen: len(iid)}
	at := s.heap.Alloc(value.size())
	*receiptAt(at) = value
	copy(receiptAt(at).iid(), iid)
	s.byHash(p).insert(at)
	if p.count++; p.count == 1 {
		p.oldest = at
	} else {
		receiptAt(p.newest).newer = at
	}
	p.newest = at
}

// copyProducer adds another stream's producer, without counting its receipts.
func (s Stream) copyProducer(from *producer) {
	p := s.addProducer(from.name(), *from)
	for r := receiptAt(from.oldest); r != nil; r = receiptAt(r.newer) {
		s.appendReceipt(p, r.key, r.id, r.iid())
	}
}

func (s Stream) isExpired(p *producer, now int64) bool {
	cutoff := now - 1000*int64(s.h.dedup.Seconds)
	return cutoff >= 0 && p.age.Ms <= uint64(cutoff)
}

// expireReceipts drops up to budget receipts that the window had closed on by now.
func (s Stream) expireReceipts(now int64, budget int) {
	for ; budget > 0 && s.h.dedup.Tracked > 0; budget-- {
		p := producerAt(s.byAge().first().record())
		if !s.isExpired(p, now) {
			return
		}
		s.dropOldest(p)
	}
}

// dropOldest returns p, or nil if that was its last receipt.
func (s Stream) dropOldest(p *producer) *producer {
	s.beforeProducerChange(p)
	s.h.dedup.Tracked--
	if p.count == 1 {
		s.freeProducer(p)
		return nil
	}
	r := receiptAt(p.oldest)
	s.byHash(p).remove(r.key)
	p.oldest = r.newer
	p.count--
	s.heap.Free(zmalloc.AddressOf(r), r.size())
	if ms := receiptAt(p.oldest).id.Ms; ms != p.age.Ms {
		s.byAge().remove(p.age)
		p.age.Ms = ms
		s.byAge().insert(zmalloc.AddressOf(p))
	}
	return p
}

func (s Stream) freeProducer(p *producer) {
	s.byHash(p).freeSome(unlimited, 0)
	for p.oldest != 0 {
		r := receiptAt(p.oldest)
		p.oldest = r.newer
		s.heap.Free(zmalloc.AddressOf(r), r.size())
	}
	s.byAge().remove(p.age)
	freeNamed(s.heap, s.producers(), p, p.nameLen)
}

// Producer is a handle to a producer. It dies when the stream changes.
type Producer struct{ p *producer }

// Name returns the producer's name.
func (p Producer) Name() []byte { return p.p.name() }

// Len returns the number of its receipts.
func (p Producer) Len() int { return p.p.count }

// All yields each IID with its entry's ID, oldest first.
func (p Producer) All() iter.Seq2[[]byte, ID] {
	return func(yield func([]byte, ID) bool) {
		for r := receiptAt(p.p.oldest); r != nil && yield(r.iid(), r.id); {
			r = receiptAt(r.newer)
		}
	}
}
