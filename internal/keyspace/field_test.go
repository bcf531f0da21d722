package keyspace

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"goredis/dict"
	"goredis/internal/effects"
	"goredis/object"
	"goredis/zmalloc/zmalloctest"
)

// fieldModel has the deadlines of each hash's fields.
type fieldModel map[string]map[string]int64

func newFieldStore(t *testing.T) *Store {
	t.Helper()
	s := NewStore(object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(t), 1)), new(effects.Log))
	s.Open(2)
	s.Env.Limits.HashMaxListpackEntries, s.Now = 6, 1
	t.Cleanup(s.Free)
	return s
}

func setField(db *DB, key, name string, at int64) object.Hash {
	hash, found, _ := db.HashForWrite([]byte(key))
	if !found {
		hash = db.Add([]byte(key), object.NewHash(db.Env(), 0))
	}
	edit := db.EditHash([]byte(key), hash)
	hash.Set([]byte(name), []byte("v"), at)
	edit.Note(FieldSet, []byte(name))
	edit.Finish()
	return hash
}

func TestFieldsExpireWhereverTheirHashGoes(t *testing.T) {
	s, rng, models := newFieldStore(t), rand.New(rand.NewPCG(1, 0)), []fieldModel{{}, {}}
	for step := range 8000 {
		changeFields(s, rng, models)
		if step%10 != 0 {
			continue
		}
		for s.Now++; s.ExpireSome(3); {
		}
		for i, db := range s.DBs {
			for key, fields := range models[i] {
				maps.DeleteFunc(fields, func(_ string, at int64) bool { return at != object.NoFieldDeadline && at < s.Now })
				if len(fields) == 0 {
					delete(models[i], key)
				}
			}
			if got := fieldsOf(db); !maps.EqualFunc(got, models[i], maps.Equal) {
				t.Fatalf("step %d, at %d: holds %v, want %v", step, s.Now, got, models[i])
			}
		}
		if err := s.Validate(); err != nil {
			t.Fatalf("step %d: %v", step, err)
		}
	}
}

func fieldsOf(db *DB) fieldModel {
	got := fieldModel{}
	for e := range db.Store.All(db.Table) {
		got[string(e.Key())] = map[string]int64{}
		for f := range (object.Hash{Object: e.Value()}).All() {
			got[string(e.Key())][string(f.Name)] = f.Deadline
		}
	}
	return got
}

func changeFields(s *Store, rng *rand.Rand, models []fieldModel) {
	from, to := rng.IntN(2), rng.IntN(2)
	key, other := strings.Repeat("k", rng.IntN(8)), strings.Repeat("k", rng.IntN(8))
	db, model := s.DBs[from], models[from]
	switch e, choice := db.Inspect([]byte(key)), rng.IntN(300); {
	case choice == 0:
		db.Flush()
		clear(model)
	case choice < 4:
		s.Swap(s.DBs[0], s.DBs[1])
		models[0], models[1] = models[1], models[0]
	case choice < 8:
		db.RelocateSome(0, 1000, func(e Entry, _ bool) { e.Value().RelocateSome(0, 1000) })
	case choice < 12 && e.Exists():
		db.Remove(e)
		delete(model, key)
	case choice < 20 && e.Exists():
		s.DBs[to].Put([]byte(other), e.Value().Clone())
		models[to][other] = maps.Clone(model[key])
	case choice < 30 && e.Exists():
		db.SetDeadline(e, []int64{NoDeadline, 1 << 40}[to])
	case choice < 50 && e.Exists() && models[to][other] == nil:
		db.Rename(e, s.DBs[to], []byte(other))
		models[to][other] = model[key]
		delete(model, key)
	default:
		name, at := strconv.Itoa(rng.IntN(12)), s.Now+rng.Int64N(30)
		if choice%20 == 0 {
			at = object.NoFieldDeadline
		}
		setField(db, key, name, at)
		if model[key] == nil {
			model[key] = map[string]int64{}
		}
		model[key][name] = at
	}
}

func TestAReplicaLeavesFieldsToItsMaster(t *testing.T) {
	s := newFieldStore(t)
	db, key := s.DBs[0], []byte("h")
	hash := setField(db, "h", "a", 5)
	s.Now, s.HideExpired = 10, true
	s.ExpireSome(100)
	if _, live, gone := db.LiveField(key, hash, []byte("a")); live || gone || db.ExpireFields(key, hash) || db.Len() != 1 {
		t.Error("want the field hidden from a client, and kept")
	}
	s.IgnoreDeadlines = true
	if _, live, _ := db.LiveField(key, hash, []byte("a")); !live {
		t.Error("want the field live for the master")
	}
}

// countingSaver notes how many fields a hash has when it reaches the barrier.
type countingSaver struct {
	Saver
	store  *Store
	fields int
}

func (c *countingSaver) Save(_ *Table, e Entry) {
	c.fields = object.Hash{Object: e.Value()}.Len()
	c.store.Settle(e)
}

func TestFieldExpiryPassesTheBarrier(t *testing.T) {
	for name, expire := range map[string]func(*DB, object.Hash){
		"active": func(db *DB, _ object.Hash) { db.Store.ExpireSome(100) },
		"lazy":   func(db *DB, h object.Hash) { db.LiveField([]byte("h"), h, []byte("a")) },
	} {
		s := newFieldStore(t)
		setField(s.DBs[0], "h", "a", 5)
		hash, saver := setField(s.DBs[0], "h", "b", 50), &countingSaver{store: s}
		s.BeginSnapshot(saver)
		s.Now = 10
		if expire(s.DBs[0], hash); saver.fields != 2 || hash.Len() != 1 {
			t.Errorf("%s: saved %d fields and left %d, want 2 and 1", name, saver.fields, hash.Len())
		}
	}
}
