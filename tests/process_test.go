package tests

import (
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
)

// TestHarnessNoticesATakenPort guards parallel tests against sharing one server unawares.
func TestHarnessNoticesATakenPort(t *testing.T) {
	first := testkit.StartBinary(t)
	second, err := process.StartOn(first.Process.Port, t.TempDir(), testkit.Binary(t))
	if err == nil {
		second.Kill()
	}
	if err == nil || !strings.Contains(err.Error(), "already in use") {
		t.Errorf("got %v, want the error on which Start tries another port", err)
	}
}
