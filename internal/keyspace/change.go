package keyspace

import "goredis/object"

// Class is a kind of keyspace event, or a set of kinds.
type Class uint16

// The classes, as notify-keyspace-events selects them.
const (
	GenericEvent Class = 1 << iota
	StringEvent
	ListEvent
	SetEvent
	HashEvent
	SortedSetEvent
	ExpiredEvent
	EvictedEvent
	StreamEvent
	KeyMissEvent
	NewKeyEvent
	OverwrittenEvent
	TypeChangedEvent
)

// Change is an event on a key. It and its slices die when the listener returns.
type Change struct {
	DB     *DB
	Key    []byte
	Class  Class // 0 for a change that is not announced
	Name   string
	Fields [][]byte // the hash fields concerned, if any
	// Modified is set when the key's contents changed, which breaks a WATCH and a
	// client's cached copy. Otherwise the event is only announced.
	Modified bool
	// Passive is set when the clients blocked on the key are to stay as they are.
	Passive bool
}

// Changed reports that a command has changed a key, under the name of its
// keyspace event. The command is then propagated, unless it says otherwise.
func (db *DB) Changed(key []byte, class Class, name string) { db.ChangedMany(key, class, name, 1) }

// ChangedMany is [DB.Changed] for count elements, each of which counts towards
// the save points. With a count of 0 the command is not propagated.
func (db *DB) ChangedMany(key []byte, class Class, name string, count int) {
	db.Store.Dirty += int64(count)
	if db.Store.Changes.Any() {
		db.Report(Change{Key: key, Class: class, Name: name, Modified: true})
	}
}

// Notify announces an event without counting it as a change.
func (db *DB) Notify(key []byte, class Class, name string) {
	if db.Store.Changes.Any() {
		db.Report(Change{Key: key, Class: class, Name: name})
	}
}

// NotifyOverwrite announces that a key's value has been replaced whole.
func (db *DB) NotifyOverwrite(key []byte, oldType, newType object.Type) {
	db.Notify(key, OverwrittenEvent, "overwritten")
	if oldType != newType {
		db.Notify(key, TypeChangedEvent, "type_changed")
	}
}

// Report tells the listeners of a change, and leaves the dirty count alone.
func (db *DB) Report(change Change) {
	s := db.Store
	s.change = change
	s.change.DB = db
	for listener := range s.Changes.All() {
		listener(&s.change)
	}
	s.change = Change{}
}
