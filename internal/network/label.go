package network

import (
	"context"
	"runtime/pprof"
)

// With I/O threads all the loops have stacks that start alike, so in a CPU
// profile the command goroutine's samples have the label ProfileLabel=CommandRole.
const (
	ProfileLabel = "loop"
	CommandRole  = "command"
)

func labelCommandGoroutine() {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(ProfileLabel, CommandRole)))
}
