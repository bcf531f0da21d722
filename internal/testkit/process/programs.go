package process

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the folder of the checkout that holds the working directory.
func Root() (string, error) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "goredis").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("not inside the goredis checkout: %w: %s", err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// Find returns the path of a program of one of the tools in scripts/tools.txt,
// such as ("redis", "redis-cli"). It fails if the tool is not installed.
func Find(tool, program string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cmp.Or(os.Getenv("GOREDIS_TOOLS"), filepath.Join(root, ".tools")), tool, "bin", program)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s is missing; run scripts/install-tools %s: %w", program, tool, err)
	}
	return path, nil
}

// Install is [Find], but first installs the pinned version of the tool if that is needed.
func Install(tool, program string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	install := exec.Command(filepath.Join(root, "scripts", "install-tools"), tool)
	install.Stdout, install.Stderr = os.Stderr, os.Stderr
	if err := install.Run(); err != nil {
		return "", fmt.Errorf("installing %s: %w", tool, err)
	}
	return Find(tool, program)
}

// Build compiles the checkout's server with the given build tags, and returns its path.
func Build(tags ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, ".tools", strings.Join(append([]string{"build"}, tags...), "-"), "goredis")
	// Other test processes may be running or building the same file, so it is swapped in whole.
	temp := fmt.Sprintf("%s.%d", path, os.Getpid())
	guided := "-pgo=auto"
	if len(tags) > 0 {
		guided = "-pgo=off" // a build with checks is not for speed, and guiding it recompiles every package
	}
	build := exec.Command("go", "build", guided, "-tags", strings.Join(tags, ","), "-o", temp, "goredis/cmd/goredis")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building goredis: %w\n%s", err, out)
	}
	return path, os.Rename(temp, path)
}
