package main

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"goredis/bench/load"
)

// specialSuites has the rows for bitmaps, HyperLogLogs, places and streams.
func specialSuites() []suite {
	bitmapWork := func(s shape) int { return s.bytes / 200 }
	merges := []row{
		{name: "PFCOUNT of 3", work: fixedWork(400), add: func(o *op) {
			o.Add(load.Integer(o.items/2), "PFCOUNT", o.anyKey(), o.anyKey(), o.anyKey())
		}},
		{name: "PFMERGE of 3", work: fixedWork(2000), add: func(o *op) {
			o.Add(load.Status(), "PFMERGE", o.own("merged:"), o.anyKey(), o.anyKey(), o.anyKey())
			o.Add(load.Integer(1), "DEL", o.own("merged:"))
		}},
	}
	return []suite{
		{family: "bits", shapes: []shape{{keys: 3e4, bytes: 1000}, {keys: 50, bytes: 7e5}}, fill: fillBitmaps, rows: []row{
			{name: "SETBIT", add: func(o *op) {
				o.Add(load.Integer(0), "SETBIT", o.anyKey(), strconv.Itoa(o.random.IntN(8*o.bytes)), strconv.Itoa(o.random.IntN(2)))
			}},
			{name: "BITFIELD", add: func(o *op) {
				o.Add(load.Array(1), "BITFIELD", o.anyKey(), "INCRBY", "u8", "#"+strconv.Itoa(o.random.IntN(o.bytes)), "1")
			}},
			{name: "BITCOUNT", work: bitmapWork, floor: streams(1), add: func(o *op) { o.Add(load.Integer(o.bytes), "BITCOUNT", o.anyKey()) }},
			{name: "BITOP AND", work: bitmapWork, floor: streams(2), add: func(o *op) {
				o.Add(load.Integer(o.bytes), "BITOP", "AND", o.own("and:"), o.anyKey(), o.anyKey())
			}},
			{name: "BITPOS", work: bitmapWork, floor: streams(1), add: func(o *op) {
				o.Add(load.Integer(8*o.bytes-1), "BITPOS", "last:"+o.anyKey(), "1")
			}},
		}},
		{family: "hll", shapes: []shape{{keys: 2000, items: 200}}, fill: fillCounts, rows: append([]row{{name: "PFADD sparse", add: addSparse}}, merges...)},
		{family: "hll", shapes: []shape{{keys: 400, items: 3000}}, fill: fillCounts, rows: append([]row{{name: "PFADD dense", add: func(o *op) {
			o.Add(load.Integer(0), "PFADD", o.anyKey(), o.member(o.random.IntN(1e7)))
		}}}, merges...)},
		{family: "geo", shapes: []shape{{keys: 3000, items: 100}, {keys: 1, items: 3e5}}, fill: fillPlaces, rows: []row{
			{name: "GEODIST", add: func(o *op) { o.Add(load.Bulk(1), "GEODIST", o.anyKey(), o.anyMember(), o.anyMember()) }},
			{name: "GEOSEARCH for 30", work: fixedWork(1000), add: searchPlaces},
			{name: "GEOADD and ZREM", add: addAndRemovePlace},
		}},
		{family: "stream", shapes: []shape{{keys: 2000, items: 100, bytes: 10}, {keys: 2, items: 1e5, bytes: 64}}, fill: fillStreams, rows: []row{
			{name: "XRANGE 30", work: fixedWork(200), add: streamRange},
			{name: "XCLAIM and XACK", add: claimAndAcknowledge},
			{name: "XADD and XREADGROUP", add: func(o *op) {
				key := o.anyKey()
				addCapped(o, key)
				o.Add(load.Array(1), "XREADGROUP", "GROUP", group, o.own("worker:"), "COUNT", "1", "STREAMS", key, ">")
			}},
			{name: "capped XADD", add: func(o *op) { addCapped(o, o.anyKey()) }},
		}},
	}
}

// streams is the floor of a row that reads whole values, and so is bound by the memory's bandwidth if they are long.
func streams(reads int) func(shape) floorWork {
	return func(s shape) floorWork {
		return floorWork{replyInteger: 8 * s.bytes, reads: reads, values: s.keys, valueBytes: s.bytes}
	}
}

// fillBitmaps makes random bitmaps, and as many with only their last bit set. The zeros
// are sent, as SETBIT could leave them as untouched memory, which is one page to read.
func fillBitmaps(s shape, send load.Send) {
	random, bits := rand.NewChaCha8([32]byte{}), make([]byte, s.bytes)
	last := strings.Repeat("\x00", s.bytes-1) + "\x01"
	for k := range s.keys {
		_, _ = random.Read(bits) // It cannot fail.
		send("SET", s.key(k), string(bits))
		send("SET", "last:"+s.key(k), last)
	}
}

func fillCounts(s shape, send load.Send) {
	s.fillCollections(send, "PFADD", func(k, i int) []string { return []string{s.member(k*s.items + i)} })
}

// addSparse counts new elements, and starts again before the counter turns dense.
func addSparse(o *op) {
	if o.index%o.items == 0 {
		o.Add(load.Integer(0), "DEL", o.own("visitors:"))
	}
	o.Add(load.Integer(0), "PFADD", o.own("visitors:"), o.member(o.random.IntN(1e7)))
}

// place returns a longitude and latitude in a square of one degree at the equator.
func place(k, i int) (longitude, latitude string) {
	return numbered("10.", scatter(k, 2*i, 1e6), 6), numbered("0.", scatter(k, 2*i+1, 1e6), 6)
}

func fillPlaces(s shape, send load.Send) {
	s.fillCollections(send, "GEOADD", func(k, i int) []string {
		longitude, latitude := place(k, i)
		return []string{longitude, latitude, s.member(i)}
	})
}

func searchPlaces(o *op) {
	const metresPerDegree = 111_000
	radius := strconv.Itoa(int(metresPerDegree * math.Sqrt(30/math.Pi/float64(o.items))))
	o.Add(load.Array(1), "GEOSEARCH", o.anyKey(), "FROMMEMBER", o.anyMember(), "BYRADIUS", radius, "m", "ASC", "WITHDIST")
}

func addAndRemovePlace(o *op) {
	key := o.anyKey()
	longitude, latitude := place(o.client, o.index)
	o.Add(load.Integer(1), "GEOADD", key, longitude, latitude, o.newMember())
	o.Add(load.Integer(1), "ZREM", key, o.newMember())
}

const group = "workers"

func entryID(i int) string { return strconv.Itoa(1_700_000_000_000+i) + "-0" }

func fillStreams(s shape, send load.Send) {
	for k := range s.keys {
		for i := range s.items {
			send("XADD", s.key(k), entryID(i), "kind", "click", "data", s.value(i))
		}
		send("XGROUP", "CREATE", s.key(k), group, "$")
	}
}

func addCapped(o *op, key string) {
	o.Add(load.Bulk(3), "XADD", key, "MAXLEN", "~", strconv.Itoa(o.items), "*", "kind", "click", "data", o.anyValue())
}

// claimAndAcknowledge makes an entry pending by force, as prebuilt requests
// cannot know the IDs that XREADGROUP would deliver. Each client has its own entries.
func claimAndAcknowledge(o *op) {
	key := o.anyKey()
	id := entryID((o.random.IntN(max(o.items/o.clients, 1))*o.clients + o.client) % o.items)
	o.Add(load.Array(1), "XCLAIM", key, group, o.own("worker:"), "0", id, "FORCE", "JUSTID")
	o.Add(load.Integer(1), "XACK", key, group, id)
}

func streamRange(o *op) {
	o.Add(load.Array(min(30, o.items)), "XRANGE", o.anyKey(), entryID(o.random.IntN(max(o.items-30, 1))), "+", "COUNT", "30")
}
