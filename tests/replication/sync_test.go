// Package replication tests masters and replicas that are all goredis, or a script standing in for one.
package replication

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
)

// A node is a server and a connection to it.
type node struct {
	*testkit.Client
	server *testkit.Server
	addr   string
}

func start(t *testing.T, settings ...string) node {
	t.Helper()
	s := testkit.Start(t, append([]string{"repl-diskless-sync-delay", "0", "enable-debug-command", "yes"}, settings...)...)
	return node{s.Client(), s, s.Addr}
}

// pair returns a master, and a replica that follows it through a relay.
func pair(t *testing.T, settings ...string) (master, replica node, relay *testkit.Relay) {
	t.Helper()
	master, replica = start(t, settings...), start(t, settings...)
	relay = testkit.NewRelay(t, master.addr)
	replica.Follow(relay.Addr)
	master.Expect("WAIT 1 0", "1")
	return master, replica, relay
}

func (n node) number(field string) int {
	value, _ := strconv.Atoi(n.Info(field))
	return value
}

func expectSame(t *testing.T, master node, replicas ...node) {
	t.Helper()
	for _, replica := range replicas {
		replica.CatchUp(master.Client)
		replica.Expect("DEBUG DIGEST", master.Do("DEBUG", "DIGEST").String())
	}
}

func expectSyncs(t *testing.T, master node, full, partial int) {
	t.Helper()
	if gotFull, gotPartial := master.number("sync_full"), master.number("sync_partial_ok"); gotFull != full || gotPartial != partial {
		t.Errorf("%d full and %d partial syncs, want %d and %d", gotFull, gotPartial, full, partial)
	}
}

func TestAChainEndsEqualUnderWritesAndCuts(t *testing.T) {
	for seed, settings := range [][]string{{"repl-diskless-sync", "yes"}, {"repl-diskless-sync", "no"}, {"io-threads", "2"}} {
		t.Run(strings.Join(settings, "="), func(t *testing.T) {
			t.Parallel()
			settings = append(settings, "repl-backlog-size", "64mb")
			master, middle, last := start(t, append(settings, "rdb-key-save-delay", "100")...), start(t, settings...), start(t)
			writes, random := workload.New(uint64(seed), workload.Redis88), rand.New(rand.NewPCG(uint64(seed), 1))
			master.Write(500, writes.Grow)
			relay := testkit.NewRelay(t, master.addr)
			for _, link := range []struct {
				node
				to string
			}{{middle, relay.Addr}, {last, middle.addr}} {
				for link.Do("REPLICAOF", "127.0.0.1", testkit.Port(link.to)); link.Info("master_link_status") != "up"; {
					master.Write(5, writes.Next)
				}
			}
			for range 10 {
				relay.CutAfter(1000 + random.IntN(20000))
				master.Write(50, writes.Next)
				master.Do("MULTI")
				master.Write(50, writes.Next)
				master.Do("EXEC")
				middle.CatchUp(master.Client)
			}
			expectSame(t, master, middle, last)
			if master.number("sync_full") != 1 || master.number("sync_partial_ok") < 5 {
				t.Error(master.Do("INFO", "stats").Text)
			}
			expectSyncs(t, middle, 1, 0)
		})
	}
}

func TestAGapBeyondTheBacklogTakesAFullSync(t *testing.T) {
	t.Parallel()
	master, replica, relay := pair(t, "repl-backlog-size", "16kb")
	resume := relay.Stall()
	defer resume()
	master.Do("SET", "big", strings.Repeat("x", 100<<10))
	testkit.Eventually(t, "the backlog has moved on", func() bool { return master.number("repl_backlog_first_byte_offset") > 1000 })
	relay.Cut()
	resume()
	expectSame(t, master, replica)
	expectSyncs(t, master, 2, 0)
}

func TestReplicasShareASnapshot(t *testing.T) {
	t.Parallel()
	master := start(t, "repl-diskless-sync-delay", "1000", "repl-diskless-sync-max-replicas", "2")
	master.Write(300, workload.New(1, workload.Redis88).Grow)
	first := start(t, "replicaof", "127.0.0.1 "+testkit.Port(master.addr))
	testkit.Eventually(t, "the first waits", func() bool { return strings.Contains(master.Do("INFO").Field("slave0"), "wait_bgsave") })
	second := start(t, "replicaof", "127.0.0.1 "+testkit.Port(master.addr))
	expectSame(t, master, first, second)
}

func TestPromotionKeepsTheHistory(t *testing.T) {
	t.Parallel()
	old, heir, _ := pair(t)
	sibling := start(t)
	sibling.Follow(old.addr)
	old.Do("SELECT", 3)
	old.Do("SET", "k", "before")
	expectSame(t, old, heir, sibling)

	heir.Expect("REPLICAOF NO ONE", "+OK")
	heir.Expect("SET k after", "+OK")
	if got, want := heir.Info("master_replid2"), old.Info("master_replid"); got != want {
		t.Errorf("master_replid2 is %s, want %s", got, want)
	}
	sibling.Follow(heir.addr)
	old.Follow(heir.addr)
	expectSame(t, heir, sibling, old)
	expectSyncs(t, heir, 0, 2)
}

func TestAMasterThatWroteOnCannotContinue(t *testing.T) {
	t.Parallel()
	old, heir, _ := pair(t)
	heir.Do("REPLICAOF", "NO", "ONE")
	old.Do("SET", "lost", 1)
	heir.Do("SET", "kept", strings.Repeat("x", 1000))
	old.Follow(heir.addr)
	expectSame(t, heir, old)
	expectSyncs(t, heir, 1, 0)
}

func TestARestartedReplicaContinuesFromItsDump(t *testing.T) {
	t.Parallel()
	master := start(t)
	settings := []string{"dir", t.TempDir(), "save", "3600 1", "appendonly", "no", "replicaof", "127.0.0.1 " + testkit.Port(master.addr)}
	replica := start(t, settings...)
	replica.CatchUp(master.Client)
	master.Do("SELECT", 5)
	master.Do("INCR", "n")
	replica.CatchUp(master.Client)
	replica.server.Stop()
	master.Do("INCR", "n")
	expectSame(t, master, start(t, settings...))
	expectSyncs(t, master, 1, 1)
}

func TestAReplicasLogHoldsTheCopyAndTheStream(t *testing.T) {
	t.Parallel()
	settings := []string{"dir", t.TempDir(), "appendonly", "yes"}
	master, replica := start(t), start(t, settings...)
	replica.Do("SET", "old", 1)
	master.Do("SET", "copied", 1)
	replica.Follow(master.addr)
	master.Do("SET", "streamed", 1)
	master.Expect("WAITAOF 0 1 0", "[0, 1]")
	replica.server.Stop()
	start(t, settings...).Expect("MGET old copied streamed", `[nil, "1", "1"]`)
}

func TestAReplicaHidesWhatIsDueAndLeavesItToTheMaster(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t)
	master.Do("DEBUG", "SET-ACTIVE-EXPIRE", 0)
	master.Do("EVAL", `redis.call('SET', 'k', 1, 'PX', 1) redis.call('INCR', 'k')
		redis.call('HSET', 'h', 'due', 1, 'live', 2) redis.call('HPEXPIRE', 'h', 1, 'FIELDS', 1, 'due')`, 0)
	replica.CatchUp(master.Client)
	replica.Do("DEBUG", "SLEEP", 0.01)
	replica.Expect("GET k", "nil")
	replica.Expect("HGETALL h", `["live", "2"]`)
	replica.Expect("DBSIZE", "2")
	replica.Expect("HLEN h", "2")

	master.Do("DEBUG", "SET-ACTIVE-EXPIRE", 1)
	testkit.Eventually(t, "the master's deletions arrive", func() bool { return replica.Do("DBSIZE").Int()+replica.Do("HLEN", "h").Int() == 2 })
}

func TestALateStreamStillFindsItsKeys(t *testing.T) {
	t.Parallel()
	master, replica, relay := pair(t)
	resume := relay.Stall()
	defer resume()
	master.Do("EVAL", `redis.call('SET', 'n', 5, 'PX', 1) redis.call('INCR', 'n') redis.call('PERSIST', 'n')`, 0)
	master.Do("DEBUG", "SLEEP", 0.01)
	resume()
	replica.CatchUp(master.Client)
	replica.Expect("GET n", `"6"`)
}

func TestFunctionsAndMessagesReachAReplica(t *testing.T) {
	t.Parallel()
	master, replica := start(t), start(t)
	library := "#!lua name=%s\nredis.register_function{function_name='%[1]s', callback=function() return 7 end, flags={'no-writes'}}"
	master.Do("FUNCTION", "LOAD", fmt.Sprintf(library, "copied"))
	replica.Follow(master.addr)
	listener := replica.server.Client()
	listener.Do("SUBSCRIBE", "news")
	master.Do("FUNCTION", "LOAD", fmt.Sprintf(library, "streamed"))
	master.Do("PUBLISH", "news", "hello")
	if got := listener.Receive().String(); got != `["message", "news", "hello"]` {
		t.Error(got)
	}
	replica.Expect("FCALL copied 0", "7")
	replica.Expect("FCALL streamed 0", "7")
}

func TestTheBacklogIsFreedWhenNoReplicaReturns(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t, "repl-backlog-ttl", "1")
	replica.Do("REPLICAOF", "NO", "ONE")
	id := master.Info("master_replid")
	master.AwaitInfo("repl_backlog_active", "0")
	if master.Info("master_replid") == id {
		t.Error("the ID outlived the count of its bytes")
	}
}
