package durability

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"goredis/internal/disk/disktest"
	"goredis/internal/testkit"
)

// A crash is the disk at one moment, and how many writes had been acknowledged by then.
type crash struct {
	files        *disktest.Disk
	acknowledged int64
	when         string
}

// ledger appends 1, 2, 3 ... to a list, so that a lost, repeated or reordered write shows.
type ledger struct {
	*node
	acknowledged atomic.Int64
}

func (l *ledger) write() {
	l.t.Helper()
	testkit.Eventually(l.t, "writes are accepted", func() bool {
		reply, err := l.Conn.Do("RPUSH", "ledger", fmt.Sprint(l.acknowledged.Load()+1))
		testkit.Must(l.t, err)
		if reply.IsError() && !strings.HasPrefix(reply.String(), "-MISCONF") {
			l.t.Fatal(reply)
		}
		return !reply.IsError()
	})
	l.acknowledged.Add(1)
}

// exercise goes through every kind of file job, with writes in between and during them.
func (l *ledger) exercise() {
	l.t.Helper()
	for _, job := range []string{"BGREWRITEAOF", "BGSAVE", "SAVE"} {
		l.write()
		_, err := l.Conn.Do(job) // it may be refused, or fail
		testkit.Must(l.t, err)
		l.write()
		l.AwaitFileJobs()
	}
	l.write()
}

func checkLedger(t *testing.T, c *testkit.Client, key string, acknowledged int64, when string) (length int64) {
	t.Helper()
	entries := c.Do("LRANGE", key, 0, -1).Strings()
	for i, entry := range entries {
		if entry != fmt.Sprint(i+1) {
			t.Fatalf("%s: entry %d is %s", when, i+1, entry)
		}
	}
	if int64(len(entries)) < acknowledged {
		t.Fatalf("%s: %d writes were acknowledged, and %d are left", when, acknowledged, len(entries))
	}
	return int64(len(entries))
}

func (c crash) check(t *testing.T) {
	t.Helper()
	n, err := tryStart(t, c.files, "")
	if err != nil {
		t.Fatalf("%s: %v", c.when, err)
	}
	checkLedger(t, n.Client, "ledger", c.acknowledged, c.when)
	n.discard()
}

// Each file operation in turn fails, once or for a while. The server must
// recover, and a crash at any operation from then on must lose nothing.
func TestFailureOfEachFileOperation(t *testing.T) {
	stride := map[bool]int{false: 7, true: 1}[*full]
	for _, policy := range []string{"everysec", "always"} {
		for _, failures := range []int{1, 3} {
			t.Run(fmt.Sprint(policy, failures), func(t *testing.T) {
				t.Parallel()
				for first, reached := failures%stride, true; reached; first += stride {
					t.Run("", func(t *testing.T) { reached = runWithFailures(t, policy, first, failures, stride) })
				}
			})
		}
	}
}

func runWithFailures(t *testing.T, policy string, first, failures, stride int) (reached bool) {
	l := &ledger{node: start(t, disktest.New(), "--appendfsync "+policy)}
	var mutex sync.Mutex
	var crashes []crash
	record := func(when string) {
		acknowledged := l.acknowledged.Load()
		crashes = append(crashes, crash{l.disk.AfterKill(), acknowledged, "killed " + when})
		if policy == "always" {
			crashes = append(crashes, crash{l.disk.AfterKill().AfterPowerLoss(), acknowledged, "power lost after write-back " + when})
		} else {
			acknowledged = 0 // any beginning of the ledger will do
		}
		synced := l.disk.AfterPowerLoss()
		expectNoHoles(t, synced, when)
		crashes = append(crashes, crash{synced, acknowledged, "power lost " + when})
	}
	count, failed := 0, ""
	l.disk.Intercept(func(op, path string) error {
		mutex.Lock()
		defer mutex.Unlock()
		if count++; count > first && (count-first)%(3*stride) == 0 {
			record(fmt.Sprintf("before %s %s, after failures of%s", op, path, failed))
		}
		if count <= first || count > first+failures {
			return nil
		}
		failed += fmt.Sprint(" ", op, " ", path)
		return syscall.ENOSPC
	})
	l.exercise()
	l.disk.Intercept(nil)
	mutex.Lock()
	defer mutex.Unlock()
	record("at the end, after failures of" + failed)
	for _, c := range crashes {
		c.check(t)
	}
	return failed != ""
}

func TestFailureOfEachOperationOfAStart(t *testing.T) {
	fromLog := start(t, disktest.New(), "").run("RPUSH ledger 1; SAVE; RPUSH ledger 2").kill()
	writeFile(t, fromLog, incrementPath, readFile(t, fromLog, incrementPath)+"*3\r\n")
	fromDump := start(t, disktest.New(), "").run("RPUSH ledger 1; CONFIG SET appendonly no; RPUSH ledger 2; SAVE").kill()
	for _, original := range []*disktest.Disk{fromLog, fromDump} {
		for successes, reached := 0, true; reached; successes++ {
			files, when := original.AfterKill(), fmt.Sprint("after ", successes, " operations")
			failed := files.FailAfter(successes, 1)
			n, err := tryStart(t, files, "")
			if files.Intercept(nil); err == nil {
				checkLedger(t, n.Client, "ledger", 2, when)
			}
			crash{files.AfterKill(), 2, when}.check(t)
			crash{files.AfterPowerLoss(), 2, when}.check(t)
			select {
			case <-failed:
			default:
				reached = false
			}
		}
	}
}

func TestFailingDiskRefusesWritesAndServesReads(t *testing.T) {
	for _, op := range []string{"write", "sync"} {
		n := start(t, disktest.New(), "--appendfsync always").run("SET k 1; SAVE")
		dump, writer := readFile(t, n.disk, dumpPath), n.connect()
		n.disk.Intercept(func(attempted, _ string) error { return map[string]error{op: syscall.ENOSPC}[attempted] })
		writer.Send("SET", "k", 2)
		answered := make(chan bool)
		go func() {
			reply, err := writer.Conn.Receive()
			answered <- err == nil && !reply.IsError()
		}()
		testkit.Eventually(t, "the failure shows", func() bool { return n.Info("aof_last_write_status") == "err" })
		n.Expect("SET k 3", "-MISCONF Errors writing to the AOF file: no space left on device")
		n.Expect("GET k", `"2"`)
		n.Expect("SAVE", "-ERR")
		select {
		case <-answered:
			t.Fatalf("the write was answered although %s fails", op)
		default:
		}
		if readFile(t, n.disk, dumpPath) != dump {
			t.Error("the last good dump is gone")
		}
		if n.disk.Intercept(nil); !<-answered {
			t.Fatal("the write failed")
		}
		start(t, n.disk.AfterPowerLoss(), "").Expect("GET k", `"2"`)
		n.Expect("SET k 3", "+OK")
	}
}

func TestFailedBackgroundSaveStopsWritesUntilOneSucceeds(t *testing.T) {
	n := start(t, disktest.New(), "--appendonly no").run("SET k 1")
	n.disk.FailAfter(0, 1<<30)
	n.run("BGSAVE")
	if reply, _ := n.Conn.Do("SET", "k", "2"); !strings.HasPrefix(reply.String(), "-MISCONF Redis is configured to save") {
		t.Errorf("got %s", reply)
	}
	n.Expect("GET k", `"1"`)
	n.Expect("SHUTDOWN", "-ERR Errors trying to SHUTDOWN. Check logs.")
	n.run("CONFIG SET stop-writes-on-bgsave-error no; SET k 2; CONFIG SET stop-writes-on-bgsave-error yes")
	n.disk.Intercept(nil)
	testkit.Eventually(t, "a save succeeds", func() bool { return n.Info("rdb_last_bgsave_status") == "ok" })
	n.Expect("SET other 1", "+OK")
	start(t, n.kill(), "").Expect("GET k", `"2"`)
}

func TestServedBlockedClientWaitsForTheLog(t *testing.T) {
	n := start(t, disktest.New(), "--appendfsync always")
	worker, producer := n.connect(), n.connect()
	worker.Send("BLMOVE", "jobs", "taken", "LEFT", "LEFT", 0)
	testkit.Eventually(t, "the worker waits", func() bool { return n.Info("blocked_clients") == "1" })
	n.disk.FailAfter(0, 2)
	producer.Send("RPUSH", "jobs", "job")
	worker.Receive()
	start(t, n.disk.AfterPowerLoss(), "").Expect("LRANGE taken 0 -1", `["job"]`)
}
