// Package durability tests that data survives restarts, crashes and failing disks.
package durability

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"goredis/internal/config"
	"goredis/internal/disk"
	"goredis/internal/disk/disktest"
	"goredis/internal/server"
	"goredis/internal/testkit"
	"goredis/internal/wire"
	"goredis/internal/words"
)

var full = flag.Bool("full", false, "run the long versions of the crash and fault tests")

const (
	dumpPath     = "/dump.rdb"
	logDir       = "/appendonlydir"
	manifestPath = logDir + "/appendonly.aof.manifest"
)

// A node is a server with the program's defaults on a simulated disk, and a client of it.
type node struct {
	*testkit.Client
	t      *testing.T
	server *server.Server
	disk   *disktest.Disk
	log    *logBuffer
}

type logBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

// tryStart starts a server with flags written as for a shell.
func tryStart(t *testing.T, files *disktest.Disk, flags string) (*node, error) {
	t.Helper()
	n := &node{t: t, disk: files, log: new(logBuffer)}
	args, err := words.SplitString(`--dir / --enable-debug-command yes --enable-protected-configs yes --save "3600 1" --busy-poll-us 0 ` + flags)
	testkit.Must(t, err)
	n.server, err = server.Start(server.Options{
		Configure: func(r *config.Registry) error { return r.Load(args) }, Log: n.log, Files: files, Embedded: true,
	})
	if err != nil {
		return nil, err
	}
	n.Client = n.connect()
	t.Cleanup(func() {
		n.discard()
		if t.Failed() {
			t.Logf("the server with %q logged:\n%s", flags, n.log)
		}
	})
	return n, nil
}

func start(t *testing.T, files *disktest.Disk, flags string) *node {
	t.Helper()
	n, err := tryStart(t, files, flags)
	testkit.Must(t, err)
	return n
}

func (n *node) connect() *testkit.Client {
	n.t.Helper()
	conn, err := wire.Dial(n.server.Addrs()[0].String())
	testkit.Must(n.t, err)
	return testkit.NewClient(n.t, conn)
}

// discard stops a server whose files are of no more interest.
func (n *node) discard() {
	n.disk.Intercept(nil)
	if err := n.server.Close(); err != nil {
		n.t.Error(err)
	}
}

// kill returns the disk as a crash of the server would leave it.
func (n *node) kill() *disktest.Disk {
	defer n.discard()
	return n.disk.AfterKill()
}

// run runs commands, separated by semicolons, each followed by the end of any file job.
func (n *node) run(commands string) *node {
	n.t.Helper()
	for line := range strings.SplitSeq(commands, ";") {
		args, err := words.SplitString(line)
		testkit.Must(n.t, err)
		if len(args) > 0 {
			_, err = n.Conn.Call(args...)
			testkit.Must(n.t, err)
			n.AwaitFileJobs()
		}
	}
	return n
}

func (n *node) expectLogged(text string) {
	n.t.Helper()
	if !strings.Contains(n.log.String(), text) {
		n.t.Errorf("the log does not say %q", text)
	}
}

func readFile(t *testing.T, files disk.FS, path string) string {
	t.Helper()
	file, _, err := disk.Open(files, path)
	testkit.Must(t, err)
	contents, err := io.ReadAll(file)
	testkit.Must(t, err)
	return string(contents)
}

func writeFile(t *testing.T, files disk.FS, path, contents string) {
	t.Helper()
	_, err := disk.Replace(files, path, []byte(contents))
	testkit.Must(t, err)
}

// allFiles returns the contents of every file, by path.
func allFiles(t *testing.T, files disk.FS) map[string]string {
	t.Helper()
	contents := map[string]string{}
	for _, dir := range []string{"/", logDir} {
		names, err := files.List(dir)
		testkit.Must(t, err)
		for _, name := range names {
			path := fmt.Sprint(strings.TrimSuffix(dir, "/"), "/", name)
			contents[path] = readFile(t, files, path)
		}
	}
	return contents
}

// dumpOf returns a dump from another server that has run commands.
func dumpOf(t *testing.T, commands string) string {
	t.Helper()
	return readFile(t, start(t, disktest.New(), "--appendonly no").run(commands+"; SAVE").kill(), dumpPath)
}

func expectRefusal(t *testing.T, files *disktest.Disk, flags string, texts ...string) {
	t.Helper()
	before := fmt.Sprint(allFiles(t, files))
	_, err := tryStart(t, files, flags)
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("starting gave %v, want %q", err, text)
		}
	}
	if fmt.Sprint(allFiles(t, files)) != before {
		t.Error("the refused start changed the files")
	}
}
