package tests

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"goredis/internal/testkit"
)

// withListServers runs a test under each mode of the loop.
func withListServers(t *testing.T, test func(t *testing.T, server *testkit.Server, c *testkit.Client)) {
	for _, threads := range []string{"1", "2"} {
		t.Run("io-threads "+threads, func(t *testing.T) {
			t.Parallel()
			server := testkit.Start(t, "io-threads", threads, "list-max-listpack-size", "16")
			test(t, server, server.Client())
		})
	}
}

func awaitListWaiters(t *testing.T, c *testkit.Client, n int) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprint(n, " clients are blocked"), func() bool { return c.Info("blocked_clients") == strconv.Itoa(n) })
}

func expectNextReply(t *testing.T, c *testkit.Client, want string) {
	t.Helper()
	if got := c.Receive().String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWaiterThatDisconnectsTakesNothing(t *testing.T) {
	withListServers(t, func(t *testing.T, server *testkit.Server, c *testkit.Client) {
		leaver, stayer := server.Client(), server.Client()
		leaver.Send("BLPOP", "q", "other", 0)
		leaver.Send("LPOP", "q")
		awaitListWaiters(t, c, 1)
		stayer.Send("BLPOP", "q", 0)
		awaitListWaiters(t, c, 2)
		testkit.Must(t, leaver.Conn.Close())
		awaitListWaiters(t, c, 1)

		c.Expect("RPUSH q a b", "2")
		expectNextReply(t, stayer, `["q", "a"]`)
		c.Expect("RPUSH other c", "1")
		c.Expect("EXISTS q other", "2")
	})
}

func TestPipelineResumesAfterABlockingPop(t *testing.T) {
	withListServers(t, func(t *testing.T, server *testkit.Server, c *testkit.Client) {
		waiter := server.Client()
		testkit.Must(t, waiter.Conn.Send([]byte("BLPOP q 0\r\nLPOP q\r\nBLPOP none 0.01\r\nBRPOP q 0\r\nPING\r\n")))
		awaitListWaiters(t, c, 1)
		c.Expect("RPUSH q a b c", "3")
		for _, want := range []string{`["q", "a"]`, `"b"`, "nil", `["q", "c"]`, "+PONG"} {
			expectNextReply(t, waiter, want)
		}
	})
}

func TestWaitersTimeOutSeparately(t *testing.T) {
	withListServers(t, func(t *testing.T, server *testkit.Server, c *testkit.Client) {
		patient, hasty := server.Client(), server.Client()
		patient.Send("BLMOVE", "q", "done", "LEFT", "LEFT", 3600)
		awaitListWaiters(t, c, 1)
		start := time.Now()
		hasty.Send("BLPOP", "q", "0.05")
		expectNextReply(t, hasty, "nil")
		if waited := time.Since(start); waited < 48*time.Millisecond {
			t.Errorf("a timeout of 50 ms ended after %v", waited)
		}
		c.Expect("RPUSH q a b", "2")
		expectNextReply(t, patient, `"a"`)
		hasty.Expect("LRANGE q 0 -1", `["b"]`)
	})
}

func TestWorkersGetEachJobOnce(t *testing.T) {
	const workers, jobs = 8, 2000
	withListServers(t, func(t *testing.T, server *testkit.Server, c *testkit.Client) {
		var running sync.WaitGroup
		taken := make([][]int, workers)
		for w := range workers {
			conn := server.Client().Conn
			running.Go(func() {
				for {
					reply, err := conn.Do("BRPOP", "jobs", "stop", "0")
					if err != nil || reply.IsError() {
						t.Errorf("worker %d: %v %v", w, reply, err)
						return
					}
					if reply.Items[0].Text == "stop" {
						return
					}
					taken[w] = append(taken[w], reply.Items[1].Int())
				}
			})
		}
		for job := 0; job < jobs; job += 4 {
			c.Do("LPUSH", "jobs", job, job+1, job+2, job+3)
		}
		for range workers {
			c.Do("LPUSH", "stop", "now")
		}
		running.Wait()

		all := slices.Sorted(slices.Values(slices.Concat(taken...)))
		if len(all) != jobs || len(slices.Compact(all)) != jobs {
			t.Errorf("%d jobs were taken, want each of %d once", len(all), jobs)
		}
		for w, own := range taken {
			if !slices.IsSorted(own) {
				t.Errorf("worker %d got its jobs out of order", w)
			}
		}
	})
}
