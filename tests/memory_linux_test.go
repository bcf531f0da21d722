package tests

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"goredis/internal/memory"
	"goredis/internal/testkit"
	"goredis/internal/testkit/pressure"
	"goredis/internal/testkit/process"
	"goredis/zmalloc"
)

func statusBytes(t *testing.T, server *testkit.Server, field string) int {
	t.Helper()
	n, err := process.StatusBytes(server.Process.Pid, field)
	testkit.Must(t, err)
	return n
}

func skipInCheckedBuild(t *testing.T) {
	t.Helper()
	if zmalloc.Checked {
		t.Skip("the checked build's red zones and its record of every block inflate the resident set")
	}
}

func TestResidentMemoryStaysNearTheLimitWhileSizesShift(t *testing.T) {
	skipInCheckedBuild(t)
	const limit = 20 << 20
	server := testkit.StartBinary(t, "save", "", "maxmemory", strconv.Itoa(limit), "maxmemory-policy", "allkeys-lru")
	empty := statusBytes(t, server, "VmRSS")
	pipelined(t, server.Client(), func(send func(...string)) { pressure.ShiftSizes(send, limit) })
	if grown := statusBytes(t, server, "VmHWM") - empty; grown > limit+25<<20 {
		t.Errorf("the resident set grew by %d bytes under a limit of %d", grown, limit)
	}
}

func TestMemoryGoesBackAfterDeletions(t *testing.T) {
	skipInCheckedBuild(t)
	const keys = 200_000
	server := testkit.StartBinary(t, "save", "")
	c, empty := server.Client(), statusBytes(t, server, "VmRSS")
	forKeys(t, c, "", keys, "SET", strings.Repeat("v", 200))
	pipelined(t, c, func(send func(...string)) { pressure.DeleteMost(send, keys) })
	testkit.Eventually(t, "the resident set shrinks", func() bool {
		return statusBytes(t, server, "VmRSS")-empty < infoNumber(t, c, "used_memory")*13/10+10<<20
	})
	c.Expect("DBSIZE", strconv.Itoa(keys/10))
}

func TestMemoryGoesBackAfterASlowReader(t *testing.T) {
	skipInCheckedBuild(t)
	const size = 96 << 20
	server := testkit.StartBinary(t, "save", "")
	c, empty := server.Client(), statusBytes(t, server, "VmRSS")
	c.Do("SETRANGE", "big", size-1, "x")
	c.Send("GETDEL", "big")
	time.Sleep(4 * memory.ReleasePeriod) // a collection finds the reply still in use
	if got := len(c.Receive().Text); got != size {
		t.Fatalf("the value has %d bytes", got)
	}
	testkit.Eventually(t, "the resident set shrinks", func() bool { return statusBytes(t, server, "VmRSS")-empty < size/4 })
}

// startWithRoom starts a server that the system will give only so many more bytes.
func startWithRoom(t *testing.T, resource int, room int) *testkit.Server {
	t.Helper()
	server := testkit.StartBinary(t, "save", "")
	server.Client().Expect("SET kept safe", "+OK")
	field := map[int]string{unix.RLIMIT_AS: "VmSize", unix.RLIMIT_DATA: "VmData"}[resource]
	limit := uint64(statusBytes(t, server, field) + room)
	testkit.Must(t, unix.Prlimit(server.Process.Pid, resource, &unix.Rlimit{Cur: limit, Max: limit}, nil))
	return server
}

// repeatUntilRefused sends a request with a new first key each time, and returns how many came before the OOM error.
func repeatUntilRefused(t *testing.T, c *testkit.Client, request ...string) int {
	t.Helper()
	for n := 0; ; n++ {
		request[1] = pressure.Key(n)
		if refusal := errorOf(t, c, request...); refusal != "" {
			if !strings.HasPrefix(refusal, "OOM") {
				t.Fatal(request[0], refusal)
			}
			return n
		}
	}
}

func TestWritesAreRefusedWhenTheSystemHasNoMemory(t *testing.T) {
	for name, resource := range map[string]int{"address space": unix.RLIMIT_AS, "data": unix.RLIMIT_DATA} {
		t.Run(name, func(t *testing.T) {
			c := startWithRoom(t, resource, 300<<20).Client()
			value := strings.Repeat("v", 10_000)
			stored := repeatUntilRefused(t, c, "SET", "", value)
			c.Expect("DBSIZE", strconv.Itoa(stored+1))
			c.Expect("GET kept", `"safe"`)
			for n := 0; n < stored; n += 20 {
				c.Expect("DEL "+pressure.Key(n), "1")
			}
			c.Expect("SET again v", "+OK")
		})
	}
}

func TestSmallRequestsForMuchMemoryAreRefused(t *testing.T) {
	c := startWithRoom(t, unix.RLIMIT_AS, 720<<20).Client() // with room for the threads that the runtime may start
	c.Expect("SETBIT big 2400000000 1", "0")                // 300 MB, never touched
	for _, command := range []string{
		"SETRANGE new 500000000 x", "SETBIT new 4000000000 1", "BITFIELD new SET u8 4000000000 1",
		"BITOP NOT new big", "COPY big new",
	} {
		if reply := errorOf(t, c, strings.Fields(command)...); !strings.HasPrefix(reply, "OOM") {
			t.Errorf("%s replied %v", command, reply)
		}
	}
	c.Expect("EXISTS new", "0")
	c.Expect("SET small v", "+OK")
}

func TestRepeatedStoresRunOutOfMemorySafely(t *testing.T) {
	c := startWithRoom(t, unix.RLIMIT_AS, 400<<20).Client()
	for _, letter := range []string{"a", "b"} {
		c.Do("SADD", "set", strings.Repeat(letter, 2e7)) // which DUMP packs into very little
	}
	payload := c.Do("DUMP", "set").Text
	for _, request := range [][]string{{"SUNIONSTORE", "", "set"}, {"ZUNIONSTORE", "", "1", "set"}, {"RESTORE", "", "0", payload}} {
		for n := range repeatUntilRefused(t, c, request...) {
			c.Expect("DEL "+pressure.Key(n), "1")
		}
	}
	c.Expect("SCARD set", "2")
}

func TestAnEnormousReplyEndsOnlyItsClient(t *testing.T) {
	server := startWithRoom(t, unix.RLIMIT_AS, 300<<20)
	c := server.Client()
	c.Do("SADD", "set", strings.Repeat("m", 1000))
	if reply, err := server.Client().Conn.Do("SRANDMEMBER", "set", "-1000000000"); err == nil {
		t.Errorf("the reply was %.100v", reply)
	}
	c.Expect("GET kept", `"safe"`)
}

func TestMemoryOfUnusedSizesGoesBackUnderLoad(t *testing.T) {
	skipInCheckedBuild(t)
	server := testkit.StartBinary(t, "save", "")
	c, empty := server.Client(), statusBytes(t, server, "RssAnon")
	// Each size is of another class, and fills most of a slab before it is deleted.
	for size := 100 << 10; size < 500<<10; size += size / 12 {
		for i := range 3 << 20 / size {
			c.Do("SET", i, strings.Repeat("x", size))
		}
		c.Expect("FLUSHALL", "+OK")
	}
	testkit.Eventually(t, "the resident set shrinks while the heap keeps changing", func() bool {
		c.Do("RPUSH", "list", strings.Repeat("x", 1000))
		return statusBytes(t, server, "RssAnon")-empty < 25<<20
	})
}
