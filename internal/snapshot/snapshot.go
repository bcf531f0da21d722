package snapshot

import (
	"io"

	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/object"
)

const (
	// maxCompressedHere is the longest string that the command goroutine compresses.
	maxCompressedHere = 64 << 10
	// maxWholeString is the longest string that is copied whole, for the writer
	// to compress. A longer one is captured, and written plain.
	maxWholeString = 512 << 10
)

// A Snapshot is a file being written. A store can have one at a time. Apart
// from CopyTo and Release, its methods belong to the command goroutine.
type Snapshot struct {
	*file
	byTable  map[*keyspace.Table]*table
	walking  int // index in tables
	cursor   uint64
	captured []*bigValue // the first has its turn
	settled  int
	aborted  bool
	ended    bool
}

type bigValue struct {
	rdb.Capture
	section *section
	table   *table
}

// Start begins a snapshot of this instant. The caller runs [Snapshot.CopyTo]
// on another goroutine, and calls [Snapshot.Step] until [Snapshot.Ended].
func Start(store *keyspace.Store, options Options) *Snapshot {
	s := &Snapshot{file: newFile(store, options, maxCompressedHere), byTable: map[*keyspace.Table]*table{}}
	for _, t := range s.tables {
		s.byTable[t.Table] = t
	}
	if len(s.tables) > 0 {
		store.BeginSnapshot(barrier{s})
	}
	return s
}

// CopyTo writes the file to w as it is produced. It calls resume when
// [Snapshot.Step] can go on after waiting for it. If it fails, the caller must
// call [Snapshot.Abort]. When w is an [io.WriterAt] that starts at offset 0,
// the header ends up with the oldest version that fits what was written.
func (s *Snapshot) CopyTo(w io.Writer, resume func()) error { return s.out.copyTo(w, resume) }

// Release closes the spill file. The goroutine that ran [Snapshot.CopyTo] calls it last.
func (s *Snapshot) Release() { s.out.release() }

// Drop ends an aborted snapshot without restamping, in a store that will have no other.
func (s *Snapshot) Drop() {
	for _, t := range s.tables[s.walking:] {
		if t.flushed {
			s.store.DiscardTable(t.Table)
		}
	}
	s.end()
}

// Progress returns how many keys have been dealt with, and of how many.
func (s *Snapshot) Progress() (done, total int) {
	for _, t := range s.tables {
		total += t.keys
	}
	return s.settled, total
}

// Ended reports whether the walk is over, so that another snapshot can start.
func (s *Snapshot) Ended() bool { return s.ended }

// Abort makes [Snapshot.CopyTo] return err, unless it has finished. The walk
// must still be stepped to its end.
func (s *Snapshot) Abort(err error) {
	s.aborted = true
	s.out.close(err)
	for _, big := range s.captured {
		big.Close()
	}
	s.captured = nil
}

// Step does some tens of microseconds of work, and reports whether more can be
// done at once.
func (s *Snapshot) Step() (more bool) {
	switch {
	case s.ended || !s.aborted && s.out.full():
		return false
	case len(s.captured) > 0:
		s.stepCapture()
	case s.walking < len(s.tables):
		s.stepWalk()
	default:
		s.end()
	}
	return !s.ended
}

func (s *Snapshot) stepWalk() {
	t := s.tables[s.walking]
	var next uint64
	if !s.aborted || !t.flushed {
		next = s.scan(t, s.cursor)
		until := s.main.Work() + rdb.SliceWork
		for _, e := range s.entries {
			if !s.store.Owed(e) {
				continue
			}
			if s.main.Work() > until {
				return // the batch is scanned again, and what is settled skipped
			}
			s.save(t, e)
		}
	}
	if s.cursor = next; next == 0 {
		s.walking++
		delete(s.byTable, t.Table)
		if t.flushed {
			s.store.DiscardTable(t.Table)
		}
	}
}

func (s *Snapshot) stepCapture() {
	big := s.captured[0]
	if !big.section.flowing {
		s.selectTable(big.table)
		s.main.yield()
		big.section.flow()
	}
	if big.WriteSome() {
		big.Close()
		big.section.yield()
		s.out.recycle(big.section.Buf)
		s.main.flow()
		s.captured[0], s.captured = nil, s.captured[1:]
	}
}

func (s *Snapshot) end() {
	if !s.aborted {
		s.finish()
	}
	s.ended = true
	s.store.EndSnapshot()
}

func (s *Snapshot) save(t *table, e keyspace.Entry) {
	s.store.Settle(e)
	s.settled++
	if s.aborted {
		return
	}
	value := e.Value()
	typ := rdb.TypeOf(value)
	var long []byte
	if text := (object.String{Object: value}); typ == rdb.TypeString && text.IsDynamic() && text.Len() > maxCompressedHere {
		long = text.Bytes(nil)
	}
	if len(long) > maxWholeString || typ != rdb.TypeString && rdb.IsBig(value, typ) {
		section := newSection(s.out, s.main.Compression)
		s.openRecord(section, e, typ)
		s.captured = append(s.captured, &bigValue{section.Capture(s.store.Env, value), section, t})
		return
	}
	s.selectTable(t)
	s.openRecord(s.main, e, typ)
	if long != nil {
		s.main.longString(long)
	} else {
		s.main.Value(value, typ)
	}
}

// barrier is the snapshot as the keyspace sees it.
type barrier struct{ *Snapshot }

func (b barrier) Save(t *keyspace.Table, e keyspace.Entry) { b.save(b.byTable[t], e) }

func (b barrier) TakeTable(flushed *keyspace.Table) bool {
	t := b.byTable[flushed]
	if t != nil {
		t.flushed = true
	}
	return t != nil
}
