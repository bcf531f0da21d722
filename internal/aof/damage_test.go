package aof

import (
	"fmt"
	"io"
	"syscall"
	"testing"
	"time"

	"goredis/internal/disk"
	"goredis/internal/disk/disktest"
)

// A failedLog has "ab" synced, "cd" lost by a failed sync, and "ef" written
// after that failure but before the log hears of it.
type failedLog struct {
	*Log
	files *disktest.Disk
	work  func() error
	done  func(error)
}

func newFailedLog(policy Policy, meanwhile func(*failedLog)) *failedLog {
	l := &failedLog{files: disktest.New()}
	l.Log = NewLog(func(work func() error, done func(error)) { l.work, l.done = work, done })
	l.Policy = policy
	first, second := must(disk.Create(l.files, "/first")), must(disk.Create(l.files, "/second"))
	_, _ = l.files.SyncDir("/"), second.Close()
	l.Switch(first, 0)
	l.add("ab")
	l.syncAt(time.Now())
	l.add("cd")
	l.Sync(time.Now())
	l.files.FailAfter(0, 1)
	err := l.work()
	l.add("ef")
	meanwhile(l)
	l.done(err)
	l.Drop()
	return l
}

func (l *failedLog) add(text string) {
	l.Stream.Buf = append(l.Stream.Buf, text...)
	l.Flush()
}

func (l *failedLog) rewrite() {
	l.Switch(must(disk.Create(l.files, "/second")), 0)
	l.add("gh")
}

func (l *failedLog) syncAt(now time.Time) (ran bool) {
	if l.Sync(now); !l.Syncing() {
		return false
	}
	l.done(l.work())
	return true
}

func history(files disk.FS) (text string) {
	for _, path := range []string{"/first", "/second"} {
		text += string(must(io.ReadAll(must(files.Open(path, 0)))))
	}
	return text
}

func TestFailedSyncIsMended(t *testing.T) {
	for _, c := range []struct {
		name        string
		meanwhile   func(*failedLog)
		always, lax string
	}{
		{"nothing", func(*failedLog) {}, "ab", "abcdef"},
		{"a rewrite begins", (*failedLog).rewrite, "ab", "abcdefgh"},
		{"the log is turned off", func(l *failedLog) { l.Drop() }, "abcdef", "abcdef"},
		{"the policy is relaxed", func(l *failedLog) { l.Policy = Never; l.Flush(); l.Policy = Always }, "abcdef", "abcdef"},
		{"the cache is emptied", func(l *failedLog) { l.rewrite(); l.files.Evict() }, "ab", "ab"},
	} {
		for policy, want := range map[Policy]string{Always: c.always, EverySecond: c.lax, Never: c.lax} {
			t.Run(fmt.Sprint(c.name, " ", policy), func(t *testing.T) {
				// Each operation of the mending fails in turn, until none is left.
				for successes, retried := 0, true; retried; successes++ {
					l := newFailedLog(policy, c.meanwhile)
					l.files.FailAfter(successes, 1)
					l.syncAt(time.Now())
					l.files.Intercept(nil)
					retried = l.syncAt(time.Now().Add(mendDelay))
					for _, files := range []disk.FS{l.files, l.files.AfterPowerLoss(), l.files.AfterKill().AfterPowerLoss()} {
						if got := history(files); got != want {
							t.Fatalf("with a failure after %d operations: got %q, want %q", successes, got, want)
						}
					}
				}
			})
		}
	}
}

func TestMendingPausesAndEndsWithItsFiles(t *testing.T) {
	l, closed, began := newFailedLog(EverySecond, func(*failedLog) {}), 0, time.Now()
	l.files.Intercept(func(op, _ string) error {
		if op == "close" {
			closed++
		}
		return syscall.EIO
	})
	if !l.syncAt(began) || l.syncAt(began) || !l.syncAt(time.Now().Add(mendDelay)) || closed != 0 {
		t.Error("attempts to mend are not a delay apart, with the file kept open")
	}
	if l.StopMending(); !l.syncAt(began) || l.syncAt(began.Add(time.Hour)) || closed != 1 {
		t.Errorf("mending goes on, and the file was closed %d times", closed)
	}
}
