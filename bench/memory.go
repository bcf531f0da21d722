package main

import (
	"strconv"
	"time"

	"goredis/bench/load"
)

// settle lets a server finish rehashing and release its buffers.
func (b *bench) settle() { time.Sleep(time.Duration(float64(2500*time.Millisecond) * min(b.scale, 1))) }

func (b *bench) memoryJobs() []job {
	n := b.scaled(1e6)
	keys, oneKey := shape{keys: n, prefix: "key:"}, shape{keys: 1, items: n, prefix: "key:"}
	with := func(s shape, bytes int) shape { s.bytes = bytes; return s }
	each := func(name string, s shape, fill func(shape, load.Send)) job {
		return b.experimentJob(experiment{
			figures:  []figure{{"memory/" + name, bytesEach}},
			averaged: true,
			measure: func(server *server) ([]float64, error) {
				b.settle() // or what the start left behind would be taken off the figure
				before := server.residentBytes()
				err := filler(s, fill)(server)
				b.settle()
				return []float64{(server.residentBytes() - before) / float64(n)}, err
			},
		})
	}
	many := shape{keys: b.scaled(1e7), bytes: 12, prefix: "key:"}
	return append([]job{
		each("12-byte key, 12-byte value", with(keys, 12), fillStrings),
		each("14-byte key, 90-byte value, with a deadline", shape{keys: n, bytes: 90, prefix: "cache:"}, func(s shape, send load.Send) {
			s.fillStrings(send, "EX", "86400")
		}),
		each("counter", keys, fillCounters),
		each("hash of four short fields", keys, func(s shape, send load.Send) {
			for k := range s.keys {
				send("HSET", s.key(k), "name", numbered("user", k, 7), "age", strconv.Itoa(18+k%60), "city", "Lisbon", "plan", "free")
			}
		}),
		each("field of a big hash (8 + 20 bytes)", with(oneKey, 20), func(s shape, send load.Send) {
			s.fillCollections(send, "HSET", func(_, i int) []string { return []string{s.member(i), s.value(i)} })
		}),
		each("member of a big set (8 bytes)", oneKey, fillSets),
		each("member of a big sorted set (8 bytes)", oneKey, fillSortedSets),
		each("list element (12 bytes)", with(oneKey, 12), fillLists),
		each("stream entry, delivered and pending", with(oneKey, 10), func(s shape, send load.Send) {
			fillStreams(s, send)
			send("XGROUP", "SETID", s.key(0), group, "0")
			for range s.items/100 + 1 {
				send("XREADGROUP", "GROUP", group, "worker", "COUNT", "100", "STREAMS", s.key(0), ">")
			}
		}),
		b.experimentJob(experiment{
			figures: []figure{{"memory/resident set with " + many.String(), megabytes}, {"memory/Go heap with " + many.String(), megabytes}},
			prepare: filler(many, fillStrings),
			measure: func(s *server) ([]float64, error) {
				return []float64{s.residentBytes() / 1e6, s.info("go_heap_bytes") / 1e6}, s.expectKeys(many.keys)
			},
		}),
	}, b.pressureJobs()...)
}
