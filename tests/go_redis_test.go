package tests

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"goredis/internal/testkit"
)

// TestGoRedis drives the server with the go-redis client, handshake included.
func TestGoRedis(t *testing.T) {
	for _, protocol := range []int{2, 3} {
		t.Run(fmt.Sprint("resp", protocol), func(t *testing.T) {
			ctx := t.Context()
			c := redis.NewClient(&redis.Options{Addr: testkit.Start(t).Addr, Protocol: protocol, DB: 3, ClientName: "shop"})
			defer c.Close()

			var (
				name   *redis.StringCmd
				cart   *redis.MapStringStringCmd
				scores *redis.ZSliceCmd
				member *redis.BoolCmd
				ttl    *redis.DurationCmd
			)
			_, err := c.Pipelined(ctx, func(p redis.Pipeliner) error {
				p.Set(ctx, "session", "\x00binary\r\n", time.Hour)
				p.HSet(ctx, "cart", "tea", 2, "milk", 1)
				p.ZAdd(ctx, "scores", redis.Z{Score: 1.5, Member: "a"}, redis.Z{Score: 3, Member: "b"})
				p.SAdd(ctx, "tags", "x", 7)
				name, cart, ttl = p.ClientGetName(ctx), p.HGetAll(ctx, "cart"), p.TTL(ctx, "session")
				scores, member = p.ZRevRangeWithScores(ctx, "scores", 0, -1), p.SIsMember(ctx, "tags", 7)
				return nil
			})
			testkit.Must(t, err)
			if name.Val() != "shop" || !member.Val() || ttl.Val().Round(time.Hour) != time.Hour ||
				!maps.Equal(cart.Val(), map[string]string{"tea": "2", "milk": "1"}) ||
				!slices.Equal(scores.Val(), []redis.Z{{Score: 3, Member: "b"}, {Score: 1.5, Member: "a"}}) {
				t.Errorf("unexpected replies:\n%v\n%v\n%v\n%v\n%v", name, member, ttl, cart, scores)
			}
			if got := c.Get(ctx, "session"); got.Val() != "\x00binary\r\n" {
				t.Error(got)
			}
			if got := c.Get(ctx, "absent"); !errors.Is(got.Err(), redis.Nil) {
				t.Error(got)
			}
			if got := c.Incr(ctx, "cart"); !redis.HasErrorPrefix(got.Err(), "WRONGTYPE") {
				t.Error(got)
			}

			scan := c.Scan(ctx, 0, "s*", 1).Iterator()
			if keys := slices.Sorted(scan.Vals(ctx)); !slices.Equal(slices.Compact(keys), []string{"scores", "session"}) {
				t.Errorf("SCAN found %q: %v", keys, scan.Err())
			}

			popped := make(chan *redis.StringSliceCmd)
			go func() { popped <- c.BRPop(ctx, time.Minute, "jobs") }()
			testkit.Eventually(t, "the worker blocks", func() bool { return c.InfoMap(ctx).Item("Clients", "blocked_clients") == "1" })
			testkit.Must(t, c.LPush(ctx, "jobs", "mail").Err())
			if got := <-popped; !slices.Equal(got.Val(), []string{"jobs", "mail"}) {
				t.Error(got)
			}
		})
	}
}
