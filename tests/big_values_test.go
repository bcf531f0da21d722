package tests

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/wire"
)

// Big values are read in place and sent from where they lie, so each reply must
// be the value as it was, whatever the same pipeline does to it next.
func TestPipelinesOfBigValues(t *testing.T) {
	c := testkit.Start(t).Client()
	random, values := rand.New(rand.NewPCG(3, 4)), map[string]string{}
	for round := range 40 {
		var requests []byte
		var want []string
		for i := range 40 {
			key, fill := strconv.Itoa(random.IntN(3)), string(rune('a'+(round+i)%26))
			value, found := values[key]
			switch choice := random.IntN(8); {
			case !found || choice == 0:
				values[key] = strings.Repeat(fill, []int{9000, 70_000, 70_000, 1_300_000}[random.IntN(4)])
				requests, want = wire.AppendCommand(requests, "SET", key, values[key]), append(want, "OK")
			case choice == 1:
				values[key] = fill + value[1:]
				requests, want = wire.AppendCommand(requests, "SETRANGE", key, "0", fill), append(want, strconv.Itoa(len(value)))
			case choice == 2:
				delete(values, key)
				requests, want = wire.AppendCommand(requests, "GETDEL", key), append(want, value)
			default:
				requests, want = wire.AppendCommand(requests, "GET", key), append(want, value)
			}
		}
		testkit.Must(t, c.Conn.Send(requests))
		for i := range want {
			if got := c.Receive(); got.Text != want[i] {
				t.Fatalf("round %d, request %d: got %.20q, want %.20q", round, i, got.Text, want[i])
			}
		}
	}
}

func TestABigValueMayExpireBetweenTwoReadsOfOnePipeline(t *testing.T) {
	c := testkit.Start(t, "enable-debug-command", "yes").Client()
	c.Expect("DEBUG SET-ACTIVE-EXPIRE 0", "+OK")
	value := strings.Repeat("v", 10_000)
	// The slow read in the middle gives the deadline time to pass.
	pipeline := slices.Concat(repeated(1, "GET", "k"), repeated(1, slices.Concat([]string{"MGET"}, slices.Repeat([]string{"x"}, 4000))...), repeated(1, "GET", "k"))
	for range 100 {
		c.Do("SET", "k", value, "PX", 1)
		for live := true; live; {
			testkit.Must(t, c.Conn.Send(pipeline))
			before, _, after := c.Receive().Text, c.Receive(), c.Receive().Text
			if live = after != ""; before != "" && before != value {
				t.Fatalf("got %.20q", before)
			}
		}
	}
}

func TestAPipelineOfBigReadsWaitsOnlyForAClientThatReads(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		const size, reads = 1 << 20, 100
		server := testkit.Start(t, "io-threads", threads)
		c, greedy := server.Client(), server.Client()
		c.Do("SETRANGE", "big", size-1, "x")
		// The other client's INCR gets its turn among the reads.
		pipeline := slices.Concat(repeated(1, "SET", "n", "0"), repeated(1, "RPUSH", "go", "1"), repeated(reads, "GET", "big"), repeated(1, "GETSET", "n", "done"))
		testkit.Must(t, c.Conn.Send([]byte("BLPOP go 0\r\nINCR n\r\n")))
		greedy.AwaitInfo("blocked_clients", "1")
		testkit.Must(t, greedy.Conn.Send(pipeline))
		if _, got := c.Receive(), c.Receive(); got.Int() != 1 {
			t.Fatalf("INCR ran after the whole pipeline: %s", got)
		}
		testkit.Eventually(t, "the pipeline ends though nothing was read", func() bool { return c.Do("GET", "n").Text == "done" })
		greedy.Receive()
		greedy.Receive()
		for range reads {
			if got := len(greedy.Receive().Text); got != size {
				t.Fatalf("a reply has %d bytes", got)
			}
		}
	})
}
