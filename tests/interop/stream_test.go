//go:build interop

package interop

import (
	"regexp"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/streamgen"
)

// Replies differ by the clock: times of delivery, and idle times, which follow a
// consumer's name or an entry's fields.
var (
	clockTime = regexp.MustCompile(`\b1\d{12}\b`)
	idleTime  = regexp.MustCompile(`("ann"|"bob"|"cat"|"\]), (\d+|T), (\d+\])`)
)

func timelessReply(t *testing.T, c *testkit.Client, args []string) string {
	reply, err := c.Conn.Do(args...)
	testkit.Must(t, err)
	return idleTime.ReplaceAllString(clockTime.ReplaceAllString(reply.String(), "T"), "$1, T, $3")
}

func TestRandomStreamCommandsAgreeWithRedis(t *testing.T) {
	ours, theirs := testkit.Start(t).Client(), testkit.StartRedis(t).Client()
	for seed := range 20 {
		for _, c := range []*testkit.Client{ours, theirs} {
			c.Do("FLUSHALL")
			c.Do("CONFIG", "SET", "stream-node-max-entries", []int{1, 3, 10, 100, 0}[seed%5], "stream-node-max-bytes", []int{0, 100, 4096}[seed%3])
		}
		commands := streamgen.New(seed)
		for step := range 600 {
			args := commands.Write()
			if step%3 == 0 {
				args = commands.Read()
			}
			if got, want := timelessReply(t, ours, args), timelessReply(t, theirs, args); got != want {
				t.Fatalf("seed %d, step %d: %q\ngot  %s\nwant %s", seed, step, args, got, want)
			}
		}
	}
}

// The nodes come first in a DUMP payload, after the type and before the groups.
func TestStreamNodesAreRedisBytes(t *testing.T) {
	const emptyEnding = len("\x00\x0b\x00checksum") // no groups, the version and the checksum
	settings := []string{"rdbcompression", "no", "stream-node-max-entries", "300", "stream-node-max-bytes", "0"}
	ours, theirs := testkit.Start(t, settings...).Client(), testkit.StartRedis(t, settings...).Client()
	commands := streamgen.New(1)
	for range 3000 {
		if args := commands.Write(); args[0] == "XDEL" || args[0] == "XADD" && len(args) <= 7 {
			timelessReply(t, ours, args)
			timelessReply(t, theirs, args)
		}
	}
	got, want := ours.Do("DUMP", streamgen.Key).Text, theirs.Do("DUMP", streamgen.Key).Text
	if end := len(got) - emptyEnding; end < 1000 || len(want) < end || got[1:end] != want[1:end] {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestStreamsMoveBothWaysWithDump(t *testing.T) {
	ours, theirs := testkit.Start(t).Client(), testkit.StartRedis(t).Client()
	for seed, pair := range [][2]*testkit.Client{{ours, theirs}, {theirs, ours}, {ours, theirs}, {theirs, ours}} {
		from, to := pair[0], pair[1]
		from.Do("FLUSHALL")
		commands := streamgen.New(seed)
		for range 500 {
			timelessReply(t, from, commands.Write())
		}
		retry := []any{"XADD", streamgen.Key, "IDMPAUTO", "producer", "*", "field", "value", "n", 1}
		id := from.Do(retry...).Text
		to.Do("RESTORE", streamgen.Key, 0, from.Do("DUMP", streamgen.Key).Text, "REPLACE")
		everything := []any{"XINFO", "STREAM", streamgen.Key, "FULL", "COUNT", 0}
		if got, want := to.Do(everything...).String(), from.Do(everything...).String(); got != want {
			t.Fatalf("seed %d:\ngot  %s\nwant %s", seed, got, want)
		}
		if again := to.Do(retry...).Text; again != id {
			t.Errorf("seed %d: a retry of %s added %s", seed, id, again)
		}
	}
}
