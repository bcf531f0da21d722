package snapshot

import (
	"io"
	"math"
	"strconv"

	"goredis/internal/disk"
	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/zmalloc"
)

// scanBatch is how many keys are fetched together.
const scanBatch = 64

// An Aux is a named fact about a file.
type Aux struct{ Name, Value string }

// Options say what goes into a file besides the keys.
type Options struct {
	Aux       []Aux
	Functions [][]byte // the source of each library
	NoKeys    bool     // leave the keys out
	Compress  bool
	Checksum  bool
	// Spill, if not nil, creates a scratch file. It is called on another goroutine.
	Spill func() (disk.File, error)
}

// A table is a database as it was at the start.
type table struct {
	*keyspace.Table
	index          int
	keys, expiring int
	announced      bool // its sizes are in the file
	flushed        bool // the snapshot must discard it
}

// A file encodes the records of a snapshot.
type file struct {
	store    *keyspace.Store
	out      *output
	main     *section
	tables   []*table
	selected *table
	entries  []keyspace.Entry
}

func newFile(store *keyspace.Store, options Options, maxCompressed int) *file {
	f := &file{store: store, out: newOutput(&options, rdb.VersionFor(store.Env))}
	var compression *rdb.Compression
	if options.Compress {
		compression = &rdb.Compression{MaxLen: maxCompressed}
	}
	f.main = newSection(f.out, compression)
	f.main.flow()
	f.main.Header(f.out.declared)
	f.main.Aux("redis-bits", "64")
	f.main.Aux("ctime", strconv.FormatInt(store.Now/1000, 10))
	f.main.Aux("used-mem", strconv.Itoa(store.Env.Heap.Used()))
	for _, aux := range options.Aux {
		f.main.Aux(aux.Name, aux.Value)
	}
	for _, source := range options.Functions {
		f.main.Function(source)
	}
	for _, db := range store.DBs {
		if db.Len() > 0 && !options.NoKeys {
			f.tables = append(f.tables, &table{Table: db.Table, index: db.Index, keys: db.Len(), expiring: db.Expiring()})
		}
	}
	return f
}

// scan fills f.entries from cursor on, and returns the next cursor.
func (f *file) scan(t *table, cursor uint64) uint64 {
	f.entries, cursor = f.store.Scan(t.Table, cursor, scanBatch, f.entries[:0])
	for _, e := range f.entries {
		if body := e.Value().Body(); body != 0 {
			zmalloc.PrefetchRange(body, 128)
		}
	}
	return cursor
}

func (f *file) selectTable(t *table) {
	if f.selected == t {
		return
	}
	f.selected = t
	f.main.SelectDB(t.index)
	if !t.announced {
		t.announced = true
		f.main.ResizeDB(t.keys, t.expiring)
	}
}

// openRecord writes all of a key's record but the value.
func (f *file) openRecord(s *section, e keyspace.Entry, typ rdb.Type) {
	if at := e.Deadline(); at != keyspace.NoDeadline {
		s.Deadline(at)
	}
	switch f.store.Tracking {
	case keyspace.TrackUse, keyspace.TrackChange:
		s.Idle(f.store.IdleSeconds(e))
	case keyspace.TrackFrequency:
		s.Frequency(f.store.Frequency(e))
	}
	s.Byte(byte(typ))
	s.String(e.Key())
	f.out.needed = max(f.out.needed, typ.Version())
}

func (f *file) finish() {
	f.main.End()
	f.main.cut()
	f.out.close(nil)
}

// Write writes the databases to w in one go. It needs no stamps, so it may be
// called while a [Snapshot] is running.
func Write(store *keyspace.Store, w io.Writer, options Options) error {
	options.Spill = nil
	f := newFile(store, options, math.MaxInt)
	result, drained := make(chan error, 1), make(chan struct{}, 1)
	go func() {
		result <- f.out.copyTo(w, func() {
			select {
			case drained <- struct{}{}:
			default:
			}
		})
		close(drained)
	}()
	failed, overflow := false, f.main.Overflow
	f.main.Overflow = func(full []byte) []byte {
		for f.out.full() && !failed {
			_, running := <-drained
			failed = !running
		}
		if failed {
			return full[:0]
		}
		return overflow(full)
	}
	for _, t := range f.tables {
		f.selectTable(t)
		for cursor, more := uint64(0), true; more && !failed; more = cursor != 0 {
			cursor = f.scan(t, cursor)
			for _, e := range f.entries {
				typ := rdb.TypeOf(e.Value())
				f.openRecord(f.main, e, typ)
				f.main.Value(e.Value(), typ)
			}
		}
	}
	f.finish()
	return <-result
}
