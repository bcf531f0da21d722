package aof

import (
	"io"
	"testing"
	"time"

	"goredis/internal/disk"
	"goredis/internal/disk/disktest"
)

// newTestLog returns a log whose background work runs when finish is called.
func newTestLog(files disk.FS, policy Policy) (log *Log, finish func()) {
	var job func()
	log = NewLog(func(work func() error, done func(error)) { job = func() { done(work()) } })
	log.Policy = policy
	log.Switch(must(disk.Create(files, "/first")), 0)
	return log, func() { job() }
}

func TestShortWriteIsCompleted(t *testing.T) {
	files := disktest.New()
	log, _ := newTestLog(files, EverySecond)
	log.Stream.Buf = []byte("abcdef")
	files.FailAfter(0, 1)
	if log.Flush(); log.Err() == nil || log.Safe() != 3 {
		t.Fatalf("after a short write: error %v, safe up to %d", log.Err(), log.Safe())
	}
	if log.Flush(); log.Err() != nil || log.Safe() != 6 {
		t.Fatalf("after the retry: error %v, safe up to %d", log.Err(), log.Safe())
	}
	file, _, _ := disk.Open(files, "/first")
	if got := string(must(io.ReadAll(file))); got != "abcdef" {
		t.Errorf("the file holds %q", got)
	}
}

func TestAlwaysWaitsForItsOwnSync(t *testing.T) {
	files := disktest.New()
	log, finish := newTestLog(files, Always)
	write := func(text string) {
		log.Stream.Buf = append(log.Stream.Buf, text...)
		log.Flush()
		log.SyncIfDue(time.Time{})
	}
	write("ab")
	write("cd")
	if finish(); log.Safe() != 2 {
		t.Errorf("safe up to %d after a sync that began at 2", log.Safe())
	}
	log.Switch(must(disk.Create(files, "/second")), 0)
	if write("ef"); log.Written() != 4 {
		t.Error("the new increment was written before the old one was synced")
	}
	finish()
	write("")
	files.FailAfter(0, 1)
	finish()
	if write("gh"); !log.Broken() || log.Written() != 6 || log.Safe() != 4 {
		t.Errorf("after a failed sync: broken %v, written up to %d, safe up to %d", log.Broken(), log.Written(), log.Safe())
	}
}
