package memory

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestCollectorWaitsForRest(t *testing.T) {
	debug.FreeOSMemory() // a big heap, left by other tests, would be collected however busy the server
	c := NewCollector(true)
	burst := make([]byte, 4*worthCollecting)
	for _, tick := range []struct {
		period   string
		commands int64
		collects bool
	}{
		{"the burst", 1000, false},
		{"many commands that allocate nothing", 2000, false},
		{"many commands and CONFIG RESETSTAT", 5, false},
		{"one command", 6, true},
	} {
		if c.Tick(tick.commands); c.collected != tick.collects {
			t.Fatalf("after %s: collected is %v", tick.period, c.collected)
		}
	}
	runtime.KeepAlive(burst)
}
