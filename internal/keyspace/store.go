// Package keyspace holds the databases: it finds keys, expires them, and is the
// one route by which any of them changes.
//
// A handler looks a key up for reading or for writing, changes its value, and
// then reports the change with [DB.Changed]. Lookups apply expiry and the
// snapshot barrier; the report reaches WATCH, notifications, tracking, blocked
// clients and propagation.
package keyspace

import (
	"goredis/dict"
	"goredis/internal/deadline"
	"goredis/internal/effects"
	"goredis/internal/hook"
	"goredis/object"
	"goredis/zmalloc"
)

// Store is a server's databases and what they share.
type Store struct {
	Env     *object.Env
	Effects *effects.Log
	DBs     []*DB

	// Now is the time in Unix milliseconds. It stands still during a request, so
	// that a key cannot expire halfway through a transaction or script.
	Now int64
	// Dirty counts the changes since the start. Expiry and eviction are not counted.
	Dirty int64
	// DeadlinesSet counts the deadlines given to keys and hash fields since the start.
	DeadlinesSet int64
	Stats        Stats
	// MaxStringSize is the most that a command may grow a string to: proto-max-bulk-len.
	MaxStringSize int

	// Lazy says which deletions are recorded as UNLINK.
	Lazy struct{ Expiry, Eviction, Implicit Laziness }

	// HideExpired makes reads pass over expired keys without deleting them, on a replica.
	HideExpired bool
	// WritesPaused does the same during a pause, and stops eviction too.
	WritesPaused bool
	// IgnoreDeadlines makes every key count as live, while replaying a log or a master's stream.
	IgnoreDeadlines bool
	// NoTouch keeps lookups from recording an access.
	NoTouch bool

	// Changes hears of every event on a key.
	Changes hook.List[func(*Change)]
	// Replacements hears that a database has been flushed or swapped.
	Replacements hook.List[func(Replacement)]
	// FlushingAll hears that every database is about to be flushed.
	FlushingAll hook.List[func()]
	// Expelling hears that a key is about to expire or be evicted, which even a read can cause.
	Expelling hook.List[func()]

	access
	barrier
	Ahead        Lookahead
	change       Change
	doomedTables []*Table
	pace         object.Pace
	heldTables   int // the sum of the tables' held
	nextToExpire int // the database whose turn it is
	found        []zmalloc.Ptr
	hashEdit     HashEdit
	expiredText  []byte
}

// Stats are the keyspace's counters.
type Stats struct {
	Hits, Misses int64
	// ExpiredKeys counts keys, and ActivelyExpiredKeys those of them that no command touched.
	ExpiredKeys, ActivelyExpiredKeys int64
	// ExpiredFields counts hash fields, and ActivelyExpiredFields those of them that no command touched.
	ExpiredFields, ActivelyExpiredFields int64
	// FreedLater counts the values and flushed keys that were freed in slices.
	FreedLater int64
}

// DB is a numbered database. Its table changes when it is flushed or swapped.
type DB struct {
	*Table
	Store *Store
	Index int
}

// Table is a set of keys.
type Table struct {
	heap       *zmalloc.Heap
	keys       dict.Dict
	deadlines  deadline.Queue
	fields     fieldIndex
	held       int // its size, roughly, while a snapshot keeps it after a flush
	doomedKeys int // its length when it was discarded
}

// NewStore returns a store with no databases yet.
func NewStore(env *object.Env, log *effects.Log) *Store { return &Store{Env: env, Effects: log} }

// Open creates count empty databases.
func (s *Store) Open(count int) {
	for index := range count {
		s.DBs = append(s.DBs, &DB{s.NewTable(), s, index})
	}
}

// NewTable returns an empty table that belongs to no database.
func (s *Store) NewTable() *Table { return &Table{heap: s.Env.Heap, keys: dict.New(s.Env.Dicts)} }

// Env returns the environment for making values.
func (db *DB) Env() *object.Env { return db.Store.Env }

// Now returns the time of the current request, in Unix milliseconds.
func (db *DB) Now() int64 { return db.Store.Now }

// Len returns the number of keys, counting those that have expired but are still there.
func (t *Table) Len() int { return t.keys.Len() }

// Expiring returns the number of keys with a deadline.
func (t *Table) Expiring() int { return t.deadlines.Len() }

// Has reports whether the table has an entry for key, expired or not.
func (t *Table) Has(key []byte) bool { return t.keys.Find(key) != 0 }

// Dict returns the table's dict, for looking at and for sizing.
func (t *Table) Dict() dict.Dict { return t.keys }
