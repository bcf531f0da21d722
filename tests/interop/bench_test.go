//go:build interop && linux

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"goredis/internal/testkit"
)

// TestBenchmarkRuns takes a row of each kind through the benchmark, on tiny datasets. It judges no speed.
func TestBenchmarkRuns(t *testing.T) {
	out := filepath.Join(t.TempDir(), "results")
	bench := exec.Command("go", "run", "goredis/bench", "-scale", "0.002", "-rounds", "1", "-time", "10ms", "-out", out,
		"-server-cpu", "0-1023", "-load-cpu", "0-1023", // whichever cores there are
		"-rows", "string: GET|PUBLISH to 1 |rdb: save strings|memory/counter|GET from one|FLUSHALL|/GET -P 16")
	if printed, err := bench.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	table, err := os.ReadFile(out + ".md")
	testkit.Must(t, err)
	for _, row := range []string{"string: GET", "pub/sub", "rdb: load", "GET from one client", "FLUSHALL", "GET -P 16"} {
		if !regexp.MustCompile(`(?m)^\| ` + row + `.*\| \d+\.\d\dx`).Match(table) {
			t.Errorf("no ratio for %s in\n%s", row, table)
		}
	}
}
