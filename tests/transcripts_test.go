// Package tests holds the tests that drive a whole server. See README.md.
package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/transcript"
)

func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("transcripts/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			file, err := transcript.Read(path)
			testkit.Must(t, err)
			for _, c := range file.Cases {
				t.Run(c.Title, func(t *testing.T) { replay(t, c) })
			}
		})
	}
}

// replay stops at a case's first failing run, as the others would mostly repeat it.
func replay(t *testing.T, c *transcript.Case) {
	for _, threads := range []string{"1", "2"} {
		for _, pass := range transcript.Passes() {
			passed := t.Run(pass.String()+",io-threads="+threads, func(t *testing.T) {
				server := testkit.Start(t, append(pass.Settings(), "io-threads", threads)...)
				testkit.Must(t, c.Check(pass, server.Addr, server.Dir))
			})
			if !passed {
				return
			}
		}
	}
}

func TestCommandInfo(t *testing.T) {
	ownCommands := []string{"inspect"}
	recorded, err := os.ReadFile("testdata/command-info.txt")
	testkit.Must(t, err)
	inRedis := map[string]string{}
	for line := range strings.Lines(string(recorded)) {
		name, info, _ := strings.Cut(strings.TrimSpace(line), " ")
		inRedis[name] = info
	}
	lines, err := transcript.CommandInfo(testkit.Start(t).Addr)
	if err != nil || len(lines) == 0 {
		t.Fatalf("COMMAND listed nothing: %v", err)
	}
	for _, line := range lines {
		name, got, _ := strings.Cut(line, " ")
		command, _, _ := strings.Cut(name, "|")
		if want := inRedis[name]; got != want && !slices.Contains(ownCommands, command) {
			t.Errorf("%s\n got %s\nwant %s", name, got, want)
		}
		delete(inRedis, name)
	}
	// What is left out: arrays, vector sets (a module, whose names are in capitals), loading modules, and clusters.
	leftOut := regexp.MustCompile(`\+@array|^V[A-Z]+ |^module\|(load|loadex|unload) |^cluster\||^trimslots `)
	for name, info := range inRedis {
		if !leftOut.MatchString(name + " " + info) {
			t.Errorf("%s is missing", name)
		}
	}
}
