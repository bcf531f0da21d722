package main

import (
	"fmt"
	"time"

	"goredis/bench/load"
)

func (b *bench) persistenceJobs() []job {
	mixed := func(s shape, send load.Send) {
		for i, fill := range []func(shape, load.Send){fillLists, fillHashes, fillSets, fillSortedSets} {
			fill(shape{keys: max(s.keys/4, 1), items: s.items, bytes: s.bytes, prefix: numbered(s.prefix, i, 1)}, send)
		}
	}
	return []job{
		b.saveAndLoad("strings", shape{keys: 2e6, bytes: 32}, fillStrings),
		b.saveAndLoad("small collections", shape{keys: 1e5, items: 20, bytes: 12}, mixed),
		b.saveAndLoad("large collections", shape{keys: 8, items: 25e4, bytes: 12}, mixed),
	}
}

// saveAndLoad times SAVE, and then a restart up to the first answer. They are throughput rows.
func (b *bench) saveAndLoad(what string, s shape, fill func(shape, load.Send)) job {
	s = b.resize(s)
	return b.experimentJob(experiment{
		figures: []figure{
			{fmt.Sprintf("throughput/rdb: save %s (%s)", what, s), milliseconds},
			{fmt.Sprintf("throughput/rdb: load %s (%s)", what, s), milliseconds},
		},
		averaged: true,
		repeats:  true,
		prepare:  filler(s, fill),
		measure: func(server *server) ([]float64, error) {
			size, err := server.conn.Call("DBSIZE")
			if err != nil {
				return nil, err
			}
			start := time.Now()
			if err := server.call("SAVE"); err != nil {
				return nil, err
			}
			saving := time.Since(start)
			b.mutex.Lock()
			defer b.mutex.Unlock()
			server.kill()
			start = time.Now()
			if err := server.start(); err != nil {
				return nil, err
			}
			return []float64{millis(saving), millis(time.Since(start))}, server.expectKeys(size.Int())
		},
	})
}

// filler returns the step that loads a dataset into a server.
func filler(s shape, fill func(shape, load.Send)) func(*server) error {
	return func(server *server) error {
		return load.Fill(server.Addr, func(send load.Send) { fill(s, send) })
	}
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
