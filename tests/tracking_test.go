package tests

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/wire"
)

func TestTrackingRedirect(t *testing.T) {
	server := testkit.Start(t)
	c, listener, writer := server.Client(), server.Client(), server.Client()
	id := listener.Do("CLIENT", "ID").Int()
	listener.Do("SUBSCRIBE", "__redis__:invalidate")
	c.Do("HELLO", 3)
	c.Do("CLIENT", "TRACKING", "ON", "REDIRECT", id)
	c.Expect("CLIENT GETREDIR", fmt.Sprint(id))

	c.Do("MULTI")
	c.Do("SET", "brief", "v", "PX", 1)
	c.Do("GET", "brief")
	c.Do("EXEC")
	expectNext(t, listener, `["message", "__redis__:invalidate", ["brief"]]`)
	writer.Do("SWAPDB", 0, 1)
	expectNext(t, listener, `["message", "__redis__:invalidate", nil]`)

	c.Do("GET", "k")
	writer.Do("CLIENT", "KILL", "ID", id)
	testkit.Eventually(t, "the listener is gone", func() bool { return writer.Info("pubsub_clients") == "0" })
	writer.Do("SET", "k", "v")
	expectNext(t, c, fmt.Sprintf(`>["tracking-redir-broken", %d]`, id))
}

func TestTrackingForgetsClientsThatLeave(t *testing.T) {
	server := testkit.Start(t)
	c := server.Client()
	c.Do("CLIENT", "TRACKING", "ON")
	for range 40 {
		passing := server.Client()
		passing.Do("CLIENT", "TRACKING", "ON")
		passing.Do("GET", "constant")
		passing.Do("RESET")
	}
	c.AwaitInfo("tracking_total_items", "1")
	c.Do("CLIENT", "TRACKING", "OFF")
	c.AwaitInfo("tracking_total_keys", "0")
}

// cachingClient keeps what it reads until it is told otherwise.
type cachingClient struct {
	*testkit.Client
	cache map[string]string
}

func (c *cachingClient) do(args ...any) wire.Value {
	c.Send(args...)
	for {
		reply := c.Receive()
		if reply.Kind != '>' {
			return reply
		}
		if reply.Items[1].Null {
			clear(c.cache)
		}
		for _, key := range reply.Items[1].Strings() {
			delete(c.cache, key)
		}
	}
}

func TestNoCacheGoesStale(t *testing.T) {
	server := testkit.Start(t, "tracking-table-max-keys", "12")
	random, truth := rand.New(rand.NewPCG(3, 4)), server.Client()
	clients := make([]*cachingClient, 5)
	for i := range clients {
		clients[i] = &cachingClient{server.Client(), map[string]string{}}
		clients[i].do("HELLO", 3)
		if i == 0 {
			clients[i].do("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", "key:")
		} else {
			clients[i].do("CLIENT", "TRACKING", "ON")
		}
	}
	hits := 0
	for step := range 2500 {
		c, key := clients[random.IntN(len(clients))], fmt.Sprint("key:", random.IntN(20))
		switch choice := random.IntN(200); {
		case choice == 0:
			c.do("FLUSHALL")
		case choice < 20:
			c.do("SET", key, step)
		case choice < 25:
			c.do("RENAME", key, fmt.Sprint("key:", random.IntN(20)))
		case choice < 30:
			c.do("EVAL", "return redis.call('DEL', KEYS[1])", 1, key)
		default:
			c.do("PING")
			cached, hit := c.cache[key]
			if !hit {
				value := c.do("GET", key).Text
				c.cache[key] = value
			} else if hits++; cached != truth.Do("GET", key).Text {
				t.Fatalf("step %d: %s is stale", step, key)
			}
		}
	}
	if hits < 200 {
		t.Errorf("only %d reads came from a cache", hits)
	}
	truth.AwaitInfo("tracking_clients", "5")
	truth.Do("CONFIG", "SET", "tracking-table-max-keys", 1)
	truth.AwaitInfo("tracking_total_keys", "1")
}
