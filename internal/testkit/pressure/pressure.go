// Package pressure has the loads that try a server's use of memory. The tests run
// them small, and the benchmark at full size.
package pressure

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"

	"goredis/internal/wire"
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
		replies, err := Pipeline(conn, 0, gets)
		for i, reply := range replies {
			if reply.Text != value {
				sets = append(sets, []string{"SET", gets[i][1], value})
			}
		}
		if err == nil {
			_, err = Pipeline(conn, 0, sets)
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

// Batched sends the commands of fill in pipelines. One that is refused for lack of
// memory is sent again, up to retries times, and none may fail otherwise.
func Batched(conn *wire.Conn, retries int, fill func(send func(args ...string))) (err error) {
	const depth = 100
	var batch [][]string
	flush := func() {
		if err == nil {
			_, err = Pipeline(conn, retries, batch)
		}
		batch = batch[:0]
	}
	fill(func(args ...string) {
		if batch = append(batch, args); len(batch) == depth {
			flush()
		}
	})
	flush()
	return err
}

// Pipeline is [Batched] for commands that are sent all together. It returns their replies.
func Pipeline(conn *wire.Conn, retries int, commands [][]string) (replies []wire.Value, err error) {
	var requests []byte
	for _, args := range commands {
		requests = wire.AppendCommand(requests, args...)
	}
	replies, err = make([]wire.Value, len(commands)), conn.Send(requests)
	for i := 0; i < len(replies) && err == nil; i++ {
		replies[i], err = conn.Receive()
	}
	for i := range replies {
		reply := &replies[i]
		for left := retries; left > 0 && err == nil && reply.IsError() && strings.HasPrefix(reply.Text, "OOM"); left-- {
			*reply, err = conn.Do(commands[i]...)
		}
		if err == nil && reply.IsError() {
			err = errors.New(reply.Text)
		}
	}
	return replies, err
}
