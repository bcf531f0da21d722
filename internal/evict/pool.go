package evict

import (
	"slices"

	"goredis/internal/keyspace"
	"goredis/zmalloc"
)

const (
	poolSize = 32
	// sampleBatch is how many keys are looked at together, so that their cache misses overlap.
	sampleBatch = 32
	tieBits     = 16
)

// candidate is a key that was cold when it was sampled. It may have been used,
// moved or deleted since, so its entry is not read until its dict vouches for it.
type candidate struct {
	score int64 // its coldness, then tieBits at random
	db    *keyspace.DB
	node  zmalloc.Ptr
	hash  uint64
}

// pool chooses victims. As in Redis it looks at a few keys for each victim, and
// remembers the coldest that it has seen, which comes close to a true ordering
// without keeping one.
type pool struct {
	store      *keyspace.Store
	policy     *policy
	samples    int         // keys to look at for each victim
	credit     int         // keys looked at and not yet paid for with a victim
	candidates []candidate // coldest last
	sampled    []keyspace.Entry
}

// next returns the key to evict, or a nil database if the policy allows none.
func (p *pool) next() (*keyspace.DB, keyspace.Entry) {
	switch p.policy.order {
	case never:
		return nil, keyspace.Entry{}
	case byDeadline:
		return p.firstToExpire()
	}
	price := p.samples
	if p.policy.order == atRandom {
		price = 1
	}
	for {
		for p.credit < price || len(p.candidates) == 0 {
			if !p.sample() {
				return nil, keyspace.Entry{}
			}
		}
		best := p.candidates[len(p.candidates)-1]
		p.candidates = p.candidates[:len(p.candidates)-1]
		if e := p.store.EntryAt(best.node); p.stillStands(best, e) {
			p.credit -= price
			return best.db, e
		}
	}
}

func (p *pool) stillStands(c candidate, e keyspace.Entry) bool {
	return c.db.Dict().Holds(c.hash, c.node) &&
		(!p.policy.volatile || e.Deadline() != keyspace.NoDeadline) &&
		p.policy.coldness(p.store, e) >= c.score>>tieBits
}

// firstToExpire needs no sampling, as each database keeps its deadlines in order.
func (p *pool) firstToExpire() (home *keyspace.DB, first keyspace.Entry) {
	for _, db := range p.store.DBs {
		if e := db.FirstToExpire(); e.Exists() && (home == nil || e.Deadline() < first.Deadline()) {
			home, first = db, e
		}
	}
	return home, first
}

// sample offers a batch of keys to the pool, and reports whether there were any.
func (p *pool) sample() bool {
	db := p.randomDB()
	if db == nil {
		return false
	}
	if p.policy.volatile {
		p.sampled = db.SampleExpiring(sampleBatch, p.sampled[:0])
	} else {
		p.sampled = db.Sample(sampleBatch, p.sampled[:0])
	}
	for _, e := range p.sampled {
		p.offer(db, e)
	}
	p.credit = min(p.credit, p.samples) + len(p.sampled)
	return true
}

// randomDB picks a database in proportion to its eligible keys, or returns nil if none has any.
func (p *pool) randomDB() (picked *keyspace.DB) {
	total := 0
	for _, db := range p.store.DBs {
		n := p.policy.eligible(db)
		if total += n; n > 0 && p.store.Env.Dicts.Random.IntN(total) < n {
			picked = db
		}
	}
	return picked
}

func (p *pool) offer(db *keyspace.DB, e keyspace.Entry) {
	coldness := p.policy.coldness(p.store, e)
	if len(p.candidates) == poolSize && coldness < p.candidates[0].score>>tieBits {
		return
	}
	// A sample has the heads of chains first, and those are the newer keys. So ties are drawn for.
	score := coldness<<tieBits | int64(p.store.Env.Dicts.Random.Uint32()>>(32-tieBits))
	place := 0
	for place < len(p.candidates) && p.candidates[place].score < score {
		place++
	}
	if len(p.candidates) == poolSize {
		if place == 0 {
			return
		}
		p.candidates, place = slices.Delete(p.candidates, 0, 1), place-1
	}
	hash := db.Dict().Hash(e.Key())
	p.candidates = slices.Insert(p.candidates, place, candidate{score, db, e.Ptr(), hash})
	db.Dict().PrefetchBucket(hash)
	zmalloc.Prefetch(e.Value().Body())
}
