//go:build interop

// Package interop tests goredis with real programs. Run it with scripts/interop.
package interop

import (
	"context"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"goredis/internal/testkit"
)

// runClient runs redis-cli or redis-benchmark against the server, and returns all that it printed.
func runClient(t *testing.T, program string, server *testkit.Server, stdin string, args ...string) string {
	t.Helper()
	host, port, err := net.SplitHostPort(server.Addr)
	testkit.Must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, testkit.Program(t, "redis", program), append([]string{"-h", host, "-p", port}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, out)
	}
	return string(out)
}
