package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"goredis/internal/testkit"
)

// TestEmbeddingFromAnotherModule checks that the root package is enough, and
// that by default it prints nothing and leaves no files.
func TestEmbeddingFromAnotherModule(t *testing.T) {
	root, err := filepath.Abs("..")
	testkit.Must(t, err)
	module, workingDir := t.TempDir(), t.TempDir()
	testkit.Must(t, os.CopyFS(module, os.DirFS("testdata/outside")))
	// Starting from our own requirements keeps the build off the network.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(module, name), text, 0o644))
	}
	run := func(dir string, command ...string) string {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
		return string(out)
	}
	run(module, "go", "mod", "edit", "-module=example.com/outside", "-require=goredis@v0.0.0", "-replace=goredis="+root)
	run(module, "go", "build", "-o", "outside")
	if got, want := run(workingDir, filepath.Join(module, "outside")), "\":1\\r\\n\"\n\":1\\r\\n\"\n"; got != want {
		t.Errorf("printed %s, want %s", got, want)
	}
	if files, err := os.ReadDir(workingDir); err != nil || len(files) > 0 {
		t.Errorf("left files behind: %v, %v", files, err)
	}
}
