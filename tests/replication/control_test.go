package replication

import (
	"fmt"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

const readOnly = "-READONLY You can't write against a read only replica."

func expectReply(t *testing.T, c *testkit.Client, prefix string) {
	t.Helper()
	if got := c.Receive().String(); !strings.HasPrefix(got, prefix) {
		t.Errorf("got %s, want %s", got, prefix)
	}
}

func TestWhatAReplicaRefuses(t *testing.T) {
	t.Parallel()
	master, replica, relay := pair(t)
	replica.Expect("SET k 1", readOnly)
	replica.Send("EVAL", "return redis.call('SET', 'k', 1)", 0)
	expectReply(t, replica.Client, readOnly)
	replica.Send("WAIT", 0, 0)
	expectReply(t, replica.Client, "-ERR WAIT cannot be used with replica instances.")
	replica.Expect("REPLICAOF 127.0.0.1 "+testkit.Port(relay.Addr), "+OK Already connected to specified master")
	replica.Expect("CONFIG GET replicaof", fmt.Sprintf(`["replicaof", "127.0.0.1 %s"]`, testkit.Port(relay.Addr)))

	replica.Do("CONFIG", "SET", "replica-read-only", "no", "replica-serve-stale-data", "no")
	replica.Expect("SET k 1", "+OK")
	master.Do("RPUSH", "k", 1)
	replica.CatchUp(master.Client)
	replica.AwaitInfo("unexpected_error_replies", "1")

	defer relay.Stall()()
	relay.Cut()
	replica.AwaitInfo("master_link_status", "down")
	replica.Expect("GET k", "-MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.")
	replica.Expect("SYNC", "-MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.")
	replica.Do("CONFIG", "SET", "replica-serve-stale-data", "yes")
	replica.Expect("SYNC", "-NOMASTERLINK Can't SYNC while not connected with my master")
}

func TestRole(t *testing.T) {
	t.Parallel()
	master, replica, relay := pair(t, "repl-ping-replica-period", "3600")
	master.Do("SET", "k", 1)
	replica.CatchUp(master.Client)
	offset := master.Info("master_repl_offset")
	replica.Expect("ROLE", fmt.Sprintf(`["slave", "127.0.0.1", %s, "connected", %s]`, testkit.Port(relay.Addr), offset))
	want := fmt.Sprintf(`["master", %s, [["127.0.0.1", "%s", "%[1]s"]]]`, offset, testkit.Port(replica.addr))
	testkit.Eventually(t, "ROLE gives "+want, func() bool { return master.Do("ROLE").String() == want })
}

func TestWaitCountsOnlyTheCallersWrites(t *testing.T) {
	t.Parallel()
	master, _, relay := pair(t)
	master.Do("SET", "k", 1)
	master.Expect("WAIT 1 0", "1")
	master.Expect("WAIT 2 10", "1")

	resume := relay.Stall()
	defer resume()
	other := master.server.Client()
	other.Do("SET", "k", 2)
	other.Expect("WAIT 1 10", "0")
	master.Expect("WAIT 1 0", "1")
	other.Send("WAIT", 1, 0)
	master.AwaitInfo("blocked_clients", "1")
	resume()
	expectReply(t, other, "1")
}

func TestWaitAOF(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t, "appendonly", "yes")
	master.Do("SET", "k", 1)
	master.Expect("WAITAOF 1 1 0", "[1, 1]")
	replica.Do("CONFIG", "SET", "appendonly", "no")
	master.Do("SET", "k", 2)
	master.Expect("WAIT 1 0", "1")
	master.Expect("WAITAOF 1 0 0", "[1, 0]")

	waiting := master.server.Client()
	waiting.Send("WAITAOF", 1, 2, 0)
	master.AwaitInfo("blocked_clients", "1")
	master.Do("CONFIG", "SET", "appendonly", "no")
	expectReply(t, waiting, "-ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")
}

func TestMinReplicasToWrite(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t, "min-replicas-to-write", "1")
	master.Expect("SET k 1", "+OK")
	replica.CatchUp(master.Client)
	replica.Do("REPLICAOF", "NO", "ONE")
	master.AwaitInfo("min_slaves_good_slaves", "0")
	master.Expect("SET k 2", "-NOREPLICAS Not enough good replicas to write.")
	master.Expect("GET k", `"1"`)
}

func TestBecomingAReplicaEndsBlockedCalls(t *testing.T) {
	t.Parallel()
	master, other := start(t), start(t)
	blocked := other.server.Client()
	blocked.Send("BLPOP", "jobs", 0)
	other.AwaitInfo("blocked_clients", "1")
	other.Follow(master.addr)
	expectReply(t, blocked, "-UNBLOCKED")
}

// stalledFailover returns a master whose FAILOVER waits for a replica that is behind, and a client whose write is paused.
func stalledFailover(t *testing.T, options func(port string) string) (master, replica node, writer *testkit.Client, resume func()) {
	master, replica, relay := pair(t)
	resume = relay.Stall()
	t.Cleanup(resume)
	master.Do("SET", "k", 1)
	master.Expect("FAILOVER "+options(testkit.Port(replica.addr)), "+OK")
	writer = master.server.Client()
	writer.Send("SET", "k", 2)
	return master, replica, writer, resume
}

func TestFailoverLosesNoWrite(t *testing.T) {
	t.Parallel()
	master, replica, writer, resume := stalledFailover(t, func(string) string { return "" })
	master.AwaitInfo("master_failover_state", "waiting-for-sync")
	master.Expect("FAILOVER", "-ERR FAILOVER already in progress.")
	master.Expect("REPLICAOF NO ONE", "-ERR REPLICAOF not allowed while failing over.")
	resume()
	expectReply(t, writer, readOnly)
	replica.Expect("INCR k", "2")
	expectSame(t, replica, master)
	expectSyncs(t, replica, 0, 1)
}

func TestFailoverIsCalledOff(t *testing.T) {
	t.Parallel()
	_, _, writer, _ := stalledFailover(t, func(string) string { return "TIMEOUT 10" })
	expectReply(t, writer, "+OK")

	master, _, writer, _ := stalledFailover(t, func(port string) string { return "TO 127.0.0.1 " + port })
	master.Expect("FAILOVER ABORT", "+OK")
	expectReply(t, writer, "+OK")
}

func TestAForcedFailoverDropsWhatTheReplicaLacks(t *testing.T) {
	t.Parallel()
	master, replica, writer, _ := stalledFailover(t, func(port string) string { return "TO 127.0.0.1 " + port + " FORCE TIMEOUT 10" })
	expectReply(t, writer, readOnly)
	expectSame(t, replica, master)
	master.Expect("GET k", "nil")
}

func TestAFailoverThatTheTargetRefusesIsUndone(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t)
	replica.Do("DEBUG", "CHANGE-REPL-ID")
	master.Expect("FAILOVER", "+OK")
	master.Expect("SET k 1", "+OK")
	expectSame(t, master, replica)
}

func TestAWritableReplicaExpiresItsOwnKeys(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t, "replica-read-only", "no")
	master.Do("DEBUG", "SET-ACTIVE-EXPIRE", 0)
	master.Do("SET", "masters", 1, "PX", 1)
	replica.CatchUp(master.Client)
	replica.Do("SET", "own", 1, "PX", 1)
	replica.AwaitInfo("expired_keys", "1")
	replica.Expect("DBSIZE", "1")
}

func TestAReplicaLogsInOverTLS(t *testing.T) {
	t.Parallel()
	authority := testkit.NewCertificate(t, "authority", nil)
	port, settings := testkit.TLSSettings(t, authority)
	master := start(t, settings...)
	master.Do("ACL", "SETUSER", "copier", "on", ">secret", "+psync", "+replconf", "+ping")
	master.Do("ACL", "SETUSER", "default", "resetpass", ">other")
	master.Do("SETRANGE", "copied", 4<<20, "x")

	ownPort, settings := testkit.TLSSettings(t, authority)
	replica := start(t, append(settings, "tls-replication", "yes", "masteruser", "copier", "masterauth", "wrong")...)
	replica.Do("ACL", "SETUSER", "default", "resetpass", ">other", "-set")
	replica.Do("REPLICAOF", "127.0.0.1", port)
	master.AwaitInfo("acl_access_denied_auth", "1")
	replica.Do("CONFIG", "SET", "masterauth", "secret")
	replica.CatchUp(master.Client)
	master.Do("SET", "streamed", 1)
	expectSame(t, master, replica)
	if got := master.Info("slave0"); !strings.Contains(got, "port="+ownPort+",") {
		t.Errorf("slave0 is %s, want port %s", got, ownPort)
	}
}

func TestShutdownWaitsForReplicas(t *testing.T) {
	t.Parallel()
	master, replica, relay := pair(t, "shutdown-timeout", "1000")
	resume := relay.Stall()
	defer resume()
	master.Do("SET", "k", strings.Repeat("x", 16<<20))
	stopper := master.server.Client()
	stopper.Send("SHUTDOWN")
	master.AwaitInfo("blocked_clients", "1")
	if master.number("shutdown_in_milliseconds") == 0 {
		t.Error("INFO shows no time left")
	}
	master.Expect("SHUTDOWN ABORT", "+OK")
	expectReply(t, stopper, "-ERR Errors trying to SHUTDOWN.")

	stopper.Send("SHUTDOWN")
	master.AwaitInfo("blocked_clients", "1")
	resume()
	if reply, err := stopper.Conn.Receive(); err == nil {
		t.Fatalf("SHUTDOWN gave %s", reply)
	}
	replica.Expect("STRLEN k", fmt.Sprint(16<<20))
}

func TestWaitIgnoresAReplicaThatHasNotLoaded(t *testing.T) {
	t.Parallel()
	master := start(t)
	master.Do("SET", "k", 1)
	master.server.Client().Do("PSYNC", "?", -1)
	testkit.Eventually(t, "the snapshot is sent", func() bool { return strings.Contains(master.Info("slave0"), "online") })
	master.Expect("WAIT 1 10", "0")
}

func TestKillingEitherEndOfALinkLeadsToAPartialSync(t *testing.T) {
	t.Parallel()
	master, replica, _ := pair(t)
	for _, kill := range []func(){
		func() { master.Expect("CLIENT KILL TYPE replica", "1") },
		func() { replica.Expect("CLIENT KILL TYPE master", "1") },
	} {
		master.Do("INCR", "n")
		expectSame(t, master, replica)
		kill()
		master.Do("INCR", "n")
		expectSame(t, master, replica)
	}
	expectSyncs(t, master, 1, 2)
}
