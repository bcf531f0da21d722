package server

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"goredis/internal/command"
)

var update = flag.Bool("update", false, "rewrite the reference pages in docs/")

const generated = "`go test ./internal/server -update` writes this page from the server's own tables.\n"

func TestReferencePagesAreCurrent(t *testing.T) {
	s := newServer(Options{Log: io.Discard})
	s.wire()
	for path, want := range map[string]string{"../../docs/commands.md": commandsPage(s), "../../docs/settings.md": settingsPage(s)} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is out of date; run go test ./internal/server -update", path)
		}
	}
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(text, "|", `\|`) + "`"
}

func commandsPage(s *Server) string {
	commands := slices.SortedFunc(slices.Values(s.dispatcher.Table.All()), func(a, b *command.Command) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.FullName, b.FullName))
	})
	var page strings.Builder
	page.WriteString("# Commands\n\nEach behaves as in Redis 8.8, but for what [compatibility.md](compatibility.md) lists.\n" + generated)
	group := ""
	for _, c := range commands {
		if c.Run == nil || c.Spec == &command.Help {
			continue
		}
		if c.Group != group {
			group = c.Group
			fmt.Fprintf(&page, "\n## %s\n\n| Command | What it does |\n|---|---|\n", group)
		}
		name := strings.ToUpper(strings.ReplaceAll(c.FullName, "|", " "))
		fmt.Fprintf(&page, "| %s | %s |\n", code(strings.TrimSpace(name+" "+c.Spec.Syntax)), c.Spec.Summary)
	}
	return page.String()
}

// defaultsFoundAtStart are those that the registry cannot know.
var defaultsFoundAtStart = map[string]string{
	"dir":        "the working directory",
	"appendonly": "`yes`, but [not for a pure cache](persistence.md#settings)",
	"dict-seed":  "random",
}

func settingsPage(s *Server) string {
	var page strings.Builder
	page.WriteString("# Settings\n\nNames and meanings are Redis's, but for [a few of goredis's own](configuration.md#gorediss-own-settings).\n" +
		"[configuration.md](configuration.md) says how to give them.\n" + generated +
		"\n| Setting | Default | CONFIG SET | Other names |\n|---|---|---|---|\n")
	var inert, refused []string
	for _, d := range s.settings.Describe() {
		switch {
		case d.Inert:
			inert = append(inert, code(d.Name))
		case d.Foreign:
			refused = append(refused, code(d.Name))
		default:
			value, changeable := code(d.Default), "no"
			if found, ok := defaultsFoundAtStart[d.Name]; ok {
				value = found
			}
			if d.Changeable {
				changeable = map[bool]string{false: "yes", true: "with `enable-protected-configs`"}[d.Protected]
			}
			fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", code(d.Name), value, changeable, code(strings.Join(d.Aliases, " ")))
		}
	}
	fmt.Fprintf(&page, "\n## Accepted without effect\n\n%s\n", strings.Join(inert, ", "))
	fmt.Fprintf(&page, "\n## Refused when they ask for what goredis lacks\n\n%s\n", strings.Join(refused, ", "))
	return page.String()
}
