package main

import (
	"encoding/csv"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"goredis/bench/load"
	"goredis/internal/testkit/process"
)

// redisBenchmarkJobs runs each default test of redis-benchmark, with its default 50 clients.
// The client is the limit there, so the server's CPU time says more than the rate.
func (b *bench) redisBenchmarkJobs() []job {
	var jobs []job
	for _, depth := range []int{1, 16} {
		for test := range strings.FieldsSeq(`ping_inline ping_mbulk set get incr lpush rpush lpop rpop sadd hset spop
			zadd zpopmin lrange_100 lrange_300 lrange_500 lrange_600 mset xadd`) {
			name := fmt.Sprintf("redis-benchmark/%s -P %d", strings.ToUpper(test), depth)
			jobs = append(jobs, job{rows: []string{name}, run: func() { b.measureRedisBenchmark(name, test, depth) }})
		}
	}
	return jobs
}

func (b *bench) measureRedisBenchmark(name, test string, depth int) {
	// About as many requests as fit a round, at 150,000 round trips a second.
	requests, choice, listLength := int(b.length.Seconds()*150e3)*depth, []string{"-t", test}, 0
	if n, isRange := strings.CutPrefix(test, "lrange_"); isRange {
		// With -t, the pushes that make the list would count as CPU time of the ranges.
		listLength, _ = strconv.Atoi(n)
		requests, choice = requests/depth/(listLength/50), []string{"LRANGE", "mylist", "0", strconv.Itoa(listLength - 1)}
	}
	requests = max(requests/depth, 50) * depth
	if test == "lpop" || test == "rpop" {
		listLength = requests
	}
	program, findErr := process.Install("redis", "redis-benchmark")
	r := b.newResult(name, perSecond)
	servers := b.startAll(b.targets, nil, func(*server) error { return findErr })
	defer b.stopAll(servers)
	b.interleave(servers, b.rounds, []*result{r}, func(i int, s *server) error {
		err := load.Fill(s.Addr, func(send load.Send) {
			send("SET", "key:__rand_int__", "xxx")
			for range listLength {
				send("RPUSH", "mylist", "xxx")
			}
		})
		if err != nil {
			return err
		}
		args := []string{"-h", "127.0.0.1", "-p", s.Port, "--csv", "-n", strconv.Itoa(requests), "-P", strconv.Itoa(depth)}
		cpu := s.cpuNanos()
		out, err := exec.Command(program, append(args, choice...)...).CombinedOutput()
		cpu = s.cpuNanos() - cpu
		table, csvErr := csv.NewReader(strings.NewReader(string(out))).ReadAll()
		if err != nil || csvErr != nil || len(table) != 2 {
			return fmt.Errorf("redis-benchmark printed %q", out)
		}
		rate, err := strconv.ParseFloat(table[1][1], 64)
		r.samples[i].values = append(r.samples[i].values, rate)
		r.samples[i].cpuNanos = append(r.samples[i].cpuNanos, cpu/float64(requests))
		return err
	})
	b.finish(r)
}
