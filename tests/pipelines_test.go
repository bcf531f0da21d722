package tests

import (
	"bytes"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/wire"
)

func repeated(count int, args ...string) []byte {
	return bytes.Repeat(wire.AppendCommand(nil, args...), count)
}

func sendAndEndInput(t *testing.T, c *testkit.Client, requests []byte) {
	t.Helper()
	testkit.Must(t, c.Conn.Send(requests))
	testkit.Must(t, c.Conn.Conn.(*net.TCPConn).CloseWrite())
}

func awaitClients(t *testing.T, c *testkit.Client, count int) {
	t.Helper()
	c.AwaitInfo("connected_clients", strconv.Itoa(count))
}

func TestAPipelineOutlivesItsInputWhileItWaitsForASync(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.Start(t, "io-threads", threads, "dir", t.TempDir(), "appendonly", "yes", "appendfsync", "always")
		c := server.Client()
		sendAndEndInput(t, server.Client(), repeated(20_000, "INCR", "n"))
		testkit.Eventually(t, "every request has run", func() bool { return c.Do("GET", "n").Int() == 20_000 })
		awaitClients(t, c, 1)
	})
}

func TestAPipelineOutlivesItsInputBehindABusyScriptButNotABlock(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.Start(t, "io-threads", threads, "busy-reply-threshold", "1")
		c, sender := server.Client(), server.Client()
		sendAndEndInput(t, sender, []byte("EVAL 'for i = 1, 5e6 do end' 0\r\nINCR n\r\nBLPOP list 0\r\nINCR n\r\n"))
		if got := sender.Receive().String() + " " + sender.Receive().String(); got != "nil 1" {
			t.Errorf("the replies are %s", got)
		}
		awaitClients(t, c, 1)
		c.Expect("GET n", `"1"`)
	})
}

func TestShutdownFromAResumedPipeline(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.Start(t, "io-threads", threads)
		c, sender := server.Client(), server.Client()
		id := sender.Do("CLIENT", "ID").Text
		for i, request := range []string{"BLPOP list 0\r\n", "PING\r\n", "SHUTDOWN\r\n"} {
			testkit.Must(t, sender.Conn.Send([]byte(request)))
			testkit.Eventually(t, "the request is read", func() bool {
				return slices.Contains(strings.Fields(c.Do("CLIENT", "LIST", "ID", id).Text), "read-events="+strconv.Itoa(i+2))
			})
		}
		c.Send("RPUSH", "list", "x")
		if got := sender.Receive().String() + " " + sender.Receive().String(); got != `["list", "x"] +PONG` {
			t.Errorf("the replies are %s", got)
		}
		server.Stop()
	})
}

func TestNothingRunsOnceTheOutputHasOverflowed(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.Start(t, "io-threads", threads, "client-output-buffer-limit", "normal 1mb 0 0")
		c := server.Client()
		c.Do("SETRANGE", "big", 4<<20, "x")
		greedy := server.Client()
		testkit.Must(t, greedy.Conn.Send(append(repeated(100, "GET", "big"), "SET after 1\r\n"...)))
		c.AwaitInfo("client_output_buffer_limit_disconnections", "1")
		c.Expect("EXISTS after", "0")
	})
}

func TestAnEndlessReplyThatNobodyGetsEnds(t *testing.T) {
	c := testkit.Start(t, "client-output-buffer-limit", "normal 1mb 0 0").Client()
	c.Expect("SADD set member", "1")
	c.Send("CLIENT", "REPLY", "SKIP")
	c.Send("SRANDMEMBER", "set", "-1000000000000")
	c.Expect("PING", "+PONG")
}

func TestThreadsDoNotReadALongPipelineFarAhead(t *testing.T) {
	server := testkit.Start(t, "io-threads", "2", "client-query-buffer-limit", "8mb", "enable-debug-command", "yes")
	c := server.Client()
	c.Send("DEBUG", "SLEEP", "0.3")
	testkit.Must(t, c.Conn.Send(repeated(3000, "SET", "k", strings.Repeat("v", 10_000))))
	for range 1 + 3000 {
		if got := c.Receive(); got.Text != "OK" {
			t.Fatal(got)
		}
	}
}
