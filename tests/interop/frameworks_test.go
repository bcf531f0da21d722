//go:build interop

package interop

import (
	"bufio"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"goredis/internal/testkit"
)

// runAcrossRestart runs a program of testdata, which gets the server's port as its
// last argument and checks its own results. When it prints "restart" the server
// is stopped and started again, and a line on its input tells it to go on.
func runAcrossRestart(t *testing.T, dir string, command ...string) {
	for name, settings := range map[string][]string{
		"snapshot":    {"save", "3600 1", "appendonly", "no"},
		"append-only": {"save", "", "appendonly", "yes"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testkit.StartBinary(t, settings...)
			_, port, err := net.SplitHostPort(server.Addr)
			testkit.Must(t, err)

			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			program := exec.CommandContext(ctx, command[0], command[1:]...)
			var complaints strings.Builder
			program.Args, program.Dir, program.Stderr = append(program.Args, port), dir, &complaints
			stdin, err := program.StdinPipe()
			testkit.Must(t, err)
			stdout, err := program.StdoutPipe()
			testkit.Must(t, err)
			testkit.Must(t, program.Start())

			restarted := false
			for lines := bufio.NewScanner(stdout); lines.Scan(); {
				if lines.Text() == "restart" {
					server.Stop()
					testkit.StartBinary(t, append(settings, "dir", server.Dir, "port", port)...)
					_, err = io.WriteString(stdin, "\n")
					restarted = err == nil
				}
			}
			if err := program.Wait(); err != nil || !restarted {
				t.Fatalf("%s: %v (restarted: %t)\n%s", command, err, restarted, &complaints)
			}
		})
	}
}

func prepare(t *testing.T, dir string, command ...string) {
	t.Helper()
	step := exec.CommandContext(t.Context(), command[0], command[1:]...)
	step.Dir = dir
	if out, err := step.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

func TestNodeFrameworks(t *testing.T) {
	dir, node := t.TempDir(), testkit.Program(t, "node", "node")
	testkit.Must(t, os.CopyFS(dir, os.DirFS("testdata/node")))
	prepare(t, dir, node, testkit.Program(t, "node", "npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	t.Run("BullMQ", func(t *testing.T) { runAcrossRestart(t, dir, node, "bullmq.js") })
	t.Run("clients", func(t *testing.T) { runAcrossRestart(t, dir, node, "clients.js") })
}

func TestAsynq(t *testing.T) {
	program := filepath.Join(t.TempDir(), "jobs")
	prepare(t, "testdata/asynq", "go", "build", "-buildvcs=false", "-o", program, ".")
	runAcrossRestart(t, ".", program)
}

func TestRQ(t *testing.T) {
	runAcrossRestart(t, "testdata/python", testkit.Program(t, "python", "python"), "-B", "rq_jobs.py")
}
