//go:build amd64 || arm64

package clock

// cycles reads the processor's constant-rate counter.
func cycles() uint64
