// Package pressure has the loads that try a server's use of memory. The tests run
// them small, and the benchmark at full size.
package pressure

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"

	"goredis/internal/testkit/wire"
)

// Key returns the name of a load's nth key.
func Key(n int) string { return "key:" + strconv.Itoa(1e8 + n)[1:] }

// ShiftSizes writes about stageBytes of new keys at each of several value sizes
// from 100 B to 5 KB, so that each stage needs other size classes than the last.
// Meanwhile it reads some of the older keys, which keeps their slabs from emptying.
func ShiftSizes(send func(args ...string), stageBytes int) {
	random, written := rand.New(rand.NewPCG(1, 2)), 0
	for _, size := range []int{100, 300, 1000, 2500, 5000} {
		value, older := strings.Repeat("v", size), written
		for range stageBytes / size {
			send("SET", Key(written), value)
			if written++; older > 0 {
				send("GET", Key(random.IntN(older)))
			}
		}
	}
}

// DeleteMost deletes a random nine tenths of the first count keys.
func DeleteMost(send func(args ...string), count int) {
	for _, n := range rand.New(rand.NewPCG(3, 4)).Perm(count)[count/10:] {
		send("DEL", Key(n))
	}
}

// ZipfHitRate uses the server as a cache: it reads keys of Zipf's distribution, and
// sets those that it misses. It returns the share of hits in the second half of the reads.
func ZipfHitRate(conn *wire.Conn, keys, reads, valueBytes int) (float64, error) {
	const depth = 200
	zipf := rand.NewZipf(rand.New(rand.NewPCG(5, 6)), 1.01, 1, uint64(keys-1))
	value, rounds := strings.Repeat("v", valueBytes), reads/depth
	hits, counted := 0, 0
	for round := range rounds {
		var gets, sets [][]string
		for range depth {
			gets = append(gets, []string{"GET", Key(int(zipf.Uint64()))})
		}
		replies, err := Pipeline(conn, gets)
		for i, reply := range replies {
			if reply.Text != value {
				sets = append(sets, []string{"SET", gets[i][1], value})
			}
		}
		if err == nil {
			_, err = Pipeline(conn, sets)
		}
		if err != nil {
			return 0, err
		}
		if round >= rounds/2 {
			hits, counted = hits+depth-len(sets), counted+depth
		}
	}
	return float64(hits) / float64(counted), nil
}

// Pipeline sends commands together and returns their replies. None may fail.
func Pipeline(conn *wire.Conn, commands [][]string) (replies []wire.Value, err error) {
	var requests []byte
	for _, args := range commands {
		requests = wire.AppendCommand(requests, args...)
	}
	for err = conn.Send(requests); err == nil && len(replies) < len(commands); {
		var reply wire.Value
		if reply, err = conn.Receive(); reply.IsError() {
			err = errors.New(reply.Text)
		}
		replies = append(replies, reply)
	}
	return replies, err
}
