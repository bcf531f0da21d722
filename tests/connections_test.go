package tests

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/wire"
)

func inBothLoopModes(t *testing.T, test func(t *testing.T, threads string)) {
	for _, threads := range []string{"1", "2"} {
		t.Run("io-threads="+threads, func(t *testing.T) { test(t, threads) })
	}
}

func TestTenThousandConnectionsAreServed(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.StartBinary(t, "io-threads", threads, "save", "", "maxclients", "10001")
		clients := make([]*testkit.Client, 10_000)
		for i := range clients {
			clients[i] = server.Client()
			clients[i].Send("ECHO", i)
		}
		for i, c := range clients {
			if got := c.Receive(); got.Text != strconv.Itoa(i) {
				t.Fatalf("client %d got %s", i, got)
			}
		}
		if got := clients[0].Info("connected_clients"); got != "10000" {
			t.Errorf("connected_clients: %s", got)
		}
	})
}

// A descriptor is reused as soon as it is closed, so a late write for one client would reach another.
func TestClientsThatComeAndGoGetOnlyTheirOwnBytes(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.Start(t, "io-threads", threads)
		var visitors sync.WaitGroup
		for i := range 1000 {
			visitors.Go(func() {
				random := rand.New(rand.NewPCG(1, uint64(i)))
				for n := range 4 {
					if err := visit(server.Addr, fmt.Sprintf("<%d.%d>", i, n), random); err != nil {
						t.Error(err)
					}
				}
			})
		}
		visitors.Wait()
		c := server.Client()
		testkit.Eventually(t, "all have left", func() bool { return c.Info("connected_clients") == "1" })
	})
}

// visit asks for replies that bear its mark, reads some, and leaves with the others on their way.
func visit(addr, mark string, random *rand.Rand) error {
	conn, err := wire.Dial(addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	var requests []byte
	texts := make([]string, 1+random.IntN(4))
	for i := range texts {
		texts[i] = strings.Repeat(mark, 1<<random.IntN(13))
		requests = wire.AppendCommand(requests, "ECHO", texts[i])
	}
	endings := [][]string{{"BLPOP", mark, "0.001"}, {"QUIT"}, {"SUBSCRIBE", "news"}, {"PUBLISH", "news", mark}}
	requests = wire.AppendCommand(requests, endings[random.IntN(len(endings))]...)
	if err := conn.Send(requests[:len(requests)-random.IntN(2)]); err != nil {
		return err
	}
	for _, want := range texts[:random.IntN(len(texts)+1)] {
		if got, err := conn.Receive(); err != nil || got.Text != want {
			return errors.Join(err, fmt.Errorf("%s got %.50s", mark, got))
		}
	}
	return conn.Conn.(*net.TCPConn).SetLinger(random.IntN(2) - 1) // 0 leaves with a reset
}

func TestMaxclientsRefusesTheNewAndServesTheOld(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.Start(t, "io-threads", threads)
		old := server.Client()
		old.Do("CONFIG", "SET", "maxclients", 1)
		if got := server.Client().Receive().String(); got != "-ERR max number of clients reached" {
			t.Errorf("the second client got %s", got)
		}
		if got := old.Info("rejected_connections"); got != "1" {
			t.Errorf("rejected_connections: %s", got)
		}
		old.Do("CONFIG", "SET", "maxclients", 2)
		server.Client().Expect("PING", "+PONG")
	})
}

// startWith64Descriptors starts a server that inherits so many of them open.
func startWith64Descriptors(t *testing.T, taken int) *testkit.Server {
	script := fmt.Sprintf(`#!/usr/bin/env bash
for ((fd = 10; fd < 10 + %d; fd++)); do eval "exec $fd</dev/null"; done
ulimit -n 64
exec %q "$@"
`, taken, testkit.Binary(t))
	wrapper := writeFile(t, filepath.Join(t.TempDir(), "limited"), script)
	testkit.Must(t, os.Chmod(wrapper, 0o700))
	return testkit.StartProgram(t, wrapper, "save", "")
}

func TestWithoutDescriptorsTheNewAreRefusedAndTheOldServed(t *testing.T) {
	server := startWith64Descriptors(t, 30)
	var served []*testkit.Client
	for range 60 {
		c := server.Client()
		if reply, err := c.Conn.Do("PING"); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("a client was left waiting")
		} else if reply.Text == "PONG" {
			served = append(served, c)
		}
	}
	if len(served) == 0 || !strings.Contains(server.Process.Log(), "too many open files") {
		t.Fatalf("%d were served, and the descriptors should have run out", len(served))
	}
	for _, c := range served {
		c.Expect("QUIT", "+OK")
	}
	testkit.Eventually(t, "clients are accepted again", func() bool {
		reply, _ := server.Client().Conn.Do("PING")
		return reply.Text == "PONG"
	})
}

func TestClientsCannotUseUpTheDescriptors(t *testing.T) {
	server := startWith64Descriptors(t, 0)
	old := server.Client()
	old.Expect("CONFIG GET maxclients", `["maxclients", "32"]`)
	old.Expect("CONFIG SET maxclients 100", "-ERR CONFIG SET failed (possibly related to argument 'maxclients') - "+
		"The operating system is not able to handle the specified number of clients, try with 32")
	var crowd []*testkit.Client
	for range 100 {
		crowd = append(crowd, server.Client())
	}
	if got := crowd[99].Receive().String(); got != "-ERR max number of clients reached" {
		t.Errorf("the last client got %s", got)
	}
	crowd[0].Expect("PING", "+PONG")
	old.Expect("SAVE", "+OK")
}

func TestTimeoutClosesOnlyIdleClients(t *testing.T) {
	t.Parallel()
	server := testkit.Start(t, "timeout", "1")
	subscriber, blocked, idle := server.Client(), server.Client(), server.Client()
	subscriber.Do("SUBSCRIBE", "news")
	blocked.Send("BLPOP", "list", 0)
	if _, err := idle.Conn.Receive(); !errors.Is(err, io.EOF) {
		t.Fatalf("the idle client: %v", err)
	}
	c := server.Client()
	c.Expect("PUBLISH news hi", "1")
	c.Do("RPUSH", "list", "a")
	if got := blocked.Receive().String(); got != `["list", "a"]` {
		t.Errorf("the blocked client got %s", got)
	}
}

func TestThePortMovesOrStays(t *testing.T) {
	server, port := testkit.Start(t), testkit.FreePort(t)
	_, taken, err := net.SplitHostPort(testkit.Start(t).Addr)
	testkit.Must(t, err)
	c := server.Client()
	if c.Send("CONFIG", "SET", "port", taken); !c.Receive().IsError() {
		t.Error("a port that is in use was accepted")
	}
	server.Client().Expect("PING", "+PONG")

	c.Do("CONFIG", "SET", "port", port)
	server.Addr = "127.0.0.1:" + port
	if got := server.Client().Info("listener0"); got != "name=tcp,bind=127.0.0.1,port="+port {
		t.Errorf("listener0: %s", got)
	}
	c.Expect("PING", "+PONG")
}
