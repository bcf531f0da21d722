package tests

import (
	"fmt"
	"strconv"
	"testing"

	"goredis/internal/testkit"
)

func awaitBlockedReaders(t *testing.T, c *testkit.Client, n int) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprint(n, " readers are blocked"), func() bool { return c.Info("blocked_clients") == strconv.Itoa(n) })
}

func TestStreamReaderThatDisconnectsIsGivenNothing(t *testing.T) {
	server := testkit.Start(t)
	c, gone, stays := server.Client(), server.Client(), server.Client()
	c.Do("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM")
	gone.Send("XREADGROUP", "GROUP", "g", "gone", "BLOCK", 0, "CLAIM", 3600000, "STREAMS", "s", ">")
	awaitBlockedReaders(t, c, 1)
	stays.Send("XREADGROUP", "GROUP", "g", "stays", "BLOCK", 0, "STREAMS", "s", ">")
	awaitBlockedReaders(t, c, 2)
	testkit.Must(t, gone.Conn.Close())
	awaitBlockedReaders(t, c, 1)

	c.Do("XADD", "s", 1, "a", 1)
	stays.Receive()
	c.Expect("XPENDING s g", `[1, "1-0", "1-0", [["stays", "1"]]]`)
}

func TestStreamEntriesGoToBlockedConsumersInTurn(t *testing.T) {
	const workers = 5
	server := testkit.Start(t)
	c := server.Client()
	c.Do("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM")
	var clients [workers]*testkit.Client
	wait := func(i int) { clients[i].Send("XREADGROUP", "GROUP", "g", i, "BLOCK", 0, "STREAMS", "s", ">") }
	for i := range clients {
		clients[i] = server.Client()
		wait(i)
		awaitBlockedReaders(t, c, i+1)
	}
	for n := range 4 * workers {
		c.Do("XADD", "s", n+1, "job", n)
		want := fmt.Sprintf(`[["s", [["%d-0", ["job", "%d"]]]]]`, n+1, n)
		if got := clients[n%workers].Receive().String(); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		wait(n % workers)
		awaitBlockedReaders(t, c, workers)
	}
}

// A reader that looks again and again must still reach its first deadline.
func TestStreamClaimKeepsItsTimeoutAcrossRetries(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Do("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM")
	c.Expect("XREADGROUP GROUP g c BLOCK 100 CLAIM 1 STREAMS s >", "nil")
}

func TestBlockedClaimGetsAnEntryOnceItIsIdleOrReleased(t *testing.T) {
	server := testkit.Start(t)
	c, rescuer := server.Client(), server.Client()
	c.Do("XADD", "s", 1, "a", 1)
	c.Do("XGROUP", "CREATE", "s", "g", 0)
	c.Do("XREADGROUP", "GROUP", "g", "stuck", "STREAMS", "s", ">")

	reply := rescuer.Do("XREADGROUP", "GROUP", "g", "first", "BLOCK", 0, "CLAIM", 50, "STREAMS", "s", ">")
	if entry := reply.Items[0].Items[1].Items[0].Items; entry[0].Text != "1-0" || entry[2].Int() < 50 || entry[3].Int() != 1 {
		t.Errorf("claimed %v", reply)
	}

	rescuer.Send("XREADGROUP", "GROUP", "g", "second", "BLOCK", 0, "CLAIM", 3600000, "STREAMS", "s", ">")
	awaitBlockedReaders(t, c, 1)
	c.Do("XNACK", "s", "g", "FAIL", "IDS", 1, 1)
	rescuer.Receive()
	c.Expect("XPENDING s g", `[1, "1-0", "1-0", [["second", "1"]]]`)
}

func TestIdempotentIDIsForgottenAfterItsWindow(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Do("XADD", "s", 1, "a", "from long ago")
	c.Do("XIDMPRECORD", "s", "p", "once", 1)
	first := c.Do("XADD", "s", "IDMP", "p", "once", "*", "a", 1).Text
	if again := c.Do("XADD", "s", "IDMP", "p", "once", "*", "a", 1).Text; first == "1-0" || again != first {
		t.Errorf("the tries gave %s and %s", first, again)
	}
	c.Expect("XLEN s", "2")
}
