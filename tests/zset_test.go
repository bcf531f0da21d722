package tests

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"

	"goredis/internal/testkit"
)

// Pipelines on a set this big are rehearsed before they run, bad requests too.
func TestPipelinesOnABigSortedSet(t *testing.T) {
	const size = 210_000
	client := redis.NewClient(&redis.Options{Addr: testkit.Start(t).Addr})
	defer client.Close()
	ctx := t.Context()
	for from := 0; from < size; from += 1000 {
		members := make([]redis.Z, 1000)
		for i := range members {
			members[i] = redis.Z{Score: float64(from + i), Member: from + i}
		}
		if err := client.ZAdd(ctx, "z", members...).Err(); err != nil {
			t.Fatal(err)
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	pipe, want := client.Pipeline(), map[*redis.Cmd]string{}
	expect := func(reply any, args ...any) { want[pipe.Do(ctx, args...)] = fmt.Sprint(reply) }
	for range 300 {
		n := random.IntN(size - 10)
		member := strconv.Itoa(n)
		expect(n, "ZRANK", "z", member)
		expect([]int{n, n + 1}, "ZRANGE", "z", n, n+1)
		expect([]int{n + 1, n + 2}, "ZRANGEBYSCORE", "z", "("+member, "+inf", "LIMIT", 0, 2)
		expect([]int{n, n + 1}, "ZRANGE", "z", n, n+1, "BYSCORE")
		expect([]int{}, "ZRANGE", "z", size, size+5)
		expect(-1, "ZINCRBY", "z", -n-1, member)
		expect(0, "ZRANK", "z", member)
		expect(2, "ZREM", "z", member, n+1, "nobody")
		expect(2, "ZADD", "z", n, member, n+1, n+1)
		expect("ERR value is not a valid float", "ZADD", "z", "nan", member)
		expect("ERR invalid longitude,latitude pair 999.000000,0.000000", "GEOADD", "z", 999, 0, member)
		expect("ERR wrong number of arguments for 'zrank' command", "ZRANK", "z")
	}
	_, _ = pipe.Exec(ctx) // each command's own error is checked below
	for cmd, reply := range want {
		got, err := cmd.Result()
		if err != nil {
			got = err
		}
		if fmt.Sprint(got) != reply {
			t.Fatalf("%v: got %v, want %s", cmd.Args(), got, reply)
		}
	}
}
