package disk_test

import (
	"errors"
	"io"
	"path/filepath"
	"testing"

	"goredis/internal/disk"
	"goredis/internal/disk/disktest"
)

func contents(t *testing.T, files disk.FS, path string) string {
	t.Helper()
	file, _, err := disk.Open(files, path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestReplaceLeavesOldOrNew(t *testing.T) {
	for failing := 1; ; failing++ {
		files := disktest.New()
		if _, err := disk.Replace(files, "/file", []byte("old")); err != nil {
			t.Fatal(err)
		}
		files.FailAfter(failing-1, 1)
		renamed, err := disk.Replace(files, "/file", []byte("new"))
		if got := contents(t, files.AfterKill(), "/file"); got != map[bool]string{false: "old", true: "new"}[renamed] {
			t.Errorf("operation %d failed: renamed is %v, the file holds %q", failing, renamed, got)
		}
		if got := contents(t, files.AfterPowerLoss(), "/file"); got != map[bool]string{false: "old", true: "new"}[err == nil] {
			t.Errorf("operation %d failed: after %v and a loss of power the file holds %q", failing, err, got)
		}
		if err == nil {
			return
		}
	}
}

func TestLockExcludes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	for range 2 {
		lock, err := disk.OS{}.Lock(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := (disk.OS{}).Lock(path); !errors.Is(err, disk.ErrLocked) {
			t.Errorf("second lock: %v", err)
		}
		lock.Close()
	}
}

// An empty list would let a rewrite take the name of a file that is there.
func TestListReportsFailure(t *testing.T) {
	dir := t.TempDir()
	if _, err := disk.Replace(disk.OS{}, filepath.Join(dir, "file"), nil); err != nil {
		t.Fatal(err)
	}
	if names, err := (disk.OS{}).List(dir); err != nil || len(names) != 1 || names[0] != "file" {
		t.Errorf("got %q, %v", names, err)
	}
	if names, err := (disk.OS{}).List(filepath.Join(dir, "file")); err == nil {
		t.Errorf("listing a plain file gave %q", names)
	}
}
