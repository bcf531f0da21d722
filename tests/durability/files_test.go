package durability

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
)

var (
	recordName   = flag.String("record", "", "write testdata/NAME with the program that -server names")
	recordServer = flag.String("server", "", "a server program, for -record")
)

// Each folder of testdata holds one data set twice, as a dump and as an
// append-only file, written by the server that it is named after.
func TestFilesOfOtherServersAndReleases(t *testing.T) {
	folders, err := filepath.Glob("testdata/*-*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no test data: %v", err)
	}
	for _, folder := range folders {
		want, err := os.ReadFile(filepath.Join(folder, "keys.txt"))
		testkit.Must(t, err)
		for _, form := range []string{"dump", "log"} {
			t.Run(filepath.Base(folder)+"/"+form, func(t *testing.T) {
				c := testkit.Start(t, "dir", copyOf(t, filepath.Join(folder, form)), "appendonly", "yes").Client()
				if got := c.Describe(); got != string(want) {
					t.Errorf("got\n%swant\n%s", got, want)
				}
			})
		}
	}
}

func copyOf(t *testing.T, folder string) string {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(folder)))
	return dir
}

func TestRecordFiles(t *testing.T) {
	if *recordName == "" {
		t.Skip("see tests/README.md")
	}
	// Low thresholds give every encoding in little space.
	s := testkit.StartProgram(t, *recordServer, "appendonly", "yes", "save", "", "list-max-ziplist-size", "8",
		"hash-max-ziplist-entries", "20", "zset-max-ziplist-entries", "20", "set-max-intset-entries", "40", "stream-node-max-entries", "4")
	c, writes := s.Client(), workload.New(1, workload.Redis88) // a server refuses what it lacks
	writes.Members = 48
	c.Write(1200, writes.Grow)
	c.Do("BGREWRITEAOF")
	c.AwaitFileJobs()
	c.Do("SELECT", 1)
	c.Write(120, writes.Grow)
	c.Do("SAVE")
	s.Stop()

	folder := filepath.Join("testdata", *recordName)
	testkit.Must(t, os.RemoveAll(folder))
	testkit.Must(t, os.CopyFS(filepath.Join(folder, "log"), os.DirFS(s.Dir)))
	testkit.Must(t, os.Mkdir(filepath.Join(folder, "dump"), 0o755))
	testkit.Must(t, os.Rename(filepath.Join(folder, "log", "dump.rdb"), filepath.Join(folder, "dump", "dump.rdb")))
	testkit.Must(t, filepath.WalkDir(folder, func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, ".lock") || strings.HasSuffix(path, ".out") {
			return os.Remove(path)
		}
		return err
	}))
	judge := testkit.StartRedis
	if strings.HasPrefix(*recordName, "valkey") {
		judge = testkit.StartValkey
	}
	keys := judge(t, "dir", copyOf(t, filepath.Join(folder, "dump"))).Client().Describe()
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "keys.txt"), []byte(keys), 0o644))
}
