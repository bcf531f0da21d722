package main

import (
	"slices"
	"time"

	"goredis/bench/load"
)

func (b *bench) latencyJobs() []job {
	durability := []variant{{", AOF off", asIs, asIs}, {", AOF on", logging, logging}, {", AOF on against the peers' off", logging, asIs}}
	return []job{
		b.roundTrips("GET from one client", 1, 1, get, plain()),
		b.roundTrips("SET from 50 clients", 50, 1, set, durability),
		b.roundTrips("SET from 50 clients 16 deep", 50, 16, set, durability), // so that the server is the limit, not the load
		b.cpuShare("CPU when idle", plain(), func(_ *server, length time.Duration) error {
			time.Sleep(length)
			return nil
		}),
		b.cpuShare("CPU at 1,000 requests a second", pollingOnAndOff(), func(s *server, length time.Duration) error {
			ticker := time.NewTicker(time.Millisecond)
			defer ticker.Stop()
			for range length / time.Millisecond {
				<-ticker.C
				if err := s.call("PING"); err != nil {
					return err
				}
			}
			return nil
		}),
	}
}

// roundTrips measures clients that send depth requests at a time, and sleep until they are answered.
func (b *bench) roundTrips(name string, clients, depth int, add func(*op), variants []variant) job {
	s := b.resize(shape{keys: 1e5, bytes: 16})
	name = "latency/" + name + ": "
	return b.experimentJob(experiment{
		figures: []figure{
			{name + "median", microseconds}, {name + "p99", microseconds}, {name + "p99.9", microseconds}, {name + "rate", perSecond},
		},
		variants: variants,
		prepare:  filler(s, fillStrings),
		repeats:  true,
		measure: func(server *server) ([]float64, error) {
			generator, err := load.Connect(server.Addr, s.script(clients, depth, s.keys, add))
			if err != nil {
				return nil, err
			}
			defer generator.Close()
			generator.Sleep, generator.Timed = true, true
			if _, err := generator.Run(b.length / 4); err != nil {
				return nil, err
			}
			// Long enough, at the default length, to include the AOF's fsync of each second.
			run, err := generator.Run(4 * b.length)
			if err != nil {
				return nil, err
			}
			slices.Sort(run.RoundTrips)
			quantile := func(q float64) float64 { return 1000 * millis(run.RoundTrips[int(q*float64(len(run.RoundTrips)))]) }
			return []float64{quantile(0.5), quantile(0.99), quantile(0.999), float64(run.Operations) / run.Elapsed.Seconds()}, nil
		},
	})
}

// cpuShare measures how much of a core the server uses while activity lasts.
func (b *bench) cpuShare(name string, variants []variant, activity func(s *server, length time.Duration) error) job {
	return b.experimentJob(experiment{
		figures:  []figure{{"latency/" + name, percent}},
		variants: variants,
		repeats:  true,
		prepare: func(*server) error {
			time.Sleep(3 * time.Second) // for the work of starting to end
			return nil
		},
		measure: func(s *server) ([]float64, error) {
			time.Sleep(b.length / 4) // for the timers missed while paused
			start, cpu := time.Now(), s.cpuNanos()
			err := activity(s, 2*b.length)
			return []float64{100 * (s.cpuNanos() - cpu) / float64(time.Since(start))}, err
		},
	})
}
