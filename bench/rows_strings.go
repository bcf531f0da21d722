package main

import (
	"strconv"

	"goredis/bench/load"
)

func fillStrings(s shape, send load.Send) { s.fillStrings(send) }

func valueWork(s shape) int { return s.bytes / 50 }
func itemsWork(s shape) int { return s.items }

func fixedWork(n int) func(shape) int { return func(shape) int { return n } }

func get(o *op) { o.Add(load.Bulk(o.bytes), "GET", o.anyKey()) }
func set(o *op) { o.Add(load.Status(), "SET", o.anyKey(), o.anyValue()) }

func stringSuites() []suite {
	shapes := []shape{{keys: 1e6, bytes: 16}, {keys: 3e5, bytes: 256}}
	getAndSet := []row{
		{name: "GET", add: get, work: valueWork, floor: getFloor},
		{name: "SET", add: set, work: valueWork, floor: func(shape) floorWork { return floorWork{} }},
	}
	return []suite{
		{family: "string", shapes: shapes, fill: fillStrings, rows: append(getAndSet,
			row{name: "MGET 10", add: mget, work: func(s shape) int { return 10 + 10*valueWork(s) }},
			row{name: "lock and unlock", add: lockAndUnlock},
			row{name: "SCAN 80", add: scan, work: fixedWork(400)},
			row{name: "MULTI of two", add: multi},
			row{name: "EXPIRE", add: expire},
			row{name: "SET EX", add: func(o *op) { o.Add(load.Status(), "SET", o.anyKey(), o.anyValue(), "EX", o.anyTTL()) }},
		)},
		{family: "string", shapes: []shape{{keys: 3e4, bytes: 4096}, {keys: 2000, bytes: 65536}}, fill: fillStrings, rows: getAndSet},
		{family: "string", shapes: []shape{{keys: 2e5}, {keys: 1e6}}, fill: fillCounters, rows: []row{
			{name: "INCR", add: func(o *op) { o.Add(load.Integer(1), "INCR", o.anyKey()) }},
		}},
		{
			// The limit holds well under half of the keys that are written.
			family: "string", shapes: []shape{{keys: 5e5, bytes: 16}, {keys: 1e5, bytes: 256}}, fill: fillStrings,
			settings: []string{"maxmemory", "20mb", "maxmemory-policy", "allkeys-lru"},
			rows: []row{{name: "SET, evicting by LRU", add: func(o *op) {
				o.Add(load.Status(), "SET", o.key(o.random.IntN(100*o.keys)), o.anyValue())
			}}},
		},
	}
}

func fillCounters(s shape, send load.Send) {
	for k := range s.keys {
		send("SET", s.key(k), strconv.Itoa(1e5+k))
	}
}

func (o *op) anyTTL() string { return strconv.Itoa(3600 + o.random.IntN(86400)) }

func mget(o *op) {
	args := []string{"MGET"}
	for range 10 {
		args = append(args, o.anyKey())
	}
	o.Add(load.Array(10), args...)
}

func lockAndUnlock(o *op) {
	key := numbered(o.own("lock:"), o.index, 6)
	o.Add(load.Status(), "SET", key, o.anyValue(), "NX", "PX", "30000")
	o.Add(load.Integer(1), "DEL", key)
}

// scan starts anywhere: every number is a valid cursor.
func scan(o *op) {
	o.Add(load.Array(2), "SCAN", strconv.Itoa(o.random.IntN(o.keys)), "COUNT", "80")
}

func multi(o *op) {
	o.Add(load.Status(), "MULTI")
	o.Add(load.Status(), "GET", o.anyKey())
	o.Add(load.Status(), "SET", o.anyKey(), o.anyValue())
	o.Add(load.Array(2), "EXEC")
}

func expire(o *op) { o.Add(load.Integer(1), "EXPIRE", o.anyKey(), o.anyTTL()) }

// getFloor has to read a value too, if that is big enough for its reading to be bound by bandwidth.
func getFloor(s shape) floorWork {
	const page = 4096
	if s.bytes < page {
		return floorWork{replyBytes: s.bytes}
	}
	return floorWork{replyBytes: s.bytes, reads: 1, values: s.keys, valueBytes: s.bytes}
}
