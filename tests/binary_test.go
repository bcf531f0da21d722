package tests

import (
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func TestABadStartIsOneLineAndAFailingStatus(t *testing.T) {
	_, takenPort, err := net.SplitHostPort(testkit.Start(t).Addr)
	testkit.Must(t, err)
	for flags, want := range map[string]string{
		"--port " + takenPort:        "address already in use",
		"--port seven":               "port",
		"--colour red":               "colour",
		"--dir /no/such/directory":   "No such file or directory",
		"/no/such/directory/my.conf": "my.conf",
	} {
		cmd := exec.CommandContext(t.Context(), testkit.Binary(t), strings.Fields(flags)...)
		cmd.Dir = t.TempDir()
		out, err := cmd.CombinedOutput()
		if err == nil || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v, with output %q; want one line with %q", flags, err, out, want)
		}
	}
}

func TestHelpAndVersion(t *testing.T) {
	for flag, want := range map[string]string{"--help": "--dict-seed", "--version": "8.8.0"} {
		if out, err := exec.CommandContext(t.Context(), testkit.Binary(t), flag).Output(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v, with output %q", flag, err, out)
		}
	}
}

func TestASeedMakesOrderRepeat(t *testing.T) {
	order := func(pauseAt int, settings ...string) []string {
		c := testkit.Start(t, settings...).Client()
		for i := range 100 {
			c.Do("SET", i, i)
			if i == pauseAt {
				c.Do("BLPOP", "pause", 0.12) // time for background work, in the middle of a rehash
			}
		}
		return append(c.Do("KEYS", "*").Strings(), c.Do("RANDOMKEY").String())
	}
	if !slices.Equal(order(66, "dict-seed", "7"), order(-1, "dict-seed", "7")) {
		t.Error("one seed gave two orders")
	}
	if slices.Equal(order(-1), order(-1)) {
		t.Error("without a seed the order should not be predictable")
	}
}
