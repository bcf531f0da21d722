//go:build interop

package interop

import (
	"flag"
	"io"
	"testing"

	"goredis/internal/config"
	"goredis/internal/server"
	"goredis/internal/testkit"
	"goredis/internal/testkit/differ"
)

var (
	firstSeed = flag.Int("seed", 1, "the first episode of TestRandomCommandsAgreeWithRedis")
	commands  = flag.Int("commands", 200_000, "how many commands TestRandomCommandsAgreeWithRedis sends")
)

func TestRandomCommandsAgreeWithRedis(t *testing.T) {
	table, err := server.Start(server.Options{Configure: func(*config.Registry) error { return nil }, Log: io.Discard, Embedded: true})
	testkit.Must(t, err)
	grammar := differ.NewGrammar(table.Commands())
	testkit.Must(t, table.Close())

	ours := &differ.Peer{Program: testkit.Binary(t), Dir: t.TempDir()}
	theirs := &differ.Peer{Program: testkit.Program(t, "redis", "redis-server"), Dir: t.TempDir()}
	for _, peer := range []*differ.Peer{ours, theirs} {
		t.Cleanup(func() { testkit.Must(t, peer.Close()) })
	}
	const mostTopics = 12
	differing := map[string]int{} // episodes, by topic; only the first of each is shrunk
	seed, sent := *firstSeed, 0
	for ; sent < *commands && len(differing) < mostTopics; seed++ {
		episode := grammar.Episode(seed)
		n, difference := differ.Compare(ours, theirs, episode)
		if sent += n; difference == nil {
			continue
		}
		if differing[difference.Topic]++; differing[difference.Topic] == 1 {
			episode, difference = differ.Shrink(ours, theirs, episode, difference)
			t.Errorf("\n%s\n%s", episode.Transcript(), difference.Detail)
		}
	}
	if idle, err := theirs.Unexercised(grammar); err != nil || len(idle) > 0 {
		t.Errorf("commands that never succeeded: %v, %v", idle, err)
	}
	t.Logf("%d commands, seeds %d to %d; episodes that differ: %v", sent, *firstSeed, seed-1, differing)
}
