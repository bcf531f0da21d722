package keyspace

import (
	"goredis/internal/resp"
	"goredis/object"
)

// ErrWrongType is the reply for a key that holds another type.
const ErrWrongType = resp.Error("WRONGTYPE Operation against a key holding the wrong kind of value")

// Typed returns the entry's value if it exists and has this type. If it has
// another type, the error is [ErrWrongType].
func (e Entry) Typed(t object.Type) (value object.Object, found bool, err error) {
	if !e.Exists() {
		return value, false, nil
	}
	if value = e.Value(); value.Type() != t {
		return object.Object{}, false, ErrWrongType
	}
	return value, true, nil
}

// AsString is [Entry.Typed] for a string.
func (e Entry) AsString() (object.String, bool, error) {
	return as[object.String](e.Typed(object.StringType))
}

// Value is a value of one of the six types.
type Value interface{ ~struct{ object.Object } }

func as[T Value](o object.Object, found bool, err error) (T, bool, error) {
	return T(struct{ object.Object }{o}), found, err
}

// String looks a string up for reading.
func (db *DB) String(key []byte) (object.String, bool, error) { return db.Find(key).AsString() }

// List looks a list up for reading.
func (db *DB) List(key []byte) (object.List, bool, error) {
	return as[object.List](db.Find(key).Typed(object.ListType))
}

// ListForWrite looks a list up for changing.
func (db *DB) ListForWrite(key []byte) (object.List, bool, error) {
	return as[object.List](db.FindForWrite(key).Typed(object.ListType))
}

// Set looks a set up for reading.
func (db *DB) Set(key []byte) (object.Set, bool, error) {
	return as[object.Set](db.Find(key).Typed(object.SetType))
}

// SetForWrite looks a set up for changing.
func (db *DB) SetForWrite(key []byte) (object.Set, bool, error) {
	return as[object.Set](db.FindForWrite(key).Typed(object.SetType))
}

// SortedSet looks a sorted set up for reading.
func (db *DB) SortedSet(key []byte) (object.SortedSet, bool, error) {
	return as[object.SortedSet](db.Find(key).Typed(object.SortedSetType))
}

// SortedSetForWrite looks a sorted set up for changing.
func (db *DB) SortedSetForWrite(key []byte) (object.SortedSet, bool, error) {
	return as[object.SortedSet](db.FindForWrite(key).Typed(object.SortedSetType))
}

// Hash looks a hash up for reading.
func (db *DB) Hash(key []byte) (object.Hash, bool, error) {
	return as[object.Hash](db.Find(key).Typed(object.HashType))
}

// HashForWrite looks a hash up for changing.
func (db *DB) HashForWrite(key []byte) (object.Hash, bool, error) {
	return as[object.Hash](db.FindForWrite(key).Typed(object.HashType))
}

// Stream looks a stream up for reading.
func (db *DB) Stream(key []byte) (object.Stream, bool, error) {
	return as[object.Stream](db.Find(key).Typed(object.StreamType))
}

// StreamForWrite looks a stream up for changing.
func (db *DB) StreamForWrite(key []byte) (object.Stream, bool, error) {
	return as[object.Stream](db.FindForWrite(key).Typed(object.StreamType))
}
