package keyspace

import (
	"slices"

	"goredis/internal/deadline"
	"goredis/zmalloc"
)

// Expired reports whether an existing entry's deadline has passed.
func (db *DB) Expired(e Entry) bool {
	return e.hasDeadline() && deadline.Of(e.record()) < db.Store.Now && !db.Store.IgnoreDeadlines
}

// AlreadyDue reports whether a command that sets this deadline should delete
// instead. A replay keeps the key, as the log will say when it went.
func (db *DB) AlreadyDue(at int64) bool {
	return at <= db.Store.Now && !db.Store.IgnoreDeadlines && !db.Store.HideExpired
}

// keepsExpired reports whether only a write may delete what has expired.
func (s *Store) keepsExpired() bool { return s.HideExpired || s.WritesPaused }

func (db *DB) expire(e Entry) {
	db.Store.Stats.ExpiredKeys++
	db.Expel(e, db.Store.Lazy.Expiry, ExpiredEvent, "expired")
}

// Laziness is one of the lazyfree settings. Big values are freed in slices here
// whatever it says, but a replica that is Redis does as it is told.
type Laziness bool

// Command returns the name under which a deletion is recorded.
func (lazy Laziness) Command() string {
	if lazy {
		return "UNLINK"
	}
	return "DEL"
}

// Expel deletes an entry that no command asked to delete, with its effect and event.
func (db *DB) Expel(e Entry, lazy Laziness, class Class, name string) {
	s := db.Store
	for expelling := range s.Expelling.All() {
		expelling()
	}
	s.Effects.Add(db.Index, lazy.Command()).Bytes(e.Key())
	db.dropValue(e)
	db.keys.Unlink(e.node)
	if s.Changes.Any() {
		db.Report(Change{Key: e.Key(), Class: class, Name: name, Modified: true})
	}
	db.freeEntry(e)
}

// ExpireSome deletes up to budget keys and hash fields that are due, earliest
// first, and reports whether there may be more. The databases take turns.
func (s *Store) ExpireSome(budget int) bool {
	if s.keepsExpired() || s.IgnoreDeadlines {
		return false
	}
	defer s.Effects.CommitLoosely()
	for range s.DBs {
		db := s.DBs[s.nextToExpire]
		s.nextToExpire = (s.nextToExpire + 1) % len(s.DBs)
		// Fields go first, with half the budget, so that neither kind starves the other.
		steps, moreFields := db.expireSomeFields((budget + 1) / 2)
		budget -= steps
		for db.Expiring() > 0 && db.deadlines.Earliest() < s.Now {
			if budget--; budget < 0 {
				return true
			}
			if record := db.deadlines.Top(); record != 0 {
				s.Stats.ActivelyExpiredKeys++
				db.expire(s.entryOfRecord(record))
			}
		}
		if moreFields {
			return true
		}
	}
	return false
}

// DueBefore reports whether a key or hash field may expire before a time.
func (s *Store) DueBefore(at int64) bool {
	due := func(queue *deadline.Queue) bool { return queue.Len() > 0 && queue.Earliest() < at }
	return slices.ContainsFunc(s.DBs, func(db *DB) bool { return due(&db.deadlines) || due(&db.fields.queue) })
}

// FirstToExpire returns the entry with the earliest deadline, if any has one.
func (db *DB) FirstToExpire() Entry {
	if record := db.deadlines.First(); record != 0 {
		return db.Store.entryOfRecord(record)
	}
	return Entry{}
}

// SampleExpiring appends n random entries that have a deadline, perhaps with
// repeats, and starts fetching them. There must be one.
func (db *DB) SampleExpiring(n int, entries []Entry) []Entry {
	s := db.Store
	var storage [prefetchBatch]int
	places := storage[:0]
	for range n { // the draws come first, so that the reads of the queue overlap
		places = append(places, s.Env.Dicts.Random.IntN(db.Expiring()))
	}
	s.found = s.found[:0]
	for _, place := range places {
		s.found = append(s.found, s.entryOfRecord(db.deadlines.Record(place)).node)
	}
	const pastAUsualKey = 32
	zmalloc.PrefetchSpans(s.found, metaOffset, pastAUsualKey)
	return s.appendFound(entries)
}

// AverageTTL estimates the mean time to live, in milliseconds, of the keys that have one.
func (db *DB) AverageTTL() int64 {
	samples, mean := min(db.Expiring(), 64), 0.0
	for i := range samples {
		at := deadline.Of(db.deadlines.Record(i * db.Expiring() / samples))
		mean += float64(max(at-db.Store.Now, 0)) / float64(samples)
	}
	return int64(min(mean, 1<<62))
}
