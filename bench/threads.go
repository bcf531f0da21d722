package main

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"goredis/bench/load"
	"goredis/internal/network"
	"goredis/internal/testkit/process"
)

// threadJobs project what I/O threads would reach if each had a core. The command goroutine is
// then the limit, so its CPU time for a request gives a ceiling. They are for goredis alone.
func (b *bench) threadJobs() []job {
	return []job{
		b.projection("GET", get, b.clients, defaultDepth), b.projection("SET", set, b.clients, defaultDepth),
		b.projection("GET", get, 200, 1), b.projection("SET", set, 200, 1),
	}
}

func (b *bench) projection(command string, add func(*op), clients, depth int) job {
	name := fmt.Sprintf("io-threads/%s from %d clients, %d deep: ", command, clients, depth)
	s := b.resize(shape{keys: 1e6, bytes: 16})
	e := experiment{
		figures: []figure{
			{name + "CPU time of all threads", nanoseconds},
			{name + "CPU time of the command goroutine", nanoseconds},
			{name + "projected ceiling, not measured", perSecond},
		},
		prepare: filler(s, fillStrings),
		repeats: true,
	}
	j := b.experimentJob(e)
	j.run = func() {
		port, portErr := process.FreePort()
		script := s.script(clients, depth, s.keys, add)
		e.settings = []string{"io-threads", "2", "metrics-port", port}
		e.measure = func(server *server) ([]float64, error) {
			if !b.targets[0].isGoredis() {
				return nil, nil
			}
			all, share, err := profileUnderLoad(server, port, script, int(math.Ceil(4*b.length.Seconds())))
			return []float64{all, all * share, 1e9 / (all * share)}, errors.Join(portErr, err)
		}
		for _, r := range b.conduct(e, []target{unpolled(b.targets[0])}) {
			b.finish(r)
		}
	}
	return j
}

// profileUnderLoad returns the server's CPU time for an operation, and the command goroutine's share of it.
func profileUnderLoad(s *server, metricsPort string, script load.Script, seconds int) (cpuNanos, share float64, err error) {
	generator, err := load.Connect(s.Addr, script)
	if err != nil {
		return 0, 0, err
	}
	defer generator.Close()
	var profiling errgroup.Group
	profiling.Go(func() (err error) {
		share, err = commandShare(metricsPort, seconds)
		return err
	})
	cpu := s.cpuNanos()
	run, err := generator.Run(time.Duration(seconds) * time.Second)
	cpu = s.cpuNanos() - cpu
	err = errors.Join(err, profiling.Wait())
	return cpu / float64(run.Operations), share, err
}

// commandShare reads a CPU profile, which includes the kernel's time. A goroutine
// moves from thread to thread, so no thread's clock would tell.
func commandShare(metricsPort string, seconds int) (float64, error) {
	response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%s/debug/pprof/profile?seconds=%d", metricsPort, seconds))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	p, err := profile.Parse(response.Body)
	if err != nil {
		return 0, err
	}
	var own, all int64
	for _, sample := range p.Sample {
		if all += sample.Value[0]; slices.Contains(sample.Label[network.ProfileLabel], network.CommandRole) {
			own += sample.Value[0]
		}
	}
	if own == 0 {
		return 0, errors.New("the profile has no sample of the command goroutine")
	}
	return float64(own) / float64(all), nil
}
