package tests

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

// layers lists the packages from the bottom up. A package may import from its own row and those before it.
var layers = []string{
	"zmalloc internal/glob internal/number internal/words internal/simd internal/chunk internal/clock " +
		"internal/wire internal/hook internal/version internal/logging internal/info internal/crc64 internal/lzf internal/disk internal/disk/*",
	"ae sds ziplist listpack quicklist intset skiplist dict rax hll internal/explain internal/deadline internal/stream " +
		"internal/bitmap internal/geohash internal/resp internal/config internal/upkeep internal/lua internal/lua/*",
	"object",
	"internal/keyspace internal/effects",
	"internal/command internal/client",
	"internal/*", // dispatch, the network and the services
	"internal/commands/*",
	"internal/server",
	". internal/lab",
	"cmd/*",
	"zmalloc/zmalloctest internal/testkit internal/testkit/* bench bench/* tests tests/*", // above the product, so it cannot import them
}

func layerOf(pkg string) int {
	named := func(row string) bool { return slices.Contains(strings.Fields(row), pkg) }
	matched := func(row string) bool {
		return slices.ContainsFunc(strings.Fields(row), func(pattern string) bool {
			ok, _ := path.Match(pattern, pkg)
			return ok
		})
	}
	if layer := slices.IndexFunc(layers, named); layer >= 0 {
		return layer
	}
	return slices.IndexFunc(layers, matched)
}

func TestImportsGoDownwards(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	testkit.Must(t, err)
	inModule := func(importPath string) (string, bool) {
		rest, ok := strings.CutPrefix(importPath+"/", "goredis/")
		return path.Clean(rest), ok
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg, _ := inModule(fields[0])
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range fields[1:] {
			if dependency, ours := inModule(imported); ours && layerOf(dependency) > layerOf(pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, dependency)
			}
			if imported == "unsafe" && pkg != "zmalloc" || imported == "C" {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}
