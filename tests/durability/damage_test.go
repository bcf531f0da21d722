package durability

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"goredis/internal/disk/disktest"
	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
	"goredis/internal/wire"
)

const incrementPath = logDir + "/appendonly.aof.1.incr.aof"

func requests(commands string) string {
	var encoded []byte
	for line := range strings.SplitSeq(commands, ";") {
		encoded = wire.AppendCommand(encoded, strings.Fields(line)...)
	}
	return string(encoded)
}

func diskWithIncrement(t *testing.T, contents string) *disktest.Disk {
	files := start(t, disktest.New(), "").kill()
	writeFile(t, files, incrementPath, contents)
	return files
}

func TestCutOffTailIsDropped(t *testing.T) {
	whole, tail := requests("SET k 1"), requests("MULTI; INCR k; INCR k; EXEC")
	for size := 1; size < len(tail); size += 3 {
		files := diskWithIncrement(t, whole+tail[:size])
		expectRefusal(t, files, "--aof-load-truncated no", incrementPath, "in the middle of")
		n := start(t, files, "")
		n.expectLogged(fmt.Sprintf("Dropping its last %d bytes, from offset %d", size, len(whole)))
		start(t, n.run("APPEND k 0").kill(), "").Expect("GET k", `"10"`)
	}
}

func TestDamagedLogStopsTheStart(t *testing.T) {
	good := requests("SET k v")
	for damage, cause := range map[string]string{
		"garbage\r\n":                      "expected '*'",
		"*2\r\n$3\r\nDEL\r\n$999\r\nk\r\n": "runs past the end",
		requests("VADD vectors 1"):         `["VADD" "vectors"]: unknown command`,
		requests("SELECT 99"):              "DB index is out of range",
		requests("LPUSH k x"):              "WRONGTYPE",
		requests("SET k"):                  "wrong number of arguments",
		requests("SHUTDOWN"):               "no place",
	} {
		expectRefusal(t, diskWithIncrement(t, good+damage+good), "", incrementPath, fmt.Sprint("offset ", len(good)), cause)
	}
	start(t, diskWithIncrement(t, good+"???"), "--aof-load-corrupt-tail-max-size 3").Expect("GET k", `"v"`)

	files := diskWithIncrement(t, good[:9])
	writeFile(t, files, manifestPath, readFile(t, files, manifestPath)+"file next seq 2 type i\n")
	expectRefusal(t, files, "", "next", "does not exist")
	writeFile(t, files, logDir+"/next", good)
	expectRefusal(t, files, "", incrementPath, "in the middle of")
	writeFile(t, files, logDir+"/next", "")
	start(t, files, "").Expect("DBSIZE", "0")
}

func TestDamagedDumpStopsTheStart(t *testing.T) {
	const header, end = "REDIS0014\xfe\x00", "\xff\x00\x00\x00\x00\x00\x00\x00\x00"
	good := dumpOf(t, "SET greeting hello")
	for contents, causes := range map[string][]string{
		strings.Replace(good, "hello", "jello", 1): {"wrong checksum"},
		good[:len(good)-11]:                        {`key "greeting"`, "unexpected EOF"},
		"":                                         {"offset 0"},
		"REDIS0015" + end:                          {"cannot read RDB version"},
		header + "\x1c\x01a\x01" + end:             {`offset 14, key "a": the array type`},
		header + "\x07\x01v\x81\xbd\xe7\x2d\xa2\xbb\x1e\xb4\x00" + end: {`key "v": the module type "vectorset"`},
		header + "\x02\x01s\x02\x01m\x01m" + end:                       {`key "s": duplicate member`},
		header + "\x00\x01k\x00\x00\x01k\x00" + end:                    {`key "k": the key appears twice`},
		header + "\x00\x01k\x81\x00\x00\x00\x08\x00\x00\x00\x00" + end: {"runs past the end"},
		"REDIS0011\xfe\x10" + end:                                      {"database 16 is out of range"},
	} {
		files := disktest.New()
		writeFile(t, files, dumpPath, contents)
		expectRefusal(t, files, "", append(causes, dumpPath)...)
	}
}

func TestSingleFileOfRedis6(t *testing.T) {
	for _, preamble := range []string{requests("SET a 1"), dumpOf(t, "SET a 1")} {
		files := disktest.New()
		writeFile(t, files, "/appendonly.aof", preamble+requests("INCR a"))
		files = start(t, files, "").run("INCR a").kill()
		if _, left := allFiles(t, files)["/appendonly.aof"]; left {
			t.Error("the single file is still there")
		}
		start(t, files, "").Expect("GET a", `"3"`)
	}
}

func TestReplayLeavesExpiryToTheLog(t *testing.T) {
	n := start(t, disktest.New(), "--aof-timestamp-enabled yes").run("DEBUG SET-ACTIVE-EXPIRE 0; SET a 1 PX 300; BGREWRITEAOF; SET b 1 PX 300")
	n.Do("INCR", "a")
	persisted := n.Do("PERSIST", "a").Int() + n.Do("PERSIST", "b").Int()
	n.Do("BLPOP", "pause", 0.3)
	if got := start(t, n.kill(), "").Do("EXISTS", "a", "b").Int(); got < persisted {
		t.Errorf("%d of %d keys are left", got, persisted)
	}
}

func TestLoadingAnswersAndReportsProgress(t *testing.T) {
	first := testkit.StartBinary(t)
	first.Client().Expect("MSET a 1 b 2", "+OK")
	first.Stop()
	c := startWithoutWaiting(t, first.Dir, "--key-load-delay", "100000000")
	c.Expect("GET a", "-LOADING Redis is loading the dataset in memory")
	if c.Info("loading") != "1" || c.Info("loading_total_bytes") == "0" {
		t.Errorf("INFO shows no progress: %s", c.Do("INFO", "persistence"))
	}
	c.Expect("CONFIG SET key-load-delay 0", "+OK")
	testkit.Eventually(t, "loading ends", func() bool { return c.Info("loading") == "0" })
	c.Expect("MGET a b", `["1", "2"]`)
}

func startWithoutWaiting(t *testing.T, dir string, flags ...string) *testkit.Client {
	port, err := process.FreePort()
	testkit.Must(t, err)
	program := exec.CommandContext(t.Context(), testkit.Binary(t), append(flags, "--dir", dir, "--port", port)...)
	testkit.Must(t, program.Start())
	t.Cleanup(func() { _ = program.Wait() }) // the context has killed it
	var conn *wire.Conn
	testkit.Eventually(t, "the server listens", func() bool {
		conn, err = wire.Dial("127.0.0.1:" + port)
		return err == nil
	})
	return testkit.NewClient(t, conn)
}
