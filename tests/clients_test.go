package tests

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"goredis/internal/testkit"
)

// clientField returns a field of a client's line in CLIENT LIST, or "" if the client is gone.
func clientField(c *testkit.Client, id int, name string) string {
	for field := range strings.FieldsSeq(c.Do("CLIENT", "LIST", "ID", id).Text) {
		if value, found := strings.CutPrefix(field, name+"="); found {
			return value
		}
	}
	return ""
}

func expectNext(t *testing.T, c *testkit.Client, want string) {
	t.Helper()
	if got := c.Receive().String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestClientListShowsEachState(t *testing.T) {
	server := testkit.Start(t)
	admin, c := server.Client(), server.Client()
	id := c.Do("CLIENT", "ID").Int()
	for _, step := range []struct{ command, fields string }{
		{"PING", "flags=N multi=-1 resp=2 redir=-1 user=default cmd=ping tot-cmds=2 addr=" + c.Conn.LocalAddr().String() + " laddr=" + server.Addr},
		{"HELLO 3 SETNAME worker", "name=worker resp=3"},
		{"SELECT 2", "db=2"},
		{"CLIENT TRACKING ON BCAST", "flags=tB redir=0 cmd=client|tracking"},
		{"CLIENT NO-EVICT ON", "flags=tBe"},
		{"PSUBSCRIBE news.*", "flags=PtBe sub=0 psub=1"},
		{"RESET", "flags=N name= db=0 psub=0"},
		{"WATCH a b", "watch=2"},
		{"MULTI", "flags=x multi=0"},
		{"GET a", "multi=1"},
	} {
		words := strings.Fields(step.command)
		_, err := c.Conn.Call(words...)
		testkit.Must(t, err)
		for field := range strings.FieldsSeq(step.fields) {
			if name, want, _ := strings.Cut(field, "="); clientField(admin, id, name) != want {
				t.Errorf("after %s, %s is %q, want %q", step.command, name, clientField(admin, id, name), want)
			}
		}
	}
	admin.Expect("CLIENT KILL "+c.Conn.LocalAddr().String(), "+OK")
	admin.Expect(fmt.Sprint("CLIENT LIST ID ", id), `""`)
}

func TestClientUnblock(t *testing.T) {
	server := testkit.Start(t)
	admin, c := server.Client(), server.Client()
	id := c.Do("CLIENT", "ID").Int()
	for reason, want := range map[string]string{"TIMEOUT": "nil", "ERROR": "-UNBLOCKED client unblocked via CLIENT UNBLOCK"} {
		c.Send("BLPOP", "jobs", 0)
		admin.AwaitInfo("blocked_clients", "1")
		admin.Expect(fmt.Sprint("CLIENT UNBLOCK ", id, " ", reason), "1")
		expectNext(t, c, want)
		admin.Expect(fmt.Sprint("CLIENT UNBLOCK ", id), "0")
	}
}

func TestClientReplyDropsJustTheRightReplies(t *testing.T) {
	c := testkit.Start(t).Client()
	testkit.Must(t, c.Conn.Send([]byte("CLIENT REPLY SKIP\nINCR n\nINCR n\n"+
		"CLIENT REPLY OFF\nINCR n\nNOSUCH\nCLIENT REPLY SKIP\nCLIENT REPLY ON\n"+
		"CLIENT REPLY SKIP\nBLPOP jobs 0.01\nINCR n\n")))
	for _, want := range []string{"2", "+OK", "4"} {
		expectNext(t, c, want)
	}
}

func TestPauseKeepsTheDataStill(t *testing.T) {
	server := testkit.Start(t)
	c, worker := server.Client(), server.Client()
	worker.Send("BLPOP", "jobs", 0)
	c.AwaitInfo("blocked_clients", "1")
	c.Do("MULTI")
	c.Do("SET", "brief", "v", "PX", 1)
	c.Do("HSETEX", "hash", "PX", 1, "FIELDS", 1, "f", "v")
	c.Do("RPUSH", "jobs", "job")
	c.Do("CLIENT", "PAUSE", 100_000, "WRITE")
	c.Do("EXEC")
	c.Do("CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", 1)

	time.Sleep(120 * time.Millisecond) // two periods of upkeep
	c.Expect("GET brief", "nil")
	c.Expect("HGET hash f", "nil")
	c.Expect("DBSIZE", "3")

	c.Do("CONFIG", "SET", "maxmemory", 0)
	c.Do("CLIENT", "UNPAUSE")
	expectNext(t, worker, `["jobs", "job"]`)
	testkit.Eventually(t, "the keys expire", func() bool { return c.Do("DBSIZE").Int() == 0 })
}

func TestPausedClientCanLeave(t *testing.T) {
	server := testkit.Start(t)
	c, writer := server.Client(), server.Client()
	c.Do("CLIENT", "PAUSE", 100_000, "WRITE")
	writer.Send("SET", "k", "v")
	c.AwaitInfo("blocked_clients", "1")
	testkit.Must(t, writer.Conn.Close())
	c.AwaitInfo("blocked_clients", "0")
	c.Do("CLIENT", "UNPAUSE")
	c.Expect("EXISTS k", "0")
}

func TestPausedReplicaHoldsItsMasterBack(t *testing.T) {
	server := testkit.Start(t, "repl-diskless-sync-delay", "0")
	master, replica := server.Client(), testkit.Start(t).Client()
	replica.Follow(server.Addr)
	replica.CatchUp(master)
	expectMatch(t, replica.Do("CLIENT", "LIST", "TYPE", "master").Text, `^id=.* flags=M .* user=\(superuser\) .*\n$`)
	expectMatch(t, master.Do("CLIENT", "LIST", "TYPE", "replica").Text, `^id=.* flags=S .*\n$`)

	replica.Do("CLIENT", "PAUSE", 100_000, "WRITE")
	master.Do("INCR", "n")
	master.Do("INCR", "n")
	replica.AwaitInfo("blocked_clients", "1")
	replica.Expect("GET n", "nil")
	replica.Do("CLIENT", "UNPAUSE")
	replica.CatchUp(master)
	replica.Expect("GET n", `"2"`)
}

func TestMaxmemoryClientsEvictsTheBiggest(t *testing.T) {
	big := strings.Repeat("x", 2<<20)
	for name, hoard := range map[string]string{
		"unread replies": strings.Repeat("GET big\r\n", 20),
		"half a request": "*2\r\n$4\r\nECHO\r\n$9999999\r\n" + big,
		"transaction":    "MULTI\r\n" + strings.Repeat("ECHO "+big[:50_000]+"\r\n", 40),
		"watched keys":   fmt.Sprintf("*2\r\n$5\r\nWATCH\r\n$%d\r\n%s\r\n", len(big), big),
	} {
		t.Run(name, func(t *testing.T) {
			server := testkit.Start(t)
			c, shielded, greedy := server.Client(), server.Client(), server.Client()
			c.Do("SET", "big", big)
			shielded.Do("CLIENT", "NO-EVICT", "ON")
			shieldedID, greedyID := shielded.Do("CLIENT", "ID").Int(), greedy.Do("CLIENT", "ID").Int()
			c.Do("CONFIG", "SET", "maxmemory", "100mb", "maxmemory-clients", "1%")

			testkit.Must(t, shielded.Conn.Send([]byte(hoard)))
			_ = greedy.Conn.Send([]byte(hoard)) // it may be cut off midway
			testkit.Eventually(t, "one client is gone and the other holds its memory", func() bool {
				held, _ := strconv.Atoi(clientField(c, shieldedID, "tot-mem"))
				return clientField(c, greedyID, "id") == "" && held > 1<<20
			})
			c.AwaitInfo("evicted_clients", "1")
		})
	}
}
