//go:build interop

package interop

import (
	"path/filepath"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
)

func TestRedisStockConfigStartsGoredis(t *testing.T) {
	stock := filepath.Join(filepath.Dir(testkit.Program(t, "redis", "redis-server")), "..", "etc", "redis.conf")
	dir := t.TempDir()
	// The flags keep the server's files inside the test's folder.
	server, err := process.Start(dir, testkit.Binary(t), stock, "--pidfile", filepath.Join(dir, "pid"), "--logfile", "")
	testkit.Must(t, err)
	testkit.Must(t, server.Stop())
}
