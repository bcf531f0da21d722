//go:build interop

package interop

import (
	"encoding/csv"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func TestRedisBenchmark(t *testing.T) {
	for _, flags := range []string{"", "-P 16 -r 1000000", "-3"} {
		t.Run(flags, func(t *testing.T) {
			server := testkit.StartBinary(t)
			out := runClient(t, "redis-benchmark", server, "", strings.Fields("--csv -n 3200 "+flags)...)
			// A warning or an error would be a line that does not fit the table.
			table, err := csv.NewReader(strings.NewReader(out)).ReadAll()
			if err != nil || len(table) == 0 || table[len(table)-1][0] != "XADD" {
				t.Errorf("the default tests did not run cleanly to the last: %v\n%s", err, out)
			}
			server.Client().Expect("XLEN mystream", "3200")
		})
	}
}
