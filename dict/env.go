package dict

import (
	"hash/maphash"
	"math/rand/v2"

	"github.com/dgryski/go-farm"

	"goredis/zmalloc"
)

// Env is what a family of dicts shares. Like its heap, it serves one goroutine.
type Env struct {
	Heap   *zmalloc.Heap
	Random *rand.Rand
	// MemoryLimit, if not 0, is a use of the heap that a table avoids passing by growing.
	MemoryLimit int

	secret     maphash.Seed
	seed       uint64
	repeatable bool
}

// NewEnv returns an Env whose hash is keyed by a secret, so that whoever chooses
// the keys cannot make them collide.
func NewEnv(heap *zmalloc.Heap) *Env {
	return &Env{Heap: heap, Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())), secret: maphash.MakeSeed()}
}

// NewSeededEnv returns an Env that gives the same buckets and random picks on
// every machine. Keys can be built to collide under it, whatever the seed.
func NewSeededEnv(heap *zmalloc.Heap, seed uint64) *Env {
	return &Env{Heap: heap, Random: rand.New(rand.NewPCG(seed, seed)), seed: seed, repeatable: true}
}

// Hash returns the hash of key, which is the same in every dict of this Env.
func (e *Env) Hash(key []byte) uint64 {
	if e.repeatable {
		return farm.Hash64WithSeed(key, e.seed)
	}
	return maphash.Bytes(e.secret, key)
}
