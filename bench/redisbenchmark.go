package main

import (
	"encoding/csv"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"goredis/bench/load"
	"goredis/internal/testkit/process"
)

// redisBenchmarkClients is redis-benchmark's default.
const redisBenchmarkClients = 50

// redisBenchmarkJobs runs each default test of redis-benchmark. The client is the
// limit there, so the server's CPU time says more than the rate, and most with polling off.
func (b *bench) redisBenchmarkJobs() []job {
	var jobs []job
	for _, depth := range []int{1, 16} {
		for test := range strings.FieldsSeq(`ping_inline ping_mbulk set get incr lpush rpush lpop rpop sadd hset spop
			zadd zpopmin lrange_100 lrange_300 lrange_500 lrange_600 mset xadd`) {
			jobs = append(jobs, b.redisBenchmarkJob(test, depth))
		}
	}
	return jobs
}

func (b *bench) redisBenchmarkJob(test string, depth int) job {
	choice, elements := []string{"-t", test}, 0
	if n, isRange := strings.CutPrefix(test, "lrange_"); isRange {
		// With -t, the pushes that make the list would count as CPU time of the ranges.
		elements, _ = strconv.Atoi(n)
		choice = []string{"LRANGE", "mylist", "0", strconv.Itoa(elements - 1)}
	}
	requests := requestsIn(b.length, depth, elements)
	if test == "lpop" || test == "rpop" {
		elements = requests
	}
	return b.experimentJob(experiment{
		figures:  []figure{{fmt.Sprintf("redis-benchmark/%s -P %d", strings.ToUpper(test), depth), perSecond}},
		variants: pollingOnAndOff(),
		repeats:  true,
		measureCost: func(s *server) (rate, cpuNanos float64, err error) {
			if err := load.Fill(s.Addr, func(send load.Send) { fillForRedisBenchmark(send, elements) }); err != nil {
				return 0, 0, err
			}
			return runRedisBenchmark(s, requests, append([]string{"-P", strconv.Itoa(depth)}, choice...))
		},
	})
}

// requestsIn estimates how many requests redis-benchmark makes in a time, if each reply has so many elements.
func requestsIn(length time.Duration, depth, elements int) int {
	const perBatch, perRequest, perElement = 11 * time.Microsecond, 400 * time.Nanosecond, 50 * time.Nanosecond
	batches := length / (perBatch + time.Duration(depth)*(perRequest+time.Duration(elements)*perElement))
	return max(int(batches), redisBenchmarkClients) * depth
}

// fillForRedisBenchmark makes what its earlier tests would have left, so that a test run alone does not miss.
func fillForRedisBenchmark(send load.Send, elements int) {
	const step = 100
	send("SET", "key:__rand_int__", "xxx")
	send("DEL", "mylist", "mystream")
	push := append([]string{"RPUSH", "mylist"}, slices.Repeat([]string{"xxx"}, step)...)
	for ; elements > 0; elements -= step {
		send(push...)
	}
}

func runRedisBenchmark(s *server, requests int, args []string) (rate, cpuNanos float64, err error) {
	program, err := process.Install("redis", "redis-benchmark")
	if err != nil {
		return 0, 0, err
	}
	args = append([]string{"-h", "127.0.0.1", "-p", s.Port, "--csv", "-n", strconv.Itoa(requests)}, args...)
	cpu := s.cpuNanos()
	out, err := exec.Command(program, args...).CombinedOutput()
	cpu = s.cpuNanos() - cpu
	table, csvErr := csv.NewReader(strings.NewReader(string(out))).ReadAll()
	if err != nil || csvErr != nil || len(table) != 2 {
		return 0, 0, fmt.Errorf("redis-benchmark printed %q", out)
	}
	rate, err = strconv.ParseFloat(table[1][1], 64)
	return rate, cpu / float64(requests), err
}
