package tests

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
	"goredis/internal/wire"
	"goredis/zmalloc"
)

var soak = flag.Duration("soak", 2*time.Second, "how long TestSoak keeps up its load, in each loop mode")

const (
	soakLimit = 3 << 20
	// soakSlack is what one command, and the data that a snapshot still needs, may add to the limit.
	soakSlack = 16 << 20
	// soakGoHeap is far above what the buffers of these few clients need.
	soakGoHeap = 128 << 20
)

// A visitor sends one of these, and leaves whatever state it is then in.
var soakVisits = []string{
	"BLPOP l0 nowhere 0\r\nINCR visits", "BLMOVE l1 l0 LEFT RIGHT 0.002", "BZPOPMIN z0 z1 0", "WAIT 2 0", "WAITAOF 1 0 0",
	"XREAD BLOCK 0 STREAMS x0 x1 $ $", "XREADGROUP GROUP G0 visitor COUNT 2 BLOCK 0 STREAMS x0 >",
	"WATCH s0 l0\r\nMULTI\r\nINCR visits", "PSUBSCRIBE *", "MONITOR", "PSYNC ? -1", "*3\r\n$3\r\nSET\r\n$1",
	"HELLO 3\r\nCLIENT TRACKING ON\r\nGET s0\r\nHGETALL h0", "HELLO 3\r\nCLIENT TRACKING ON BCAST",
	"GET s0\r\nGET s1\r\nLRANGE l0 0 -1\r\nSMEMBERS e0\r\nKEYS *\r\nQUIT",
	"HSETEX h0 PX 5 FIELDS 1 brief 1\r\nPEXPIRE z1 3\r\nSET brief 1 PX 1",
	"MULTI\r\nINCR visits\r\nEVAL \"redis.call('INCR', 'visits') for i = 1, 3e5 do end\" 0\r\nEXEC",
}

var soakChores = []string{
	"BGSAVE", "BGSAVE SCHEDULE", "BGREWRITEAOF", "SAVE", "DEBUG RELOAD", "DEBUG LOADAOF", "FLUSHALL", "SWAPDB 0 3",
	"CLIENT PAUSE 5 WRITE", "CLIENT PAUSE 3 ALL", "CLIENT KILL TYPE replica", "CLIENT KILL USER visitor",
	"CONFIG SET appendfsync always", "CONFIG SET appendfsync everysec", "CONFIG SET appendfsync everysec",
	"INFO everything", "CLIENT LIST", "MEMORY STATS",
}

// TestSoak runs everything at once: writes to every type, eviction, defragmentation, snapshots, a
// replica, pauses, busy scripts and clients that come and go. All copies of the data must then agree.
func TestSoak(t *testing.T) {
	inBothLoopModes(t, func(t *testing.T, threads string) {
		server := testkit.StartBinary(t,
			"io-threads", threads, "enable-debug-command", "yes",
			"maxmemory", strconv.Itoa(soakLimit), "maxmemory-policy", "allkeys-lru", "notify-keyspace-events", "KA",
			"active-defrag-ignore-bytes", "1", "active-defrag-threshold-lower", "0", "busy-reply-threshold", "1",
			"repl-diskless-sync-delay", "0",
		)
		c, replica := server.Client(), testkit.StartBinary(t, "enable-debug-command", "yes", "save", "").Client()
		c.Expect("ACL SETUSER visitor on nopass ~* &* +@all", "+OK")
		replica.Follow(server.Addr)
		empty := infoNumber(t, c, "allocator_allocated")

		runSoak(t, server)
		if t.Failed() {
			return
		}
		awaitClients(t, c, 1)
		for field := range strings.FieldsSeq("total_commands_processed evicted_keys active_defrag_hits rdb_saves aof_rewrites sync_full go_heap_bytes") {
			t.Log(field, c.Info(field))
		}
		c.Expect(`CONFIG SET maxmemory 0 save ""`, "+OK") // the data and the files stand still
		time.Sleep(100 * time.Millisecond)                // the brief deadlines pass
		replica.CatchUp(c)
		want := c.Do("DEBUG", "DIGEST").String()
		replica.Expect("DEBUG DIGEST", want)

		c.AwaitFileJobs()
		crashed := t.TempDir()
		testkit.Must(t, os.CopyFS(crashed, os.DirFS(server.Dir)))
		testkit.StartBinary(t, "dir", crashed, "enable-debug-command", "yes").Client().Expect("DEBUG DIGEST", want)

		c.Expect("FLUSHALL", "+OK")
		c.AwaitInfo("allocator_allocated", strconv.Itoa(empty))
		c.AwaitInfo("blocked_clients", "0")
	})
}

func runSoak(t *testing.T, server *testkit.Server) {
	var actors sync.WaitGroup
	end, seed := time.Now().Add(*soak), uint64(0)
	repeat := func(pause time.Duration, step func(c *wire.Conn, random *rand.Rand) error) {
		seed++
		c, random := server.Client().Conn, rand.New(rand.NewPCG(seed, 0))
		actors.Go(func() {
			defer c.Close()
			for ; time.Now().Before(end) && !t.Failed(); time.Sleep(pause) {
				if err := step(c, random); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i := range uint64(3) {
		writes := workload.New(i, workload.Redis88)
		repeat(0, func(c *wire.Conn, _ *rand.Rand) error {
			_, err := c.Do(writes.Next()...)
			return err
		})
	}
	repeat(time.Millisecond, fillAndReadBack)
	repeat(2*time.Millisecond, func(_ *wire.Conn, random *rand.Rand) error { return dropIn(server.Addr, random) })
	repeat(20*time.Millisecond, func(c *wire.Conn, random *rand.Rand) error {
		_, err := c.Do(strings.Fields(soakChores[random.IntN(len(soakChores))])...)
		return err
	})
	var resident []int
	repeat(100*time.Millisecond, func(c *wire.Conn, _ *rand.Rand) error { return checkSoakMemory(c, &resident) })
	actors.Wait()
	checkFlat(t, resident)
}

// checkFlat compares the last tenth of the samples with the second. A short soak is all warming up.
func checkFlat(t *testing.T, resident []int) {
	if *soak < time.Minute || t.Failed() {
		return
	}
	var medians []int
	for tenth := range slices.Chunk(resident[len(resident)%10:], len(resident)/10) {
		medians = append(medians, slices.Sorted(slices.Values(tenth))[len(tenth)/2])
	}
	t.Log("median resident bytes in each tenth:", medians)
	if medians[9] > medians[1]+medians[1]/10 {
		t.Error("the resident set grew by over a tenth")
	}
}

// fillAndReadBack keeps the server at its limit, and checks that a value is its key's or is gone.
func fillAndReadBack(c *wire.Conn, random *rand.Rand) error {
	const keys = 16
	var requests []byte
	var values [keys]string
	for i := range values {
		key := "filler:" + strconv.Itoa(random.IntN(10_000))
		values[i] = strings.Repeat(key, 1<<(len(key)+int(key[7])%4-4))
		requests = wire.AppendCommand(wire.AppendCommand(requests, "SET", key, values[i]), "GET", key)
	}
	if err := c.Send(requests); err != nil {
		return err
	}
	for i := range 2 * keys {
		got, err := c.Receive()
		if err != nil || i%2 == 1 && !got.Null && !got.IsError() && got.Text != values[i/2] {
			return errors.Join(err, fmt.Errorf("%.20s was read back as %.50s", values[i/2], got))
		}
	}
	return nil
}

func dropIn(addr string, random *rand.Rand) error {
	c, err := wire.Dial(addr)
	if err != nil {
		return err
	}
	// The visitor may be killed at any time, so its own errors mean nothing.
	_ = c.Send([]byte("AUTH visitor any\r\n" + soakVisits[random.IntN(len(soakVisits))] + "\r\n"))
	linger := random.IntN(2) - 1 // 0 leaves with a reset
	time.AfterFunc(time.Duration(random.IntN(30))*time.Millisecond, func() {
		_ = c.Conn.(*net.TCPConn).SetLinger(linger)
		c.Close()
	})
	return nil
}

func checkSoakMemory(c *wire.Conn, resident *[]int) error {
	info, err := c.Do("INFO", "memory")
	if err != nil || info.IsError() { // a script is busy
		return err
	}
	for field, most := range map[string]int{"allocator_resident": soakLimit + soakSlack, "go_heap_bytes": soakGoHeap} {
		if n, err := strconv.Atoi(info.Field(field)); err != nil || n > most && !zmalloc.Checked {
			return fmt.Errorf("%s is too high in %q", field, info.Text)
		}
	}
	n, err := strconv.Atoi(info.Field("used_memory_rss"))
	*resident = append(*resident, n)
	return err
}
