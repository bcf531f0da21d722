//go:build interop

package interop

import (
	"path/filepath"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/transcript"
)

// TestTranscriptsAreRedis catches a recording that was edited, or that Redis does not always repeat.
func TestTranscriptsAreRedis(t *testing.T) {
	redis := testkit.Program(t, "redis", "redis-server")
	paths, err := filepath.Glob("../transcripts/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := transcript.Read(path)
			testkit.Must(t, err)
			testkit.Must(t, file.Check(redis))
		})
	}
}
