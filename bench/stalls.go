package main

import (
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"goredis/bench/load"
	"goredis/internal/wire"
)

func (b *bench) stallJobs() []job {
	strings := func(keys int) shape { return shape{keys: b.scaled(keys), bytes: 100, prefix: b.keyPrefix} }
	saved, flushed, churned := strings(6e6), strings(3e6), strings(2e6)
	huge := shape{keys: 1, items: b.scaled(25e5), prefix: b.keyPrefix}
	ranked := shape{keys: 1, items: b.scaled(5e6), prefix: b.keyPrefix}
	return slices.Concat(
		b.snapshotJobs(count(saved.keys)+" keys under writes", filler(saved, fillStrings), func(round, i int) []string {
			return []string{"SET", saved.key(scatter(round, i, saved.keys)), saved.value(round)}
		}),
		b.snapshotJobs("a sorted set of "+count(ranked.items)+" under ZADDs", filler(ranked, fillSortedSets), func(round, i int) []string {
			return []string{"ZADD", ranked.key(0), strconv.Itoa(scatter(i, round, scoreLimit)), ranked.member(scatter(round, i, ranked.items))}
		}),
		[]job{
			b.stall("DEL of a sorted set of "+count(huge.items), filler(huge, fillSortedSets), func(s *server) error {
				return errors.Join(s.call("DEL", huge.key(0)), s.expectKeys(0))
			}),
			b.stall("FLUSHALL of "+count(flushed.keys)+" keys", filler(flushed, fillStrings), func(s *server) error {
				return errors.Join(s.call("FLUSHALL"), s.expectKeys(0))
			}),
			b.stall("expiry of "+count(churned.keys)+" keys", fillExpiring(churned), func(s *server) error {
				return await(func() bool { return s.expectKeys(0) == nil })
			}),
			b.stall("rehashing on the way to "+count(flushed.keys)+" keys", nil, func(s *server) error {
				return inBatches(s, flushed.keys, func(k int) []string { return []string{"SET", flushed.key(k), "1"} })
			}),
			b.stall("eviction of half of "+count(churned.keys)+" keys", filler(churned, fillStrings), evictHalf),
			b.stall("defragmentation after deleting 90% of "+count(churned.keys)+" keys", filler(churned, fillStrings), func(s *server) error {
				return errors.Join(s.call("CONFIG", "SET", "activedefrag", "yes"), inBatches(s, churned.keys, func(k int) []string {
					if scatter(k, 0, 10) == 0 {
						return []string{"EXISTS", churned.key(k)}
					}
					return []string{"DEL", churned.key(k)}
				}))
			}),
		})
}

// snapshotJobs measure the stalls and the memory of a BGSAVE while write's commands arrive.
func (b *bench) snapshotJobs(what string, prepare func(*server) error, write func(round, i int) []string) []job {
	name := "BGSAVE of " + what
	return []job{
		b.stall(name, prepare, func(s *server) error { return saveUnderWrites(s, write, func() {}) }),
		b.experimentJob(experiment{
			figures: []figure{{"stall/" + name + ": memory before", megabytes}, {"stall/" + name + ": peak memory", megabytes}},
			prepare: prepare,
			// This is a run of its own, as reading a process's memory figures stalls it.
			measure: func(s *server) ([]float64, error) {
				atRest := s.familyBytes()
				peak := atRest
				err := saveUnderWrites(s, write, func() { peak = max(peak, s.familyBytes()) })
				return []float64{atRest / 1e6, peak / 1e6}, err
			},
		}),
	}
}

// stall measures the longest wait of a bystander during an event, and the
// server's own longest slice, which leaves out the waits that the machine adds.
func (b *bench) stall(name string, prepare, event func(*server) error) job {
	return b.experimentJob(experiment{
		figures:  []figure{{"stall/" + name + ": longest wait", milliseconds}, {"stall/" + name + ": longest slice", milliseconds}},
		restarts: true,
		measure: func(s *server) ([]float64, error) {
			if prepare != nil {
				if err := prepare(s); err != nil {
					return nil, err
				}
			}
			if err := s.call("CONFIG", "RESETSTAT"); err != nil {
				return nil, err
			}
			longest, err := longestWait(s.Addr, func() error {
				defer time.Sleep(4 * b.length) // for whatever the event left to the background
				return event(s)
			})
			return []float64{millis(longest), s.info("loop_longest_slice_us") / 1000}, err
		},
	})
}

// longestWait pings the server for as long as event runs.
func longestWait(addr string, event func() error) (time.Duration, error) {
	conn, err := wire.Dial(addr)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	var (
		longest time.Duration
		over    atomic.Bool
	)
	pinged := make(chan error)
	go func() {
		var err error
		for ; err == nil && !over.Load(); time.Sleep(200 * time.Microsecond) {
			start := time.Now()
			_, err = conn.Call("PING")
			longest = max(longest, time.Since(start))
		}
		pinged <- err
	}()
	err = event()
	over.Store(true)
	err = errors.Join(err, <-pinged)
	return longest, err
}

func await(done func() bool) error {
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("the server did not finish in five minutes")
		}
	}
	return nil
}

// inBatches sends n commands, so few at a time that they do not themselves hold up a bystander.
func inBatches(s *server, n int, command func(i int) []string) error {
	const batch = 100
	var requests []byte
	for from := 0; from < n; from += batch {
		to := min(from+batch, n)
		requests = requests[:0]
		for i := from; i < to; i++ {
			requests = wire.AppendCommand(requests, command(i)...)
		}
		if err := s.conn.Send(requests); err != nil {
			return err
		}
		for range to - from {
			if reply, err := s.conn.Receive(); err != nil || reply.IsError() {
				return errors.Join(err, errors.New(reply.Text))
			}
		}
	}
	return nil
}

// saveUnderWrites sends writes until a BGSAVE is done, calling sample now and then.
func saveUnderWrites(s *server, write func(round, i int) []string, sample func()) error {
	err := s.call("BGSAVE")
	for round := 0; err == nil && s.info("rdb_bgsave_in_progress") > 0; round++ {
		err = inBatches(s, 20_000, func(i int) []string { return write(round, i) })
		sample()
	}
	if err != nil {
		return err
	}
	info, err := s.conn.Call("INFO", "persistence")
	if err == nil && info.Field("rdb_last_bgsave_status") != "ok" {
		return errors.New("BGSAVE failed")
	}
	return err
}

// fillExpiring gives all keys one deadline, and returns just before it.
func fillExpiring(data shape) func(*server) error {
	return func(s *server) error {
		const timeToLoadKey = 4 * time.Microsecond
		ready := time.Now().Add(time.Duration(data.keys)*timeToLoadKey + 200*time.Millisecond)
		deadline := strconv.FormatInt(ready.Add(100*time.Millisecond).UnixMilli(), 10)
		if err := load.Fill(s.Addr, func(send load.Send) { data.fillStrings(send, "PXAT", deadline) }); err != nil {
			return err
		}
		time.Sleep(time.Until(ready))
		return s.expectKeys(data.keys)
	}
}

func evictHalf(s *server) error {
	const overhead = 2 << 20 // so that a tiny dataset leaves the server room to work
	limit := s.info("used_memory")/2 + overhead
	if err := s.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru", "maxmemory", strconv.Itoa(int(limit))); err != nil {
		return err
	}
	return await(func() bool { return !(s.info("used_memory") > 1.05*limit) })
}
