package tests

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"goredis/internal/inspect"
	"goredis/internal/testkit"
)

func TestInspectProgram(t *testing.T) {
	binary := testkit.Binary(t)
	expect := func(wantSuccess bool, want string, args ...string) string {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), binary, append([]string{"inspect"}, args...)...).CombinedOutput()
		if (err == nil) != wantSuccess || !strings.Contains(string(out), want) || strings.Contains(string(out), "\x1b") {
			t.Errorf("inspect %q: %v; want %q in:\n%s", args, err, want, out)
		}
		return string(out)
	}

	server := testkit.Start(t)
	c := server.Client()
	c.Do("SELECT", 3)
	c.Do("RPUSH", "list", "你好\x1b[2J")
	c.Do("CONFIG", "SET", "requirepass", "sesame")
	_, port, err := net.SplitHostPort(server.Addr)
	testkit.Must(t, err)
	expect(true, `data: "你好\x1b[2J"`, "-p", port, "-a", "sesame", "list", "-n", "3")
	expect(true, `-> "list"`, "-p", port, "-a", "sesame", "-n", "3")
	expect(true, `"encoding":"listpack"`, "-p", port, "-a", "sesame", "-n", "3", "--json", "list")
	expect(false, `database 0 has no key "list"`, "-p", port, "-a", "sesame", "list")
	expect(false, "NOAUTH", "-p", port, "list")
	expect(false, "--bits needs a key", "-p", port, "--bits")

	const dump = "durability/testdata/redis-8.8/dump/dump.rdb"
	var summary inspect.Summary
	testkit.Must(t, json.Unmarshal([]byte(expect(true, "", "--rdb", dump, "--json", "--count", "3")), &summary))
	if len(summary.Biggest) != 3 || summary.Biggest[0].Memory < summary.Biggest[2].Memory || summary.Version != 14 {
		t.Fatalf("the summary is %+v", summary)
	}
	biggest := summary.Biggest[0]
	expect(true, biggest.Key, "--rdb", dump)
	expect(true, biggest.Type+", "+biggest.Encoding, "--rdb", dump, strings.Trim(biggest.Key, `"`))
	expect(false, "has no key", "--rdb", dump, "absent")

	whole, err := os.ReadFile(dump)
	testkit.Must(t, err)
	cut := filepath.Join(t.TempDir(), "cut.rdb")
	testkit.Must(t, os.WriteFile(cut, whole[:len(whole)/2], 0o600))
	expect(false, "offset", "--rdb", cut)
}
