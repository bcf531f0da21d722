//go:build interop

package interop

import (
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/pressure"
)

func TestHitRateIsAtLeastThatOfRedis(t *testing.T) {
	for _, policy := range []string{"allkeys-lru", "allkeys-lfu"} {
		hitRate := func(start func(testing.TB, ...string) *testkit.Server) float64 {
			server := start(t, "save", "", "maxmemory", "4mb", "maxmemory-policy", policy)
			rate, err := pressure.ZipfHitRate(server.Client().Conn, 500_000, 200_000, 200)
			testkit.Must(t, err)
			return rate
		}
		ours, theirs := hitRate(testkit.Start), hitRate(testkit.StartRedis)
		if t.Logf("%s: %.4f against %.4f", policy, ours, theirs); ours < theirs {
			t.Errorf("%s hits less often than in Redis", policy)
		}
	}
}
