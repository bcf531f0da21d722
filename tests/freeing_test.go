package tests

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

// startWithoutUpkeep returns a client of a server in which only commands free memory.
func startWithoutUpkeep(t *testing.T) *testkit.Client {
	c := testkit.Start(t, "enable-debug-command", "yes", "appendonly", "yes", "list-max-listpack-size", "2").Client()
	c.Expect("DEBUG PAUSE-CRON 1", "+OK")
	return c
}

func TestWhatWaitsToBeFreedDoesNotPileUp(t *testing.T) {
	const rounds = 12
	for _, round := range []string{
		"ZUNIONSTORE made 1 big",
		"SUNIONSTORE made big",
		"SORT big BY nosort STORE made",
		"COPY big made REPLACE",
		"COPY big made; UNLINK made",
		"COPY big made; PEXPIREAT made 1",
		"COPY big made DB 1; SELECT 1; FLUSHDB; SELECT 0",
		"ZUNIONSTORE made 1 big; ZREMRANGEBYRANK made 0 -10",
		"SELECT 1; DEBUG POPULATE 5000; FLUSHDB; SELECT 0",
		"DEBUG RELOAD",
	} {
		t.Run(round, func(t *testing.T) {
			c := startWithoutUpkeep(t)
			addMembers(t, c, "big", 5000)
			var early int
			for n := range rounds {
				for command := range strings.SplitSeq(round, ";") {
					_, err := c.Conn.Call(strings.Fields(command)...)
					if testkit.Must(t, err); n == 1 {
						early = max(early, infoNumber(t, c, "allocator_allocated"))
					}
				}
			}
			if late := infoNumber(t, c, "allocator_allocated"); late > early*3/2 {
				t.Errorf("the heap grew from %d to %d bytes", early, late)
			}
		})
	}
}

func TestAReplayFreesWhatItFlushes(t *testing.T) {
	c := startWithoutUpkeep(t)
	var full int
	for round := range 12 {
		c.Expect("FLUSHDB", "+OK")
		if forKeys(t, c, "", 2000, "SET", strings.Repeat("v", 100)); round == 0 {
			full = infoNumber(t, c, "allocator_allocated")
		}
	}
	c.Expect("DEBUG LOADAOF", "+OK")
	if used := infoNumber(t, c, "allocator_allocated"); used > 3*full {
		t.Errorf("%d bytes are in use for data of %d", used, full)
	}
}

func TestDeletionsInARowAreAllPutOff(t *testing.T) {
	c := startWithoutUpkeep(t)
	const values = 4
	for n := range values {
		addMembers(t, c, strconv.Itoa(n), 5000)
	}
	for n := range values {
		c.Do("DEL", n)
	}
	if pending := infoNumber(t, c, "lazyfree_pending_objects"); pending != values {
		t.Errorf("%d of %d values wait to be freed", pending, values)
	}
}

func TestWritersPayForExpiryThatLags(t *testing.T) {
	const count = 50_000
	for counter, write := range map[string]string{
		"expired_keys":    "'SET', ARGV[1] .. ':' .. i, 1, 'PX', ARGV[1]",
		"expired_subkeys": "'HSETEX', ARGV[1], 'PX', ARGV[1], 'FIELDS', 1, i, 1",
	} {
		c := testkit.Start(t).Client()
		script := fmt.Sprintf("for i = 1, ARGV[2] do redis.call(%s) end", write)
		c.Do("EVAL", script, 0, 1, count)
		testkit.Eventually(t, "expiry has begun", func() bool { return c.Info(counter) != "0" })
		c.Do("EVAL", script, 0, 1_000_000, count*6/10) // fewer than are due, as the backlog has to shrink
		if expired := infoNumber(t, c, counter); expired != count {
			t.Errorf("%s is %d of %d", counter, expired, count)
		}
	}
}
