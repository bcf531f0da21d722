//go:build interop

package interop

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
)

// A peer is a real server, and the newest features that it shares with goredis's files.
type peer struct {
	tool, program string
	features      workload.Features
}

var filePeers = []peer{
	{"redis72", "redis-server", workload.Redis62},
	{"valkey", "valkey-server", workload.Redis62},
	{"redis", "redis-server", workload.Redis62},
	{"redis", "redis-server", workload.FieldDeadlines},
	{"redis", "redis-server", workload.Redis88},
}

func eachFilePeer(t *testing.T, test func(t *testing.T, p peer, writes *workload.Workload)) {
	for i, p := range filePeers {
		t.Run(fmt.Sprint(p.tool, "/", p.features), func(t *testing.T) { test(t, p, workload.New(uint64(i), p.features)) })
	}
}

func (p peer) start(t *testing.T, settings ...string) *testkit.Server {
	return testkit.StartProgram(t, testkit.Program(t, p.tool, p.program), append(settings, "sanitize-dump-payload", "yes")...)
}

func (p peer) check(t *testing.T, checker, path string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), testkit.Program(t, p.tool, checker), path).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", checker, err, out)
	}
}

func expectSameData(t *testing.T, c *testkit.Client, want string) {
	t.Helper()
	got := c.Describe()
	for line := range strings.Lines(want) {
		if !strings.Contains(got, line) {
			t.Errorf("missing or changed: %s", line)
		}
	}
	if len(got) != len(want) || want == "" {
		t.Errorf("got %d keys, want %d", strings.Count(got, "\n"), strings.Count(want, "\n"))
	}
}

func TestPeersLoadADumpSavedUnderWrites(t *testing.T) {
	eachFilePeer(t, func(t *testing.T, p peer, writes *workload.Workload) {
		s := testkit.Start(t, "rdb-key-save-delay", "100", "enable-debug-command", "yes")
		c := s.Client()
		c.Write(1500, writes.Grow)
		want, digest := c.Describe(), c.Do("DEBUG", "DIGEST").String()
		c.Do("BGSAVE")
		for c.Info("rdb_bgsave_in_progress") == "1" {
			c.Write(20, writes.Next)
		}
		p.check(t, "redis-check-rdb", filepath.Join(s.Dir, "dump.rdb"))
		loaded := p.start(t, "dir", s.Dir, "enable-debug-command", "yes").Client()
		expectSameData(t, loaded, want)
		loaded.Expect("DEBUG DIGEST", digest)
	})
}

func TestPeersAndGoredisShareAnAppendOnlyFile(t *testing.T) {
	eachFilePeer(t, func(t *testing.T, p peer, writes *workload.Workload) {
		dir, want := t.TempDir(), ""
		for round := range 3 {
			start := []func(*testing.T, ...string) *testkit.Server{
				func(t *testing.T, settings ...string) *testkit.Server { return testkit.Start(t, settings...) }, p.start,
			}[round%2]
			s := start(t, "dir", dir, "appendonly", "yes", "save", "", "aof-timestamp-enabled", "yes", "aof-use-rdb-preamble", "no",
				"enable-debug-command", "yes")
			c := s.Client()
			if round > 0 {
				expectSameData(t, c, want)
			}
			c.Write(300, writes.Grow)
			c.Do("BGREWRITEAOF")
			c.Write(300, writes.Next)
			if c.AwaitFileJobs(); round%2 == 1 {
				c.Do("DEBUG", "LOADAOF") // a base made of commands leaves out some pending entries
			}
			want = c.Describe()
			if s.Stop(); round%2 == 0 {
				p.check(t, "redis-check-aof", filepath.Join(dir, "appendonlydir", "appendonly.aof.manifest"))
			}
		}
	})
}

func TestMigrateInBothDirections(t *testing.T) {
	eachFilePeer(t, func(t *testing.T, p peer, writes *workload.Workload) {
		ours, theirs := testkit.Start(t), p.start(t)
		ours.Client().Write(1000, func() []string {
			args := writes.Grow()
			if strings.Contains(strings.Join(args, " "), "AT ") && args[0] != "HPEXPIREAT" {
				return []string{"PING"} // MIGRATE sends a time to live, so a deadline may move by a millisecond
			}
			return args
		})
		want := ours.Client().Describe()
		for _, route := range [][2]*testkit.Server{{ours, theirs}, {theirs, ours}} {
			from := route[0].Client()
			host, port, err := net.SplitHostPort(route[1].Addr)
			testkit.Must(t, err)
			_, err = from.Conn.Call(append([]string{"MIGRATE", host, port, "", "0", "10000", "KEYS"}, from.Do("KEYS", "*").Strings()...)...)
			testkit.Must(t, err)
			from.Expect("DBSIZE", "0")
			expectSameData(t, route[1].Client(), want)
		}
	})
}

func TestValkeysFieldDeadlinesAreRead(t *testing.T) {
	valkey, writes := testkit.StartValkey(t), workload.New(1, workload.FieldDeadlines)
	c := valkey.Client()
	c.Write(1500, writes.Grow)
	c.Do("SAVE")
	if dump, err := os.ReadFile(filepath.Join(valkey.Dir, "dump.rdb")); err != nil || !strings.HasPrefix(string(dump), "VALKEY080") {
		t.Fatalf("the dump begins %.9q: %v", dump, err)
	}
	expectSameData(t, testkit.Start(t, "dir", valkey.Dir).Client(), c.Describe())
}
