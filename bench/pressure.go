package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"goredis/bench/load"
	"goredis/internal/testkit/pressure"
	"goredis/internal/testkit/process"
)

// pressureJobs measure memory under a limit, under churn, and after most of the data has gone.
func (b *bench) pressureJobs() []job {
	const limit = 60 << 20
	cache := func(limit int) []string {
		return []string{"maxmemory", strconv.Itoa(limit), "maxmemory-policy", "allkeys-lru"}
	}
	keys, ranked := b.scaled(5e6), shape{keys: 1, items: b.scaled(2e5), prefix: "key:"}
	return []job{
		b.experimentJob(experiment{
			figures:  []figure{{"memory/peak resident set under maxmemory 60mb, values from 100 B to 5 KB", megabytes}},
			settings: cache(limit),
			measure: func(s *server) ([]float64, error) {
				const retries = 100 // Redis refuses a write now and then under this load
				err := pressure.Batched(s.conn, retries, func(send func(...string)) { pressure.ShiftSizes(send, b.scaled(limit)) })
				return peakAfter(s, err)
			},
		}),
		b.experimentJob(experiment{
			figures: []figure{{fmt.Sprintf("memory/peak resident set while a ZUNIONSTORE of %s members is repeated", count(ranked.items)), megabytes}},
			prepare: filler(ranked, fillSortedSets),
			measure: func(s *server) ([]float64, error) {
				return peakAfter(s, inBatches(s, 100, func(int) []string { return []string{"ZUNIONSTORE", "result", "1", ranked.key(0)} }))
			},
		}),
		b.experimentJob(experiment{
			figures:  []figure{{"memory/misses of a Zipf load under allkeys-lru", percent}},
			settings: cache(max(b.scaled(limit), 4<<20)),
			measure: func(s *server) ([]float64, error) {
				hitRate, err := pressure.ZipfHitRate(s.conn, b.scaled(5e6), b.scaled(6e6), 200)
				return []float64{100 * (1 - hitRate)}, err
			},
		}),
		b.experimentJob(experiment{
			figures: []figure{
				{fmt.Sprintf("memory/resident set 10 s after deleting 90%% of %s keys", count(keys)), megabytes},
				{"memory/used_memory at that time", megabytes},
			},
			measure: func(s *server) ([]float64, error) {
				value := strings.Repeat("v", 100)
				err := load.Fill(s.Addr, func(send load.Send) {
					for n := range keys {
						send("SET", pressure.Key(n), value)
					}
					pressure.DeleteMost(send, keys)
				})
				time.Sleep(time.Duration(float64(10*time.Second) * min(b.scale, 1)))
				return []float64{s.residentBytes() / 1e6, s.info("used_memory") / 1e6}, err
			},
		}),
	}
}

func peakAfter(s *server, loadErr error) ([]float64, error) {
	peak, err := process.StatusBytes(s.Pid, "VmHWM")
	return []float64{float64(peak) / 1e6}, errors.Join(loadErr, err)
}
