package tests

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"goredis/internal/testkit"
	"goredis/internal/testkit/pressure"
)

func infoNumber(t *testing.T, c *testkit.Client, field string) int {
	t.Helper()
	n, err := strconv.Atoi(c.Info(field))
	testkit.Must(t, err)
	return n
}

// pipelined sends the commands of fill in batches. None may fail.
func pipelined(t *testing.T, c *testkit.Client, fill func(send func(args ...string))) {
	t.Helper()
	testkit.Must(t, pressure.Batched(c.Conn, 0, fill))
}

// forKeys sends a command for each of count keys, whose names start with prefix.
func forKeys(t *testing.T, c *testkit.Client, prefix string, count int, name string, rest ...string) {
	t.Helper()
	pipelined(t, c, func(send func(...string)) {
		for n := range count {
			send(append([]string{name, prefix + pressure.Key(n)}, rest...)...)
		}
	})
}

func countKeys(c *testkit.Client, prefix string) int { return len(c.Do("KEYS", prefix+"*").Strings()) }

func addMembers(t *testing.T, c *testkit.Client, key string, count int) {
	t.Helper()
	pipelined(t, c, func(send func(...string)) {
		for n := range count {
			send("SADD", key, pressure.Key(n))
		}
	})
}

// limitMemory sets maxmemory to so many bytes more than the data takes, and waits until it holds.
func limitMemory(t *testing.T, c *testkit.Client, extra int) (limit int) {
	t.Helper()
	limit = infoNumber(t, c, "allocator_allocated") + extra
	c.Expect(fmt.Sprint("CONFIG SET maxmemory ", limit), "+OK")
	awaitLimit(t, c, limit)
	return limit
}

func awaitLimit(t *testing.T, c *testkit.Client, limit int) {
	t.Helper()
	testkit.Eventually(t, "the limit holds", func() bool { return infoNumber(t, c, "allocator_allocated") <= limit })
}

func TestMemoryUsageAgreesWithTheHeap(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Expect("SET first 1", "+OK") // the table exists from here on
	for _, command := range []string{"APPEND k %d", "RPUSH k %d", "SADD k m%d", "ZADD k 1 %d", "HSET k %d v", "XADD k * f %d"} {
		for _, count := range []int{3, 3000} {
			before := infoNumber(t, c, "allocator_allocated")
			pipelined(t, c, func(send func(...string)) {
				for n := range count {
					send(strings.Fields(fmt.Sprintf(command, n))...)
				}
			})
			grown, usage := infoNumber(t, c, "allocator_allocated")-before, c.Do("MEMORY", "USAGE", "k", "SAMPLES", 0).Int()
			if usage != grown {
				t.Errorf("%d of %q: MEMORY USAGE is %d, and the heap grew by %d", count, command, usage, grown)
			}
			c.Expect("DEL k", "1")
			testkit.Eventually(t, "it is freed", func() bool { return c.Info("lazyfree_pending_objects") == "0" })
		}
	}
}

func TestSubscriptionsKeepToTheLimit(t *testing.T) {
	server := testkit.Start(t, "maxmemory", "10mb")
	first, second := strings.Repeat("a", 3<<20), strings.Repeat("b", 3<<20)
	for _, kind := range []string{"", "P", "S"} {
		holder, other := server.Client(), server.Client()
		subscribes := func(c *testkit.Client, name string, want bool) {
			t.Helper()
			c.Send(kind+"SUBSCRIBE", name)
			if reply := c.Receive(); strings.HasPrefix(reply.Text, "OOM") == want {
				t.Fatalf("%sSUBSCRIBE %.1s...: got %.60s", kind, name, reply)
			}
		}
		subscribes(holder, first, true)
		subscribes(other, second, false)
		subscribes(other, first, true)
		holder.Do(kind+"UNSUBSCRIBE", first)
		other.Do(kind+"UNSUBSCRIBE", first)
		subscribes(other, second, true)
		other.Do(kind+"UNSUBSCRIBE", second)
	}
}

func TestEveryPolicyKeepsToTheLimit(t *testing.T) {
	for policy := range strings.FieldsSeq("allkeys-lru allkeys-lfu allkeys-lrm allkeys-random volatile-lru volatile-lfu volatile-lrm volatile-random volatile-ttl") {
		t.Run(policy, func(t *testing.T) {
			c := testkit.Start(t, "maxmemory-policy", policy).Client()
			const keys = 2000
			forKeys(t, c, "lasting:", keys/4, "SET", "v")
			limit := limitMemory(t, c, 100<<10)
			for db := range 2 {
				c.Do("SELECT", 1-db)
				forKeys(t, c, "passing:", keys, "SET", strings.Repeat("v", 100), "EX", "1000")
			}
			awaitLimit(t, c, limit)
			if used := infoNumber(t, c, "allocator_allocated"); used < limit*3/4 {
				t.Errorf("only %d of %d bytes are in use", used, limit)
			}
			lasting, left := countKeys(c, "lasting:"), c.Do("DBSIZE").Int()
			if spared := lasting == keys/4; spared != strings.HasPrefix(policy, "volatile") {
				t.Errorf("%d keys without a deadline are left", lasting)
			}
			c.Do("SELECT", 1)
			if left, evicted := left+c.Do("DBSIZE").Int(), infoNumber(t, c, "evicted_keys"); left+evicted != keys/4+2*keys {
				t.Errorf("%d keys are left and %d were evicted", left, evicted)
			}
		})
	}
}

func TestPoliciesEvictTheColdKeys(t *testing.T) {
	const keys = 1000
	value := strings.Repeat("v", 200)
	for _, test := range []struct{ policy, onHot, onCold string }{
		{"allkeys-lru", "STRLEN", "EXISTS"},
		{"volatile-lru", "STRLEN", "EXISTS"},
		{"allkeys-lfu", "STRLEN", "EXISTS"},
		{"allkeys-lrm", "PERSIST", "STRLEN"},
		{"volatile-ttl", "EXPIRE 2000", "STRLEN"},
	} {
		t.Run(test.policy, func(t *testing.T) {
			t.Parallel()
			c := testkit.Start(t, "maxmemory-policy", test.policy, "lfu-decay-time", "0").Client()
			forKeys(t, c, "hot:", keys, "SET", value, "EX", "1000")
			forKeys(t, c, "cold:", keys, "SET", value, "EX", "1000")
			time.Sleep(1100 * time.Millisecond) // the clock of uses counts seconds
			for prefix, command := range map[string][]string{"hot:": strings.Fields(test.onHot), "cold:": {test.onCold}} {
				forKeys(t, c, prefix, keys, command[0], command[1:]...)
			}
			limitMemory(t, c, -keys/2*len(value))
			if hot, cold := countKeys(c, "hot:"), countKeys(c, "cold:"); hot < keys*98/100 || cold > keys*2/3 {
				t.Errorf("of %d each, %d hot and %d cold keys are left", keys, hot, cold)
			}
		})
	}
}

func TestMemoryThatWaitsToBeFreedEvictsNothing(t *testing.T) {
	for _, removal := range []string{"DEL big", "FLUSHDB"} {
		for _, duringSnapshot := range []bool{false, true} {
			t.Run(fmt.Sprint(removal, duringSnapshot), func(t *testing.T) {
				c := testkit.Start(t, "maxmemory-policy", "allkeys-lru", "rdb-key-save-delay", "10000").Client()
				forKeys(t, c, "", 1000, "SET", "v")
				c.Do("SELECT", 1)
				addMembers(t, c, "big", 20000)
				if duringSnapshot {
					c.Do("BGSAVE")
				}
				limit := strconv.Itoa(infoNumber(t, c, "allocator_allocated") / 2)
				_, err := pressure.Pipeline(c.Conn, 0, [][]string{strings.Fields(removal), {"CONFIG", "SET", "maxmemory", limit}, {"SET", "k", "v"}})
				testkit.Must(t, err)
				if evicted := c.Info("evicted_keys"); evicted != "0" {
					t.Errorf("%s keys were evicted", evicted)
				}
			})
		}
	}
}

func TestEvictingABigValueSparesTheRest(t *testing.T) {
	c := testkit.Start(t, "maxmemory-policy", "volatile-ttl").Client()
	forKeys(t, c, "", 1000, "SET", "v", "EX", "2000")
	addMembers(t, c, "big", 20000)
	c.Expect("EXPIRE big 1000", "1")
	limitMemory(t, c, -200<<10)
	c.Expect("DBSIZE", "1000")
}

func TestATableDoesNotGrowAtTheCostOfKeys(t *testing.T) {
	c := testkit.Start(t, "maxmemory-policy", "allkeys-lru").Client()
	forKeys(t, c, "", 8192, "SET", "v")
	limitMemory(t, c, 10<<10)
	forKeys(t, c, "more:", 100, "SET", "v")
	c.Expect("DBSIZE", "8292")
}

func TestFilesKeepIdleTimes(t *testing.T) {
	c := testkit.Start(t, "maxmemory-policy", "allkeys-lru", "enable-debug-command", "yes").Client()
	c.Expect("SET k v", "+OK")
	c.Do("RESTORE", "idle", 0, c.Do("DUMP", "k").Text, "IDLETIME", 5000)
	c.Expect("DEBUG RELOAD", "+OK")
	if idle := c.Do("OBJECT", "IDLETIME", "idle").Int(); idle < 5000 || idle > 5100 {
		t.Errorf("the key has been idle for %d s, want 5000", idle)
	}
}

func TestDefragmentationPacksEveryType(t *testing.T) {
	c := testkit.Start(t, "activedefrag", "no", "active-defrag-ignore-bytes", "100kb").Client()
	const count = 12000
	pipelined(t, c, func(send func(...string)) {
		for n := range count {
			// Nine tenths go to a twin, so that the two share their slabs.
			name, twin := pressure.Key(n), strconv.Itoa(min(n%10, 1))
			send("SET", twin+name, name+strings.Repeat("v", n%2*300), "EX", "1000")
			send("SADD", twin+"set", name)
			send("ZADD", twin+"zset", strconv.Itoa(n), name)
			send("HSETEX", twin+"hash", "EX", "1000", "FIELDS", "1", name, name)
			send("RPUSH", twin+"list", name)
			send("XADD", twin+"stream", "*", "field", name)
		}
	})
	for _, key := range c.Do("KEYS", "1*").Strings() {
		c.Send("DEL", key)
		c.Receive()
	}
	testkit.Eventually(t, "it is freed", func() bool { return c.Info("lazyfree_pending_objects") == "0" })
	data, holes := c.Describe(), infoNumber(t, c, "allocator_frag_bytes")
	c.Expect("CONFIG SET activedefrag yes", "+OK")
	testkit.Eventually(t, "the holes close", func() bool { return infoNumber(t, c, "allocator_frag_bytes") < holes/3 })
	if c.Describe() != data {
		t.Error("the data changed")
	}
	if c.Info("active_defrag_hits") == "0" {
		t.Error("no block was counted as moved")
	}
}

func TestDoctorNamesTheProblem(t *testing.T) {
	c := testkit.Start(t).Client()
	forKeys(t, c, "", 1000, "SET", "v")
	limitMemory(t, c, 100)
	if report := c.Do("MEMORY", "DOCTOR").Text; !strings.Contains(report, "writes are refused") {
		t.Errorf("the report does not mention the limit:\n%s", report)
	}
}

func TestCostlyPatternsAreRefused(t *testing.T) {
	c := testkit.Start(t).Client()
	long := strings.Repeat("a", 100_000)
	c.Do("SET", long, "v")
	for _, request := range [][]string{{"KEYS"}, {"SCAN", "0", "MATCH"}, {"PSUBSCRIBE"}, {"PUBSUB", "CHANNELS"}} {
		if reply := errorOf(t, c, append(request, "*"+long[:50_000]+"b")...); !strings.Contains(reply, "pattern is too complex") {
			t.Errorf("%v replied %.100s", request, reply)
		}
	}
	if found := c.Do("KEYS", long+"*").Strings(); len(found) != 1 {
		t.Errorf("a long prefix found %d keys", len(found))
	}
}

// errorOf sends a command, and returns its error's text, or "" for any other reply.
func errorOf(t *testing.T, c *testkit.Client, args ...string) string {
	t.Helper()
	reply, err := c.Conn.Do(args...)
	testkit.Must(t, err)
	if !reply.IsError() {
		return ""
	}
	return reply.Text
}

func TestNothingIsEvictedWhileWritesArePaused(t *testing.T) {
	c := testkit.Start(t, "maxmemory-policy", "allkeys-random").Client()
	forKeys(t, c, "", 100, "SET", "v")
	c.Expect("CLIENT PAUSE 100000 WRITE", "+OK")
	c.Expect("CONFIG SET maxmemory 1", "+OK")
	c.Expect("DBSIZE", "100")
	c.Expect("CLIENT UNPAUSE", "+OK")
	testkit.Eventually(t, "the keys are evicted", func() bool { return c.Do("DBSIZE").Int() == 0 })
}

func TestAReplicaLeavesEvictionToItsMaster(t *testing.T) {
	primary := testkit.Start(t, "maxmemory-policy", "allkeys-lru")
	master, replica := primary.Client(), testkit.Start(t, "maxmemory", "1", "maxmemory-policy", "allkeys-lru").Client()
	replica.Follow(primary.Addr)
	limit := limitMemory(t, master, 50<<10)
	forKeys(t, master, "", 2000, "SET", strings.Repeat("v", 100))
	awaitLimit(t, master, limit)
	replica.CatchUp(master)
	if master.Info("evicted_keys") == "0" || replica.Describe() != master.Describe() {
		t.Error("the replica did not follow its master's evictions")
	}
	replica.Expect("CONFIG SET replica-ignore-maxmemory no", "+OK")
	testkit.Eventually(t, "the replica evicts", func() bool { return replica.Do("DBSIZE").Int() == 0 })
}
