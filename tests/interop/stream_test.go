//go:build interop

package interop

import (
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/streamgen"
)

// The nodes come first in a DUMP payload, after the type and before the groups.
func TestStreamNodesAreRedisBytes(t *testing.T) {
	const emptyEnding = len("\x00\x0b\x00checksum") // no groups, the version and the checksum
	settings := []string{"rdbcompression", "no", "stream-node-max-entries", "300", "stream-node-max-bytes", "0"}
	ours, theirs := testkit.Start(t, settings...).Client(), testkit.StartRedis(t, settings...).Client()
	commands := streamgen.New(1)
	for range 3000 {
		if args := commands.Write(); args[0] == "XDEL" || args[0] == "XADD" && len(args) <= 7 {
			ours.Write(1, func() []string { return args })
			theirs.Write(1, func() []string { return args })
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
		from.Write(500, commands.Write)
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
