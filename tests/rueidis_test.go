package tests

import (
	"testing"
	"time"

	"github.com/redis/rueidis"

	"goredis/internal/testkit"
)

func TestRueidisCachesOnTheClient(t *testing.T) {
	for name, options := range map[string][]string{"opt-in": nil, "broadcast": {"PREFIX", "user:", "BCAST"}} {
		t.Run(name, func(t *testing.T) {
			server := testkit.Start(t)
			client, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: []string{server.Addr}, ClientTrackingOptions: options})
			testkit.Must(t, err)
			defer client.Close()
			read := func() (value string, cached bool) {
				result := client.DoCache(t.Context(), client.B().Get().Key("user:1").Cache(), time.Hour)
				if value, err = result.ToString(); !rueidis.IsRedisNil(err) {
					testkit.Must(t, err)
				}
				return value, result.IsCacheHit()
			}
			awaitCached := func(want string) {
				testkit.Eventually(t, "the cache holds "+want, func() bool {
					value, cached := read()
					return cached && value == want
				})
			}

			writer := server.Client()
			awaitCached("")
			for _, value := range []string{"first", "second"} {
				writer.Do("SET", "user:1", value)
				awaitCached(value)
			}
			writer.Do("FLUSHALL")
			awaitCached("")
		})
	}
}
