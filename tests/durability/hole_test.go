package durability

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"goredis/internal/disk/disktest"
	"goredis/internal/testkit"
)

func expectNoHoles(t *testing.T, files *disktest.Disk, when string) {
	t.Helper()
	for path, contents := range allFiles(t, files) {
		if at := strings.IndexByte(contents, 0); at >= 0 && strings.HasSuffix(path, ".incr.aof") {
			t.Errorf("%s: %s has a hole at offset %d", when, path, at)
		}
	}
}

// A sync of the increment is held up while the log moves on, and then fails.
// No rewrite succeeds, so the old files have to do.
func TestFailedSyncLeavesNoHole(t *testing.T) {
	for policy, acknowledged := range map[string]int64{"always": 1, "everysec": 2} {
		for _, meanwhile := range [][]any{{"PING"}, {"BGREWRITEAOF"}, {"CONFIG", "SET", "appendonly", "no"}} {
			t.Run(fmt.Sprint(policy, meanwhile), func(t *testing.T) {
				t.Parallel()
				n := start(t, disktest.New(), "--appendfsync always").run("RPUSH ledger 1; CONFIG SET appendfsync " + policy)
				var syncing, switched, closed atomic.Bool
				fail := make(chan struct{})
				n.disk.Intercept(func(op, path string) error {
					switch {
					case op == "write" && strings.Contains(path, "base"):
						switched.Store(true)
						return syscall.EIO
					case op == "sync" && strings.Contains(path, "incr") && !syncing.Swap(true):
						<-fail
						return syscall.EIO
					case op == "close" && strings.HasSuffix(path, "incr"): // the name it was created with
						closed.Store(true)
					}
					return nil
				})
				n.connect().Send("RPUSH", "ledger", 2)
				testkit.Eventually(t, "the sync begins", syncing.Load)
				n.connect().Send(meanwhile...)
				testkit.Eventually(t, "the log has moved on", func() bool {
					return meanwhile[0] == "PING" || switched.Load() || meanwhile[0] == "CONFIG" && n.Info("aof_enabled") == "0"
				})
				close(fail)
				testkit.Eventually(t, "the increment is given up", closed.Load)
				for when, files := range map[string]*disktest.Disk{
					"power lost": n.disk.AfterPowerLoss(), "power lost after write-back": n.disk.AfterKill().AfterPowerLoss(),
				} {
					expectNoHoles(t, files, when)
					crash{files, acknowledged, when}.check(t)
				}
			})
		}
	}
}

// The next server reads the unwritten pages from the cache, and appends after them.
func TestRestartAfterFailedSyncLeavesNoHole(t *testing.T) {
	for _, tail := range []string{"", "*3\r\n"} {
		files := start(t, disktest.New(), "--appendfsync always").run("RPUSH ledger 1").kill()
		file, err := files.Open(incrementPath, os.O_WRONLY|os.O_APPEND)
		testkit.Must(t, err)
		_, err = fmt.Fprint(file, requests("RPUSH ledger 2"), tail)
		testkit.Must(t, err)
		if files.FailAfter(0, 1); file.Sync() == nil {
			t.Fatal("the sync did not fail")
		}
		files.Intercept(func(op, path string) error {
			if op == "close" {
				expectNoHoles(t, files.AfterPowerLoss(), "before closing "+path)
			}
			return nil
		})
		n := start(t, files, "--appendfsync always")
		n.Expect("RPUSH ledger 3", "3")
		crash{files.AfterPowerLoss(), 3, "power lost"}.check(t)
	}
}

// A file can grow on the disk before its pages arrive there.
func TestTailOfZerosIsDropped(t *testing.T) {
	whole, tail := requests("SET k 1"), requests("MULTI; INCR k; EXEC")
	for size := 0; size < len(tail); size += 3 {
		for _, zeros := range []string{"\x00", strings.Repeat("\x00", 70000)} {
			files := diskWithIncrement(t, whole+tail[:size]+zeros)
			expectRefusal(t, files, "--aof-load-truncated no", incrementPath)
			start(t, start(t, files, "").run("APPEND k 0").kill(), "").Expect("GET k", `"10"`)
		}
	}
	for _, damage := range []string{"\x00\x00" + whole, "\x00\x00" + whole + "\x00", "garbage\x00\x00"} {
		expectRefusal(t, diskWithIncrement(t, whole+damage), "", incrementPath, fmt.Sprint("offset ", len(whole)))
	}
}
