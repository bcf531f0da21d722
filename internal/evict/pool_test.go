package evict

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"goredis/dict"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/object"
	"goredis/zmalloc/zmalloctest"
)

func newPool(tb testing.TB, name string) *pool {
	tb.Helper()
	store := keyspace.NewStore(object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(tb), 1)), new(effects.Log))
	store.Open(2)
	tb.Cleanup(store.Free)
	policy := &policies[slices.IndexFunc(policies, func(p policy) bool { return p.name == name })]
	store.Tracking = policy.tracking
	return &pool{store: store, policy: policy, samples: 5}
}

func set(db *keyspace.DB, key []byte, at int64) {
	db.SetValue(key, db.FindToReplace(key), object.IntCell(1), at)
}

func TestVictimsAreMostlyTheOldest(t *testing.T) {
	const keys = 10000
	p := newPool(t, "allkeys-lru")
	for n := range keys {
		p.store.Now = int64(n) * 1000
		set(p.store.DBs[min(n%10, 1)], []byte(strconv.Itoa(n)), keyspace.NoDeadline)
	}
	young := 0
	for range keys / 4 {
		db, victim := p.next()
		if p.store.IdleSeconds(victim) < keys/2 {
			young++
		}
		db.Remove(victim)
	}
	if young > keys/1000 {
		t.Errorf("%d victims were from the younger half", young)
	}
}

func TestCandidatesMayChangeWhileTheyWait(t *testing.T) {
	p, random := newPool(t, "volatile-lru"), rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		p.store.Now += 100
		db, key := p.store.DBs[random.IntN(2)], []byte(strconv.Itoa(random.IntN(50)))
		switch roll := random.IntN(100); {
		case roll < 50:
			set(db, key, 1<<50)
		case roll < 70:
			set(db, key, keyspace.NoDeadline)
		case roll < 80:
			db.Delete(key)
		case roll == 80:
			db.Flush()
		case roll == 81:
			p.store.Swap(p.store.DBs[0], p.store.DBs[1])
		default:
			home, victim := p.next()
			if eligible := p.store.DBs[0].Expiring() + p.store.DBs[1].Expiring(); (home == nil) != (eligible == 0) {
				t.Fatalf("with %d eligible keys, a victim was found: %v", eligible, home != nil)
			}
			if home == nil {
				continue
			}
			if home.Inspect(victim.Key()) != victim || victim.Deadline() == keyspace.NoDeadline {
				t.Fatal("the victim is not a key with a deadline in that database")
			}
			home.Remove(victim)
		}
	}
}

func BenchmarkReplaceAKey(b *testing.B) {
	for _, name := range []string{"allkeys-lru", "volatile-lru", "allkeys-random"} {
		b.Run(name, func(b *testing.B) {
			p, key, n := newPool(b, name), []byte(nil), int64(0)
			add := func() {
				n++
				p.store.Now, key = n/100, strconv.AppendInt(key[:0], n, 10)
				set(p.store.DBs[0], key, 1<<50+n)
			}
			for range 1_000_000 {
				add()
			}
			for b.Loop() {
				add()
				db, victim := p.next()
				db.Remove(victim)
			}
		})
	}
}
