package keyspace

import (
	"slices"

	"goredis/object"
)

// FieldEvent is something that can happen to a field of a hash.
type FieldEvent uint8

// The events, in the order in which one command's are announced.
const (
	FieldExpired FieldEvent = iota
	FieldSet
	FieldIncremented
	FieldIncrementedByFloat
	FieldDeleted
	FieldDeadlineSet
	FieldPersisted
	fieldEventCount
)

// String returns the name of the keyspace event.
func (e FieldEvent) String() string {
	return [...]string{"hexpired", "hset", "hincrby", "hincrbyfloat", "hdel", "hexpire", "hpersist"}[e]
}

// HashEdit gathers what one command does to the fields of a hash, and reports it
// all at once. A store has one, which each [DB.EditHash] reuses.
type HashEdit struct {
	db     *DB
	key    []byte
	hash   object.Hash
	noted  uint8 // a bit for each event that has fields
	fields [fieldEventCount][][]byte
}

// EditHash begins an edit of the hash at key, which [HashEdit.Finish] ends. The
// edit itself passes the barrier to delete an expired field; for any other
// change, the hash must come from a write lookup.
func (db *DB) EditHash(key []byte, hash object.Hash) *HashEdit {
	edit := &db.Store.hashEdit
	edit.db, edit.key, edit.hash = db, key, hash
	return edit
}

// Note records an event on a field, whose name must last until [HashEdit.Finish].
func (edit *HashEdit) Note(event FieldEvent, name []byte) {
	edit.noted |= 1 << event
	edit.fields[event] = append(edit.fields[event], name)
}

// Noted returns the fields on which an event has been recorded.
func (edit *HashEdit) Noted(event FieldEvent) [][]byte { return edit.fields[event] }

// Find looks a field up, and reports whether it is live. It deletes an expired
// one, unless that is for a master to do.
func (edit *HashEdit) Find(name []byte) (f object.Field, live bool) {
	db := edit.db
	if f = edit.hash.Find(name); !db.FieldExpired(&f) {
		return f, f.Exists()
	}
	if !db.Store.keepsExpired() {
		db.Writable(db.Inspect(edit.key))
		edit.expire(&f, name)
		f = edit.hash.Find(name)
	}
	return f, false
}

// expire deletes f, whose name must last until [HashEdit.Finish].
func (edit *HashEdit) expire(f *object.Field, name []byte) {
	s := edit.db.Store
	s.Stats.ExpiredFields++
	s.Effects.Add(edit.db.Index, "HDEL").Bytes(edit.key, name)
	edit.hash.Remove(f)
	edit.Note(FieldExpired, name)
}

// Finish reports the events. It deletes the key if no field is left, and
// reports whether it did.
func (edit *HashEdit) Finish() (deleted bool) {
	if edit.noted == 0 {
		return false
	}
	db, changes := edit.db, 0
	db.Store.DeadlinesSet += int64(len(edit.fields[FieldDeadlineSet]))
	for event := FieldExpired; edit.noted != 0; event, edit.noted = event+1, edit.noted>>1 {
		if edit.noted&1 == 0 {
			continue
		}
		fields := edit.fields[event]
		if event != FieldExpired {
			changes = max(changes, len(fields))
		}
		if db.Store.Changes.Any() {
			db.Report(Change{Key: edit.key, Class: HashEvent, Name: event.String(), Fields: fields, Modified: true})
		}
		edit.forget(event)
	}
	db.Store.Dirty += int64(changes)
	if edit.hash.Len() == 0 {
		db.DeleteEmptied(edit.key)
		return true
	}
	if edit.hash.IsTimed() {
		db.indexHash(edit.key, edit.hash.EarliestDeadline())
	}
	return false
}

// FinishRead is [HashEdit.Finish] for a command that only reads. As in Redis, the expiry
// of a hash's last field is announced only as the key's deletion.
func (edit *HashEdit) FinishRead() (deleted bool) {
	if expired := edit.fields[FieldExpired]; len(expired) > 0 && edit.hash.Len() == 0 {
		if len(expired) == 1 {
			edit.noted = 0
			edit.forget(FieldExpired)
			edit.db.Report(Change{Key: edit.key, Modified: true})
			edit.db.DeleteEmptied(edit.key)
			return true
		}
		edit.fields[FieldExpired] = slices.Delete(expired, len(expired)-1, len(expired))
	}
	return edit.Finish()
}

// forget lets go of names, which may pin a large request.
func (edit *HashEdit) forget(event FieldEvent) {
	fields := edit.fields[event]
	clear(fields)
	if edit.fields[event] = fields[:0]; cap(fields) > maxKeptFound {
		edit.fields[event] = nil
	}
}
