package object

import (
	"goredis/dict"
	"goredis/internal/stream"
	"goredis/zmalloc"
)

// Limits are the thresholds at which values change encoding. Each is the Redis
// setting of the same name, and may change at any time.
type Limits struct {
	ListMaxListpackSize    int
	ListCompressDepth      int
	HashMaxListpackEntries int
	HashMaxListpackValue   int
	SetMaxIntsetEntries    int
	SetMaxListpackEntries  int
	SetMaxListpackValue    int
	ZsetMaxListpackEntries int
	ZsetMaxListpackValue   int
	StreamNodeMaxBytes     int
	StreamNodeMaxEntries   int
	StreamIdmpDuration     int
	StreamIdmpMaxsize      int
	HLLSparseMaxBytes      int

	// QuicklistPackedThreshold is set by DEBUG, for the quicklists made afterwards.
	QuicklistPackedThreshold int
}

// DefaultLimits returns Redis's defaults.
func DefaultLimits() Limits {
	return Limits{
		ListMaxListpackSize:    -2,
		HashMaxListpackEntries: 512,
		HashMaxListpackValue:   64,
		SetMaxIntsetEntries:    512,
		SetMaxListpackEntries:  128,
		SetMaxListpackValue:    64,
		ZsetMaxListpackEntries: 128,
		ZsetMaxListpackValue:   64,
		StreamNodeMaxBytes:     4096,
		StreamNodeMaxEntries:   100,
		StreamIdmpDuration:     stream.DefaultWindowSeconds,
		StreamIdmpMaxsize:      stream.DefaultWindowSize,
		HLLSparseMaxBytes:      3000,
	}
}

// Env is what a family of objects shares. Like its heap, it serves one goroutine.
type Env struct {
	Heap   *zmalloc.Heap
	Dicts  *dict.Env // the hash function and the random source
	Limits *Limits

	watches map[zmalloc.Ptr]*Watch // by body; nil when there are none
	shared
}

// shared is the working state of an Env's objects.
type shared struct {
	doomed      []Object // detached, and partly freed
	pace        Pace
	orphaned    int
	members     memberScratch
	timedHashes int
	streams     streamState
	zsets       zsetScratch
}

// NewEnv returns an Env with the default limits.
func NewEnv(dicts *dict.Env) *Env {
	limits := DefaultLimits()
	return &Env{Heap: dicts.Heap, Dicts: dicts, Limits: &limits}
}
