package tests

import (
	"fmt"
	"regexp"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/streamgen"
	"goredis/internal/wire"
)

func writeRandomly(t *testing.T, c *testkit.Client, commands *streamgen.Generator, count int) {
	t.Helper()
	for range count {
		_, err := c.Conn.Do(commands.Write()...)
		testkit.Must(t, err)
	}
}

func wholeStream(c *testkit.Client) string {
	return c.Do("XINFO", "STREAM", streamgen.Key, "FULL", "COUNT", 0).String()
}

// As in Redis, a consumer's times are not propagated, nor is one made by a claim that got nothing.
var consumerDetails = regexp.MustCompile(`(, )?\["name", "\w+", "seen-time", \d+, "active-time", -?\d+, "pel-count", \d+, "pending", \[(\[[^\]]*\](, )?)*\]\]`)

func TestStreamEffectsRebuildTheStream(t *testing.T) {
	for seed := range 6 {
		settings := []string{"dir", t.TempDir(), "appendonly", "yes", "stream-node-max-entries", fmt.Sprint(1 + 3*seed)}
		server := testkit.Start(t, settings...)
		c := server.Client()
		writeRandomly(t, c, streamgen.New(seed), 1000)
		for range 2 {
			c.Do("XADD", streamgen.Key, "IDMP", "producer", "attempt", "*", "a", 1)
		}
		want := consumerDetails.ReplaceAllString(wholeStream(c), "")
		server.Stop()
		if got := consumerDetails.ReplaceAllString(wholeStream(testkit.Start(t, settings...).Client()), ""); got != want {
			t.Fatalf("seed %d:\ngot  %s\nwant %s", seed, got, want)
		}
	}
}

func TestSnapshotHasABigStreamAsItWas(t *testing.T) {
	const entries = 30000
	dir := t.TempDir()
	server := testkit.Start(t, "dir", dir, "stream-node-max-entries", "5")
	c := server.Client()
	for i := range entries {
		c.Send("XADD", streamgen.Key, fmt.Sprint(i/100, "-*"), "n", i)
	}
	for range entries {
		c.Receive()
	}
	for _, group := range []string{"g", "h"} {
		c.Do("XGROUP", "CREATE", streamgen.Key, group, 0)
		c.Do("XREADGROUP", "GROUP", group, "ann", "COUNT", entries/2, "STREAMS", streamgen.Key, ">")
	}
	want := wholeStream(c)

	// One batch, so that the changes begin before the snapshot can finish.
	commands, batch := streamgen.New(1), wire.AppendCommand(nil, "BGSAVE")
	for range 100 {
		batch = wire.AppendCommand(batch, commands.Write()...)
	}
	testkit.Must(t, c.Conn.Send(batch))
	for range 1 + 100 {
		c.Receive()
	}
	testkit.Eventually(t, "the snapshot ends", func() bool {
		writeRandomly(t, c, commands, 20)
		return c.Info("rdb_bgsave_in_progress") == "0"
	})
	server.Stop()
	if got := wholeStream(testkit.Start(t, "dir", dir).Client()); got != want {
		t.Errorf("the saved stream differs: %d bytes of description, want %d", len(got), len(want))
	}
}
