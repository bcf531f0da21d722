package tests

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
	"goredis/internal/wire"
)

func connect(t *testing.T, addr string) *testkit.Client {
	t.Helper()
	conn, err := wire.Dial(addr)
	testkit.Must(t, err)
	return testkit.NewClient(t, conn)
}

func startWithFile(t *testing.T, path string) (*process.Server, *testkit.Client) {
	t.Helper()
	server, err := process.Start(filepath.Dir(path), testkit.Binary(t), path)
	testkit.Must(t, err)
	t.Cleanup(server.Kill)
	return server, connect(t, server.Addr)
}

func TestADaemonReportsItsStart(t *testing.T) {
	dir, port := t.TempDir(), testkit.FreePort(t)
	pidFile, logFile := filepath.Join(dir, "pid"), filepath.Join(dir, "log")
	daemonize := func() (string, error) {
		flags := process.Flags("daemonize", "yes", "dir", dir, "port", port, "pidfile", "pid", "logfile", "log", "shutdown-on-sigterm", "nosave")
		out, err := exec.CommandContext(t.Context(), testkit.Binary(t), flags...).CombinedOutput()
		return string(out), err
	}
	dump := writeFile(t, filepath.Join(dir, "dump.rdb"), "damaged")
	if out, err := daemonize(); err == nil || !strings.Contains(out, "dump.rdb") {
		t.Errorf("with a damaged dump: %v, %q", err, out)
	}
	testkit.Must(t, os.Remove(dump))

	_, err := daemonize()
	testkit.Must(t, err)
	c := connect(t, "127.0.0.1:"+port)
	pid, err := strconv.Atoi(c.Info("process_id"))
	testkit.Must(t, err)
	if out, err := daemonize(); err == nil || !strings.Contains(out, "address already in use") {
		t.Errorf("a second daemon: %v, %q", err, out)
	}
	if got := readFile(t, pidFile); got != strconv.Itoa(pid)+"\n" {
		t.Errorf("the pidfile of %d has %q", pid, got)
	}

	c.Do("SET", "k", "v")
	testkit.Must(t, os.Rename(logFile, logFile+".1"))
	testkit.Must(t, syscall.Kill(pid, syscall.SIGTERM))
	testkit.Eventually(t, "a new log tells of the stop", func() bool {
		text, _ := os.ReadFile(logFile)
		return strings.Contains(string(text), "has stopped")
	})
	for _, path := range []string{pidFile, dump} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s exists", path)
		}
	}
}

func TestSystemdHearsOfReadinessAndStopping(t *testing.T) {
	t.Chdir(t.TempDir()) // the whole path may be too long for a socket
	supervisor, err := net.ListenPacket("unixgram", "notify")
	testkit.Must(t, err)
	defer supervisor.Close()
	expect := func(want string) {
		testkit.Must(t, supervisor.SetReadDeadline(time.Now().Add(30*time.Second)))
		message := make([]byte, 100)
		if n, _, err := supervisor.ReadFrom(message); err != nil || string(message[:n]) != want {
			t.Fatalf("got %q, %v; want %s", message, err, want)
		}
	}
	t.Setenv("NOTIFY_SOCKET", "notify")
	server := testkit.Start(t, "supervised", "auto", "daemonize", "yes")
	expect("READY=1")
	server.Stop()
	expect("STOPPING=1")
}

func TestARewrittenFileStartsTheSameServer(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "redis.conf"),
		"# mine\nRENAME-COMMAND flushall \"\"\nrename-command get fetch\njemalloc-bg-thread no\nuser ann on >hunter2 +get ~*\nhz 20\n")
	first, c := startWithFile(t, path)
	testkit.Eventually(t, "the ignored settings are logged", func() bool { return strings.Contains(first.Log(), ": hz, jemalloc-bg-thread\n") })
	c.Do("ACL", "SETUSER", "bob", "on", ">b", `~"quoted'`, "(+@read %R~a &b)")
	c.Do("CONFIG", "SET", "requirepass", "a \"b\"\n", "timeout", 500, "save", "", "loglevel", "warning", "client-output-buffer-limit", "normal 1gb 0 0")
	state := func(c *testkit.Client) string {
		c.Do("CONFIG", "SET", "port", 0)
		return c.Do("CONFIG", "GET", "*").String() + c.Do("ACL", "LIST").String()
	}
	c.Do("CONFIG", "REWRITE")
	want := state(c)
	testkit.Must(t, first.Stop())
	if text := readFile(t, path); !strings.HasPrefix(text, "# mine\nRENAME") || strings.Contains(text, "hunter2") {
		t.Errorf("rewritten as:\n%s", text)
	}

	_, c = startWithFile(t, path)
	c.Do("AUTH", "a \"b\"\n")
	if got := state(c); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	c.Expect("FLUSHALL", "-ERR unknown command 'FLUSHALL'")
	c.Do("AUTH", "ann", "hunter2")
	c.Expect("FETCH k", "nil")
}

func TestTheExampleFileStartsAServer(t *testing.T) {
	example := strings.ReplaceAll(readFile(t, "../packaging/goredis.conf"), "dir /var/lib/goredis", "")
	server, c := startWithFile(t, writeFile(t, filepath.Join(t.TempDir(), "goredis.conf"), example))
	c.Expect("CONFIG GET appendonly", `["appendonly", "yes"]`)
	testkit.Must(t, server.Stop())
}
