package keyspace_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"goredis/dict"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/object"
	"goredis/zmalloc/zmalloctest"
)

func newStore(t *testing.T) *keyspace.Store {
	t.Helper()
	store := keyspace.NewStore(object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(t), 1)), new(effects.Log))
	store.Open(1)
	t.Cleanup(store.Free)
	return store
}

func TestAgainstMap(t *testing.T) {
	type value struct {
		text string
		at   int64
	}
	store, model, random := newStore(t), map[string]value{}, rand.New(rand.NewPCG(1, 2))
	db := store.DBs[0]
	anyKey := func() string { return strings.Repeat("k", random.IntN(3)*15) + strconv.Itoa(random.IntN(60)) }
	for step := range 30000 {
		key, at := anyKey(), []int64{keyspace.NoDeadline, store.Now + random.Int64N(40)}[random.IntN(2)]
		text := strings.Repeat([]string{"7", "x"}[random.IntN(2)], random.IntN(1<<random.IntN(10)))
		e := db.FindForWrite([]byte(key))
		old, exists := model[key]
		if s, found, _ := e.AsString(); found != exists || found && (value{string(s.Bytes(nil)), e.Deadline()} != old) {
			t.Fatalf("step %d: %s differs from the model", step, key)
		}
		switch choice := random.IntN(8); {
		case !exists || choice < 2:
			db.SetValue([]byte(key), e, object.StringCell(len(key), []byte(text)), at)
			model[key] = value{text, at}
		case choice == 2:
			db.SetDeadline(e, at)
			model[key] = value{old.text, at}
		case choice == 3:
			db.MakeDynamic(e).Append([]byte(text))
			model[key] = value{old.text + text, old.at}
		case choice == 4:
			if to := anyKey(); !db.FindToReplace([]byte(to)).Exists() {
				db.Rename(e, db, []byte(to))
				model[to] = old
				delete(model, key)
			}
		case choice == 5:
			db.Remove(e)
			delete(model, key)
		case choice == 6:
			db.RelocateSome(random.Uint64N(2)*random.Uint64(), 10, func(e keyspace.Entry, _ bool) { e.Value().RelocateSome(0, 1) })
		default:
			store.Now++
			for key, v := range model {
				if v.at != keyspace.NoDeadline && v.at < store.Now {
					delete(model, key)
				}
			}
			for store.ExpireSome(2) {
			}
			if err := store.Validate(); err != nil || db.Len() != len(model) {
				t.Fatalf("step %d: %d keys, want %d; Validate: %v", step, db.Len(), len(model), err)
			}
		}
	}
}

func TestADueKeyIsFoundAtOnceAmongDistantOnes(t *testing.T) {
	store := newStore(t)
	db := store.DBs[0]
	for i := range 50000 {
		db.SetValue([]byte(strconv.Itoa(i)), keyspace.Entry{}, object.IntCell(1), 1e9+int64(i%977))
	}
	db.SetDeadline(db.Inspect([]byte("31337")), 5)
	store.Now = 6
	if store.ExpireSome(1) || db.Has([]byte("31337")) || db.Len() != 49999 {
		t.Fatal("one step should delete the due key and nothing else")
	}
}
