package replication

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
	"goredis/internal/wire"
)

func TestAFailedFullSyncLeavesTheOldData(t *testing.T) {
	for _, diskless := range []string{"yes", "no"} {
		t.Run("diskless="+diskless, func(t *testing.T) {
			t.Parallel()
			master, replica := start(t, "repl-diskless-sync", diskless), start(t)
			master.Write(1000, workload.New(1, workload.Redis88).Grow)
			replica.Do("SET", "old", 1)
			relay := testkit.NewRelay(t, master.addr)
			relay.CutAfter(50000)
			replica.Do("REPLICAOF", "127.0.0.1", testkit.Port(relay.Addr))
			replica.Do("CONFIG", "SET", "masterauth", "wrong") // so that the attempts after this one get nowhere
			testkit.Eventually(t, "the attempt has failed", func() bool { return replica.number("master_total_sync_attempts") > 1 })
			expectSyncs(t, master, 1, 0)
			replica.Expect("KEYS *", `["old"]`)
			replica.Do("CONFIG", "SET", "masterauth", "")
			expectSame(t, master, replica)
		})
	}
}

func TestPromotionCallsOffAFullSync(t *testing.T) {
	t.Parallel()
	master, replica := start(t), start(t, "key-load-delay", "1000000")
	master.Write(100, workload.New(1, workload.Redis88).Grow)
	replica.Do("SET", "old", 1)
	replica.Do("REPLICAOF", "127.0.0.1", testkit.Port(master.addr))
	replica.AwaitInfo("async_loading", "1")
	replica.Expect("REPLICAOF NO ONE", "+OK")
	replica.Do("CONFIG", "SET", "key-load-delay", 0)
	master.AwaitInfo("connected_slaves", "0")
	replica.Expect("DEBUG RELOAD", "+OK")
	replica.Expect("KEYS *", `["old"]`)
}

func TestASlowReplicaIsDroppedAlone(t *testing.T) {
	t.Parallel()
	master, slow, relay := pair(t, "client-output-buffer-limit", "replica 2mb 0 0")
	fast := start(t)
	fast.Follow(master.addr)
	resume := relay.Stall()
	defer resume()
	value := strings.Repeat("x", 256<<10)
	testkit.Eventually(t, "a replica is dropped", func() bool {
		master.Do("SET", "k", value)
		master.Expect("WAIT 1 0", "1")
		return master.number("client_output_buffer_limit_disconnections") == 1
	})
	testkit.Eventually(t, "its share of the buffer is freed", func() bool { return master.number("repl_backlog_histlen") < 3<<19 })
	resume()
	expectSame(t, master, fast, slow)
	expectSyncs(t, master, 3, 0)
}

func TestAReplicaGivesUpASilentMaster(t *testing.T) {
	t.Parallel()
	master, replica := start(t, "repl-ping-replica-period", "3600"), start(t, "repl-timeout", "1")
	replica.Follow(master.addr)
	testkit.Eventually(t, "the replica has come back", func() bool { return master.number("sync_partial_ok") > 0 })
}

func TestAMasterPingsAndGivesUpASilentReplica(t *testing.T) {
	t.Parallel()
	master := start(t, "repl-ping-replica-period", "1")
	silent := master.server.Client()
	silent.Do("PSYNC", "?", -1)
	testkit.Eventually(t, "a ping is in the stream", func() bool { return master.number("master_repl_offset") > 0 })
	master.Do("CONFIG", "SET", "repl-timeout", 1)
	master.AwaitInfo("connected_slaves", "0")
}

func TestAStalledSnapshotDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	master := start(t, "appendonly", "yes", "rdbcompression", "no")
	for i := range 64 {
		master.Do("SETRANGE", i, 400<<10, "x")
	}
	deaf := master.server.Client()
	deaf.Do("REPLCONF", "capa", "eof")
	deaf.Do("PSYNC", "?", -1)
	master.Do("CONFIG", "SET", "appendonly", "no")
	master.Do("CONFIG", "SET", "appendonly", "yes") // its base waits behind the replica's snapshot
	master.server.Stop()
}

func TestACommandThatFailsStopsTheLink(t *testing.T) {
	for _, request := range [][]any{{"ARSET", "a", 0, 1}, {"SET", "k", 1, "NEWOPTION"}, {"LPUSH", "k", 1}, {"SELECT", 99}} {
		t.Run(fmt.Sprint(request), func(t *testing.T) {
			t.Parallel()
			master, replica, relay := pair(t)
			master.Do("SET", "k", "before")
			master.Do(append([]any{"DEBUG", "REPLICATE"}, request...)...)
			master.Do("SET", "k", "after")
			replica.AwaitInfo("master_link_status", "down")
			if fault := replica.Info("master_link_stopped"); !strings.Contains(fault, fmt.Sprintf("%q", request[0])) {
				t.Errorf("the fault is %q", fault)
			}
			replica.Expect("GET k", `"before"`)
			replica.Follow(relay.Addr)
			expectSame(t, master, replica)
			expectSyncs(t, master, 2, 0)
		})
	}
}

// scriptedMaster accepts the handshake of each replica, and answers PSYNC with the given bytes.
func scriptedMaster(t *testing.T, answer string) (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			for input, synced := bufio.NewReader(conn), false; err == nil; {
				var request wire.Value
				if request, err = wire.Read(input); err == nil && !synced {
					synced = request.Strings()[0] == "PSYNC"
					fmt.Fprint(conn, map[bool]string{false: "+OK\r\n", true: answer}[synced])
				}
			}
			conn.Close()
		}
	}()
	return testkit.Port(listener.Addr().String())
}

var fullSync = "+FULLRESYNC " + strings.Repeat("a", 40) + " 0\r\n"

func TestAnUnknownTypeStopsTheLink(t *testing.T) {
	t.Parallel()
	replica := start(t)
	replica.Do("SET", "old", 1)
	file := "REDIS0011\xfe\x00\x7f\x01k\x01v\xff\x00\x00\x00\x00\x00\x00\x00\x00"
	replica.Do("REPLICAOF", "127.0.0.1", scriptedMaster(t, fmt.Sprintf("%s$%d\r\n%s", fullSync, len(file), file)))
	testkit.Eventually(t, "the link stops", func() bool { return strings.Contains(replica.Do("INFO").Field("master_link_stopped"), "type") })
	replica.Expect("KEYS *", `["old"]`)
}

func TestNonsenseFromAMasterIsRetried(t *testing.T) {
	for i, answer := range []string{"+CONTINUE\r\n", "+CONTINUE \r\n", "+FULLRESYNC x\r\n", "-LOADING\r\n", fullSync + "$\r\n", fullSync + "$-1\r\n"} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			replica := start(t)
			replica.Do("REPLICAOF", "127.0.0.1", scriptedMaster(t, answer))
			testkit.Eventually(t, "the attempt fails", func() bool { return replica.Do("ROLE").Strings()[3] == "connect" })
			if fault := replica.Do("INFO").Field("master_link_stopped"); fault != "" {
				t.Error(fault)
			}
		})
	}
}

func TestAReplicaThatSendsCommandsIsDropped(t *testing.T) {
	t.Parallel()
	master, _, _ := pair(t)
	rogue := master.server.Client()
	rogue.Expect("PSYNC "+master.Info("master_replid")+" 1", "+CONTINUE")
	rogue.Send("SET", "k", 1)
	master.AwaitInfo("connected_slaves", "1")
	master.Expect("GET k", "nil")
}
