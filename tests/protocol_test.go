package tests

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"goredis/internal/testkit"
)

// inBothModes runs a test with the default loop and with I/O threads.
func inBothModes(t *testing.T, test func(t *testing.T, server *testkit.Server), settings ...string) {
	t.Helper()
	for _, threads := range []string{"1", "2"} {
		t.Run("io-threads="+threads, func(t *testing.T) {
			t.Parallel()
			test(t, testkit.Start(t, append([]string{"io-threads", threads}, settings...)...))
		})
	}
}

func dialRaw(t *testing.T, network, addr string) net.Conn {
	t.Helper()
	conn, err := net.Dial(network, addr)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	testkit.Must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

// converse sends the pieces one write each, and returns all that comes back until the server closes.
func converse(t *testing.T, conn net.Conn, pieces ...string) string {
	t.Helper()
	for _, piece := range pieces {
		_, err := io.WriteString(conn, piece)
		testkit.Must(t, err)
	}
	replies, err := io.ReadAll(conn)
	testkit.Must(t, err)
	return string(replies)
}

func TestConversations(t *testing.T) {
	inBothModes(t, func(t *testing.T, server *testkit.Server) {
		for _, c := range []struct {
			name   string
			pieces []string
			want   string
		}{
			{"a byte at a time", strings.Split("*2\r\n$4\r\nECHO\r\n$2\r\nhi\r\nQUIT\r\n", ""), "$2\r\nhi\r\n+OK\r\n"},
			{"nothing runs after QUIT", []string{"QUIT\r\nSET after 1\r\n"}, "+OK\r\n"},
			{"a protocol error is answered", []string{"PING\r\n*1\r\n$x\r\nSET after 1\r\n"}, "+PONG\r\n-ERR Protocol error: invalid bulk length\r\n"},
			{"a pipeline waits behind a blocked command", []string{"BLPOP q 0.02\r\nPING\r\n", "ECHO a\r\n*x\r\n"},
				"*-1\r\n+PONG\r\n$1\r\na\r\n-ERR Protocol error: invalid multibulk length\r\n"},
			{"a web page's request is cut off", []string{"POST / HTTP/1.1\r\nHost: x\r\n\r\nSET after 1\r\n"}, ""},
			{"a long pipeline", []string{strings.Repeat("PING\r\n", 50000), "QUIT\r\n"}, strings.Repeat("+PONG\r\n", 50000) + "+OK\r\n"},
		} {
			if got := converse(t, dialRaw(t, "tcp", server.Addr), c.pieces...); got != c.want {
				t.Errorf("%s: got %.200q, want %.200q", c.name, got, c.want)
			}
		}
		server.Client().Expect("EXISTS after", "0")
	})
}

func TestARequestFollowedByEndOfInputIsAnswered(t *testing.T) {
	inBothModes(t, func(t *testing.T, server *testkit.Server) {
		for i := range 50 {
			conn := dialRaw(t, "tcp", server.Addr)
			_, err := io.WriteString(conn, "INCR n\r\n")
			testkit.Must(t, err)
			testkit.Must(t, conn.(*net.TCPConn).CloseWrite())
			if got, want := converse(t, conn), fmt.Sprintf(":%d\r\n", i+1); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func TestABigValueGoesThereAndBack(t *testing.T) {
	value := strings.Repeat("0123456789abcdef", 1<<20)
	inBothModes(t, func(t *testing.T, server *testkit.Server) {
		bulk := fmt.Sprintf("$%d\r\n%s\r\n", len(value), value)
		if converse(t, dialRaw(t, "tcp", server.Addr), "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n", bulk, "GET k\r\nQUIT\r\n") != "+OK\r\n"+bulk+"+OK\r\n" {
			t.Fatal("the value changed")
		}
	})
}

func TestUnixSocket(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	testkit.Start(t, "unixsocket", path)
	if got := converse(t, dialRaw(t, "unix", path), "PING\r\nQUIT\r\n"); got != "+PONG\r\n+OK\r\n" {
		t.Fatalf("got %q", got)
	}
}

func TestASubscriberThatStopsReadingIsCutOff(t *testing.T) {
	inBothModes(t, func(t *testing.T, server *testkit.Server) {
		stalled, reading, publisher := server.Client(), server.Client(), server.Client()
		stalled.Do("SUBSCRIBE", "news")
		reading.Do("SUBSCRIBE", "news")
		message := strings.Repeat("x", 100000)
		testkit.Eventually(t, "one subscriber is left", func() bool {
			for range 10 {
				publisher.Do("PUBLISH", "news", message)
				if got := reading.Receive().Strings(); got[2] != message {
					t.Fatal("the reading subscriber got a wrong message")
				}
			}
			return publisher.Info("pubsub_clients") == "1"
		})
		if got := publisher.Info("client_output_buffer_limit_disconnections"); got != "1" {
			t.Errorf("%s disconnections are counted", got)
		}
	}, "client-output-buffer-limit", "pubsub 1mb 0 0")
}

func TestInputPastItsLimitEndsOnlyThatClient(t *testing.T) {
	inBothModes(t, func(t *testing.T, server *testkit.Server) {
		other := server.Client()
		for i, start := range []string{"*1\r\n$9000000\r\n", "BLPOP q 0\r\n", "MULTI\r\n"} {
			// The server may close before all of it is written.
			_, _ = io.WriteString(dialRaw(t, "tcp", server.Addr), start+strings.Repeat("ECHO "+strings.Repeat("x", 1000)+"\r\n", 2000))
			testkit.Eventually(t, "the client is closed", func() bool {
				return other.Info("client_query_buffer_limit_disconnections") == fmt.Sprint(i+1) && other.Info("connected_clients") == "1"
			})
		}
	}, "client-query-buffer-limit", "1mb")
}

func TestKeysExpireUntouched(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Expect("SET far 1 EX 100000", "+OK")
	c.Expect("SET near 1 PX 5", "+OK")
	testkit.Eventually(t, "the due key goes", func() bool { return c.Do("DBSIZE").Int() == 1 })
}

func TestAnIdleServerWakesForADeadline(t *testing.T) {
	t.Parallel()
	c := testkit.Start(t).Client()
	c.Expect("CONFIG SET notify-keyspace-events Ex", "+OK")
	c.Expect("SET late 1 PX 3100", "+OK") // by then the loop dozes
	c.Do("SUBSCRIBE", "__keyevent@0__:expired")
	if got := c.Receive().Strings(); got[2] != "late" {
		t.Fatalf("got %q", got)
	}
}
