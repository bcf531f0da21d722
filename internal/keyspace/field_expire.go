package keyspace

import (
	"math"

	"goredis/dict"
	"goredis/internal/deadline"
	"goredis/object"
)

const maxKeptText = 64 << 10

// FieldExpired reports whether a field's deadline has passed.
func (db *DB) FieldExpired(f *object.Field) bool {
	return f.IsDue(db.Store.Now) && !db.Store.IgnoreDeadlines
}

// LiveField looks up one field of the hash at key, for a command that names no
// other, and deletes it if it has expired. gone says that the key went with it.
func (db *DB) LiveField(key []byte, hash object.Hash, name []byte) (f object.Field, live, gone bool) {
	if f = hash.Find(name); !db.FieldExpired(&f) {
		return f, f.Exists(), false
	}
	edit := db.EditHash(key, hash)
	f, _ = edit.Find(name)
	if edit.FinishRead() {
		return object.Field{}, false, true
	}
	return f, false, false
}

// ExpireFields deletes all the expired fields of the hash at key, unless that is
// for a master to do, and reports whether the key went with them.
func (db *DB) ExpireFields(key []byte, hash object.Hash) (gone bool) {
	if s := db.Store; s.keepsExpired() || s.IgnoreDeadlines || !hash.HasDue(s.Now) {
		return false
	}
	_, gone = db.expireFields(db.Inspect(key), math.MaxInt)
	return gone
}

// expireFields takes up to budget steps towards deleting a hash's expired fields.
func (db *DB) expireFields(e Entry, budget int) (steps int, gone bool) {
	// The key and the names are reported once their owners have been freed.
	text := db.Store.expiredText
	keep := func(b []byte) []byte {
		text = append(text, b...)
		return text[len(text)-len(b):]
	}
	hash, _ := db.Writable(e).timedHash()
	edit := db.EditHash(keep(e.Key()), hash)
	for ; steps < budget && hash.HasDue(db.Store.Now); steps++ {
		if f := hash.FirstDue(); f.Exists() {
			edit.expire(&f, keep(f.Name))
		}
	}
	if cap(text) <= maxKeptText {
		db.Store.expiredText = text[:0]
	}
	if edit.noted == 0 { // the deadlines had been put off
		db.indexFields(e)
	}
	return steps, edit.Finish()
}

// expireSomeFields takes up to budget steps towards deleting the fields that are
// due, those of the earliest hash first, and reports whether there may be more.
func (db *DB) expireSomeFields(budget int) (steps int, more bool) {
	s, queue := db.Store, &db.fields.queue
	for ; queue.Len() > 0 && queue.Earliest() < s.Now; steps++ {
		if steps >= budget {
			return steps, true
		}
		record := queue.Top()
		if record == 0 {
			continue
		}
		if e := db.Live(dict.Key(record + deadline.RecordSize)); e.Exists() {
			before := s.Stats.ExpiredFields
			taken, _ := db.expireFields(e, budget-steps)
			s.Stats.ActivelyExpiredFields += s.Stats.ExpiredFields - before
			steps += taken
		}
	}
	return steps, false
}
