package durability

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goredis/internal/disk/disktest"
	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
	"goredis/internal/wire"
)

var startFlags = []string{``, `--appendonly yes`, `--appendonly no`, `--save ""`, `--save "" --appendonly yes`, `--save "" --appendonly no`}

func TestDefaults(t *testing.T) {
	for i, logging := range []string{"yes", "yes", "no", "no", "yes", "no"} {
		n := start(t, disktest.New(), startFlags[i])
		n.Expect("CONFIG GET appendonly", fmt.Sprintf(`["appendonly", %q]`, logging))
		files := n.run("SET k v").kill()
		if kept := len(allFiles(t, files)) > 0; kept != (logging == "yes") {
			t.Errorf("with %q, files were kept: %v", startFlags[i], kept)
		}
	}
	start(t, disktest.New(), "").expectLogged("on by default (appendfsync everysec), in /appendonlydir")
	start(t, disktest.New(), `--save ""`).expectLogged("pure cache")
	start(t, start(t, disktest.New(), "").kill(), `--save ""`).Expect("CONFIG GET appendonly", `["appendonly", "yes"]`)
}

// Whatever is switched, running or across a restart, a start finds the newest
// value that any file holds, and no file of the server's own is set aside.
func TestEveryStartLoadsTheNewestFile(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for range map[bool]int{false: 12, true: 200}[*full] {
		files, saved, history := disktest.New(), 0, ""
		for range 8 {
			flags := startFlags[random.IntN(len(startFlags))]
			history += "\nstart " + flags
			n := start(t, files, flags)
			if got := n.Do("STRLEN", "k").Int(); got != saved {
				t.Fatalf("found %d, want %d, after%s", got, saved, history)
			}
			value := saved
			for range random.IntN(5) {
				step := []string{
					"SAVE", "BGSAVE", "BGREWRITEAOF", "CONFIG SET appendonly yes", "CONFIG SET appendonly no",
					`CONFIG SET save ""`, `CONFIG SET save "900 1"`, "APPEND k x", "APPEND k x", "APPEND k x",
				}[random.IntN(10)]
				history += "; " + step
				value = n.run(step).Do("STRLEN", "k").Int()
				if n.Info("aof_enabled") == "1" || strings.HasSuffix(step, "SAVE") || step == "BGREWRITEAOF" {
					saved = value
				}
			}
			if random.IntN(2) == 0 {
				history += "; kill"
				files = n.kill()
				continue
			}
			if n.Do("CONFIG", "GET", "save").Strings()[1] != "" {
				saved = value
			}
			n.discard()
		}
		for path := range allFiles(t, files) {
			if strings.Contains(path, "kept") {
				t.Fatalf("%s was set aside, after%s", path, history)
			}
		}
	}
}

func TestDumpBecomesTheBase(t *testing.T) {
	files := disktest.New()
	writeFile(t, files, dumpPath, dumpOf(t, "SET old 1; SET brief 5 PX 30"))
	probe := start(t, files.AfterKill(), "--appendonly no")
	testkit.Eventually(t, "the key has expired", func() bool { return probe.Do("EXISTS", "brief").Int() == 0 })
	files = start(t, files, "").run("INCR brief").kill()
	testkit.Must(t, files.Remove(dumpPath))
	start(t, files, "").Expect("MGET old brief", `["1", "1"]`)
}

func TestForeignDumpBesideALog(t *testing.T) {
	foreign, files := dumpOf(t, "SET from dump"), start(t, disktest.New(), "").run("SET from log; SAVE").kill()
	writeFile(t, files, dumpPath, foreign)
	expectRefusal(t, files, "", "/dump.rdb", "--appendonly no", "--appendonly yes")
	expectRefusal(t, files, `--save ""`, "--appendonly no")

	n := start(t, files.AfterKill(), "--appendonly yes")
	n.expectLogged("Ignoring the dump")
	n.Expect("GET from", `"log"`)
	after := n.run("SAVE").kill()
	if !slices.Contains(slices.Collect(maps.Values(allFiles(t, after))), foreign) {
		t.Error("the ignored dump was overwritten")
	}
	start(t, after, "").Expect("GET from", `"log"`)

	n = start(t, files.AfterKill(), "--appendonly no")
	n.expectLogged("Ignoring the append-only file")
	n.Expect("GET from", `"dump"`)
	after = n.run("CONFIG SET appendonly yes; BGREWRITEAOF").kill()
	start(t, after.AfterKill(), "").Expect("GET from", `"dump"`)
	for path := range allFiles(t, after) {
		if strings.HasPrefix(path, manifestPath+".kept") {
			testkit.Must(t, after.Rename(path, manifestPath))
		}
	}
	start(t, after, "--appendonly yes").Expect("GET from", `"log"`)
}

func TestOwnOlderBackupIsNotIgnoredSilently(t *testing.T) {
	n := start(t, disktest.New(), "").run("SET k 1; SAVE")
	backup := readFile(t, n.disk, dumpPath)
	files := n.run("SET k 2; SAVE").kill()
	writeFile(t, files, dumpPath, backup)
	expectRefusal(t, files, "", "--appendonly no")
	start(t, files, "--appendonly no").Expect("GET k", `"1"`)
}

func TestDumpPutThereWhileRunningIsKept(t *testing.T) {
	n, foreign := start(t, disktest.New(), "").run("SAVE"), dumpOf(t, "SET k v")
	writeFile(t, n.disk, dumpPath, foreign)
	n.run("BGREWRITEAOF; BGSAVE").expectLogged("keeping it as /dump.rdb.kept-")
}

func TestSecondServerIsRefused(t *testing.T) {
	for _, first := range []string{"", "--appendonly no", `--save "" --appendonly yes`} {
		n := start(t, disktest.New(), first)
		expectRefusal(t, n.disk, first, "locked by another server")
		expectRefusal(t, n.disk, "", "locked by another server")
		start(t, n.disk, "--dbfilename other.rdb --appendfilename other.aof").run("SAVE")
		n.discard()
		start(t, n.disk, first)
	}
	files := disktest.New()
	one, other := start(t, files, `--save ""`), start(t, files, `--save ""`)
	one.Expect("SAVE", "+OK")
	other.Expect("SAVE", "-ERR")
}

func TestFlushAllCancelsBackgroundSave(t *testing.T) {
	for _, flags := range startFlags {
		n := start(t, disktest.New(), flags+" --rdb-key-save-delay 100000000").run("MSET a 1 b 2")
		n.Expect("BGSAVE", "+Background saving started")
		n.Expect("BGSAVE", "-ERR Background save already in progress")
		n.Expect("FLUSHALL", "+OK")
		if n.Info("rdb_bgsave_in_progress") != "0" || n.Info("rdb_last_bgsave_status") != "ok" {
			t.Errorf("with %q the save was not cancelled cleanly", flags)
		}
		start(t, n.kill(), flags).Expect("DBSIZE", "0")
	}
	start(t, start(t, disktest.New(), "--appendonly no").run("SET a 1; SAVE; FLUSHALL").kill(), "").Expect("DBSIZE", "0")
}

func TestSaveRulesAndAutomaticRewrite(t *testing.T) {
	n := start(t, disktest.New(), `--save "1 2" --auto-aof-rewrite-min-size 10kb`)
	n.Do("MSET", "a", 1, "b", strings.Repeat("x", 20000))
	testkit.Eventually(t, "a dump is saved and the log rewritten", func() bool {
		return n.Info("rdb_changes_since_last_save") == "0" && n.Info("aof_rewrites") == "1" && n.Info("aof_rewrite_in_progress") == "0"
	})
	if size := n.Info("aof_current_size"); size != fmt.Sprint(len(readFile(t, n.disk, logDir+"/appendonly.aof.2.base.rdb"))) {
		t.Errorf("aof_current_size is %s", size)
	}
}

func TestChangingDirMovesTheLog(t *testing.T) {
	dir := t.TempDir()
	n := start(t, disktest.New(), "").run("SET a 1; CONFIG SET dir " + dir + "; SAVE; SET b 2")
	start(t, n.kill(), "--dir "+dir).Expect("MGET a b", `["1", "2"]`)
}

func TestShutdownGivesANewLogItsBase(t *testing.T) {
	n := start(t, disktest.New(), `--save "" --rdb-key-save-delay 100000`).run("SET a 1")
	n.Do("CONFIG", "SET", "appendonly", "yes")
	n.Do("SET", "b", 2)
	n.discard()
	start(t, n.disk, "").Expect("MGET a b", `["1", "2"]`)
}

func TestConfigRewriteKeepsTheValueInForce(t *testing.T) {
	for text, want := range map[string]string{"\n": "appendonly yes", "save \"\"\n": "appendonly no"} {
		path := filepath.Join(t.TempDir(), "redis.conf")
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		startFromFile(t, path).Expect("CONFIG REWRITE", "+OK")
		if got, _ := os.ReadFile(path); !strings.Contains(string(got), want) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func startFromFile(t *testing.T, path string) *testkit.Client {
	s, err := process.Start(t.TempDir(), testkit.Binary(t), path)
	testkit.Must(t, err)
	t.Cleanup(s.Kill)
	conn, err := wire.Dial(s.Addr)
	testkit.Must(t, err)
	return testkit.NewClient(t, conn)
}
