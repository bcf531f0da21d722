package keyspace

import (
	"goredis/internal/number"
	"goredis/object"
)

// Add gives a detached value to a key that a write lookup has just found absent,
// and returns the handle to use from then on.
func (db *DB) Add[T Value](key []byte, value T) T {
	e := db.Attach(key, Entry{}, struct{ object.Object }(value).Object, NoDeadline)
	return T(struct{ object.Object }{e.Value()})
}

// Put gives a detached value to a key, replacing any value and deadline.
func (db *DB) Put(key []byte, value object.Object) Entry {
	return db.Attach(key, db.FindToReplace(key), value, NoDeadline)
}

// Attach is [DB.SetValue] for a detached value, whose handle dies.
func (db *DB) Attach(key []byte, old Entry, value object.Object, at int64) Entry {
	e := db.SetValue(key, old, value.Cell(len(key)), at)
	value.FreeCell()
	return e
}

// SetValue gives a key a new value and deadline (setKey). old is the key's entry
// from a write lookup, absent or not.
func (db *DB) SetValue(key []byte, old Entry, value object.Cell, at int64) Entry {
	if !db.Store.Changes.Any() || !old.Exists() {
		return db.Update(key, old, value, at)
	}
	oldType := old.Value().Type()
	e := db.Update(key, old, value, at)
	db.NotifyOverwrite(key, oldType, value.Type())
	return e
}

// Update is [DB.SetValue] for a value derived from the old one, as INCR's is:
// the key is not announced as overwritten. value must not borrow from old.
func (db *DB) Update(key []byte, old Entry, value object.Cell, at int64) Entry {
	s := db.Store
	if !old.Exists() {
		e := db.newEntry(key, value, at, s.stamp|s.accessNow())
		db.keys.Insert(db.keys.Hash(key), e.node)
		db.indexFields(e)
		db.Notify(key, NewKeyEvent, "new")
		return e
	}
	db.Writable(old)
	if old.hasDeadline() == (at != NoDeadline) && old.Value().Overwrite(value) {
		if at != NoDeadline {
			db.deadlines.Change(old.record(), at)
		}
		return old
	}
	db.dropValue(old)
	e := db.reallocate(old, value, at, old.meta()&accessMask|s.stamp)
	db.indexFields(e)
	return e
}

// reallocate replaces an entry with one for the same key. The old value's body is left alone.
func (db *DB) reallocate(old Entry, value object.Cell, at int64, meta uint32) Entry {
	var e Entry
	if old.hasDeadline() && at != NoDeadline {
		e = db.newEntryInheriting(old, value, meta)
		db.deadlines.Change(e.record(), at)
		db.keys.Replace(old.node, e.node)
		db.heap.Free(old.block())
	} else {
		e = db.newEntry(old.Key(), value, at, meta)
		db.keys.Replace(old.node, e.node)
		db.freeEntry(old)
	}
	return e
}

// reshape is reallocate for the same value, once it has passed the barrier.
func (db *DB) reshape(old Entry, value object.Cell, at int64) Entry {
	return db.reallocate(old, value, at, old.meta())
}

// MakeDynamic moves a string from [DB.FindForWrite] into an sds, if it is not in
// one, so that it can be changed in place (dbUnshareStringValue).
func (db *DB) MakeDynamic(e Entry) object.String {
	s := object.String{Object: e.Value()}
	if !s.IsDynamic() {
		var scratch [number.MaxIntLen]byte
		s.Object = db.reshape(e, object.DynamicCell(s.Bytes(scratch[:])), e.Deadline()).Value()
	}
	return s
}

// SetDeadline changes when a key expires, or with [NoDeadline] makes it stay.
func (db *DB) SetDeadline(e Entry, at int64) Entry {
	e = db.Writable(e)
	if e.hasDeadline() != (at != NoDeadline) {
		return db.reshape(e, e.Value().Cell(len(e.Key())), at)
	}
	if at != NoDeadline {
		db.deadlines.Change(e.record(), at)
	}
	return e
}

// Remove deletes an entry. A big value is freed later, in slices.
func (db *DB) Remove(e Entry) {
	db.dropValue(e)
	db.keys.Unlink(e.node)
	db.freeEntry(e)
}

// Delete deletes a key, and reports whether it was there. It does not report the change.
func (db *DB) Delete(key []byte) bool {
	e := db.FindToReplace(key)
	if e.Exists() {
		db.Remove(e)
	}
	return e.Exists()
}

// DeleteEmptied deletes a key whose collection has lost its last element, and
// announces that. It comes after the report of the change itself.
func (db *DB) DeleteEmptied(key []byte) {
	db.Remove(db.Inspect(key))
	db.Notify(key, GenericEvent, "del")
}

// Rename gives an entry's value and deadline to a key in the database to, where it must be absent.
func (db *DB) Rename(e Entry, to *DB, key []byte) Entry {
	db.unindexFields(db.Writable(e))
	renamed := to.Update(key, Entry{}, e.Value().Cell(len(key)), e.Deadline())
	db.keys.Unlink(e.node)
	db.freeEntry(e)
	return renamed
}
