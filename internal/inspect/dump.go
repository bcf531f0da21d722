package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"goredis/dict"
	"goredis/internal/effects"
	"goredis/internal/explain"
	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/object"
	"goredis/zmalloc"
)

// Summary tells what takes the room in an RDB file.
type Summary struct {
	Version   int    `json:"rdbVersion"`
	Total     Size   `json:"total"`
	Encodings []Size `json:"encodings"`
	Biggest   []Size `json:"biggest"`
}

// Size is the room that one key, or all of a kind, takes.
type Size struct {
	DB       *int   `json:"db,omitempty"`
	Key      string `json:"key,omitempty"` // quoted
	Type     string `json:"type,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Keys     int    `json:"keys"`
	Memory   int    `json:"memory"`    // what MEMORY USAGE would say once it is loaded
	InFile   int64  `json:"fileBytes"` // of the value alone
}

func (s *Size) add(key Size) {
	s.Keys, s.Memory, s.InFile = s.Keys+key.Keys, s.Memory+key.Memory, s.InFile+key.InFile
}

// Summarize reads a whole file, and keeps so many of its biggest keys.
func Summarize(path string, biggest int) (Summary, error) {
	summary := Summary{Encodings: []Size{}, Biggest: []Size{}}
	largerFirst := func(a, b Size) int { return cmp.Compare(b.Memory, a.Memory) }
	version, err := eachKey(path, func(db int, e keyspace.Entry, _ *object.Limits, inFile int64) {
		kind := Size{Type: e.Value().Type().String(), Encoding: e.Value().Encoding()}
		key := kind
		key.add(Size{Keys: 1, Memory: e.Footprint(0).Total(), InFile: inFile})
		summary.Total.add(key)

		i := slices.IndexFunc(summary.Encodings, func(s Size) bool { return s.Type == kind.Type && s.Encoding == kind.Encoding })
		if i < 0 {
			i, summary.Encodings = len(summary.Encodings), append(summary.Encodings, kind)
		}
		summary.Encodings[i].add(key)

		if place, _ := slices.BinarySearchFunc(summary.Biggest, key, largerFirst); place < biggest {
			key.DB, key.Key = new(db), explain.Text(e.Key())
			summary.Biggest = slices.Insert(summary.Biggest, place, key)
			summary.Biggest = summary.Biggest[:min(len(summary.Biggest), biggest)]
		}
	})
	slices.SortStableFunc(summary.Encodings, largerFirst)
	summary.Version = version
	return summary, err
}

// DescribeInFile answers a query about a key of an RDB file, as it is stored
// when loaded under the default limits.
func DescribeInFile(path string, db int, key string, q Query) (Report, error) {
	var report Report
	failure := fmt.Errorf("database %d of the file has no key %s", db, explain.Text([]byte(key)))
	_, err := eachKey(path, func(index int, e keyspace.Entry, limits *object.Limits, _ int64) {
		if index == db && string(e.Key()) == key {
			report, failure = Describe(e, limits, q)
		}
	})
	return report, cmp.Or(err, failure)
}

type keyVisitor func(db int, e keyspace.Entry, limits *object.Limits, inFile int64)

// eachKey loads one key at a time, so a file needs only the memory of its biggest.
func eachKey(path string, visit keyVisitor) (version int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return 0, err
	}
	size := stat.Size()
	if !stat.Mode().IsRegular() {
		size = -1
	}
	heap := zmalloc.New()
	defer heap.Close()
	store := keyspace.NewStore(object.NewEnv(dict.NewEnv(heap)), new(effects.Log))
	decoder := rdb.NewDecoder(file, size)
	err = decoder.ReadFile(&dumpReader{store: store, visit: visit})
	return int(decoder.Version), err
}

// dumpReader is the [rdb.Handler] of eachKey.
type dumpReader struct {
	store *keyspace.Store
	db    int
	visit keyVisitor
}

func (*dumpReader) Aux(_, _ string)       {}
func (*dumpReader) Function([]byte) error { return nil }
func (*dumpReader) ResizeDB(int)          {}

func (r *dumpReader) SelectDB(index uint64) error {
	if index > math.MaxInt32 {
		return errors.New("a database's number is out of range")
	}
	r.db = int(index)
	return nil
}

func (r *dumpReader) Key(d *rdb.Decoder, key *rdb.KeyInfo) error {
	start := d.Offset()
	value, found := d.Value(r.store.Env, key.Type, len(key.Name))
	if !found {
		return nil
	}
	deadline := keyspace.NoDeadline
	if key.HasDeadline {
		deadline = max(key.Deadline, 0)
	}
	filler := r.store.NewFiller()
	e := filler.Add(key.Name, value, deadline)
	filler.Flush()
	r.visit(r.db, e, r.store.Env.Limits, d.Offset()-start)
	r.store.DiscardTable(filler.Table())
	for r.store.Reclaim(math.MaxInt32) {
	}
	return nil
}

// Draw returns the summary as lines for a terminal.
func (s Summary) Draw(style Style) []string {
	c := newCanvas(style)
	c.paragraph(fmt.Sprintf("RDB version %d: %d keys, %d bytes in memory once loaded", s.Version, s.Total.Keys, s.Total.Memory))
	rows := func(last string, sizes []Size, describe func(Size) string) {
		c.line(span{faint, fmt.Sprintf("%11s %11s  %-17s %s", "memory", "in file", "encoding", last)})
		for _, size := range sizes {
			c.line(span{plain, fmt.Sprintf("%11d %11d  ", size.Memory, size.InFile)},
				span{cyan, fmt.Sprintf("%-18s", size.Type+" "+size.Encoding)}, span{green, describe(size)})
		}
	}
	c.section("By encoding", func() { rows("keys", s.Encodings, func(size Size) string { return fmt.Sprint(size.Keys) }) })
	c.section("Biggest keys", func() {
		rows("db and key", s.Biggest, func(size Size) string { return fmt.Sprint(*size.DB, " ", size.Key) })
	})
	return c.lines
}
