package config

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

type policy uint8

// sample has one setting of each kind.
type sample struct {
	*Registry
	port, memory, databases int
	verbose                 bool
	password, dir           string
	policy                  policy
	save                    []string
	renames                 [][]string
}

func newSample() *sample {
	s := &sample{Registry: New(), port: 6379, databases: 16, save: []string{"3600", "1"}}
	s.Int("port", &s.port, 0, 65535)
	s.Int("databases", &s.databases, 1, 100).Immutable()
	s.Bytes("maxmemory", &s.memory, 0, math.MaxInt).Alias("memory-limit")
	s.Bool("verbose", &s.verbose)
	s.String("requirepass", &s.password).Secret()
	s.String("dir", &s.dir).Protected()
	s.Enum("policy", &s.policy, "never", "lru")
	s.Custom("save", func() string { return strings.Join(s.save, " ") }, func(words []string) error {
		if len(words)%2 != 0 {
			return errors.New("Invalid save parameters")
		}
		s.save = words
		return nil
	}).Repeatable()
	s.Directive("rename-command", func(words []string) error {
		s.renames = append(s.renames, words)
		return nil
	})
	return s
}

func (s *sample) expect(t *testing.T, pairs ...string) {
	t.Helper()
	for want := range slices.Chunk(pairs, 2) {
		if got := s.Get(want[0]); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inFolder moves the test to a new folder that holds the files, given as names and contents.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for file := range slices.Chunk(files, 2) {
		must(t, os.WriteFile(file[0], []byte(file[1]), 0o640))
	}
}

func TestGet(t *testing.T) {
	got := newSample().Get("PORT", "po[lr]*", "MEMORY-*", "rename-command", "key-load-*", "nothing")
	if want := []string{"PORT", "6379", "policy", "never", "memory-limit", "0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSet(t *testing.T) {
	s := newSample()
	must(t, s.Set("Memory-Limit", "2MB", "verbose", "YES", "policy", "LRU", "save", "1 2  3 4", "requirepass", "a b"))
	must(t, s.SetTrusted("dir", "/data"))
	s.expect(t, "maxmemory", "2097152", "verbose", "yes", "policy", "lru", "save", "1 2 3 4", "requirepass", "a b", "dir", "/data")
	if s.policy != 1 || !s.find("verbose").WasSet() || s.find("port").WasSet() || !s.IsSecret("RequirePass") || s.IsSecret("dir") {
		t.Errorf("unexpected state: %+v", s)
	}
}

func TestFailedSetChangesNothing(t *testing.T) {
	const failed = "CONFIG SET failed (possibly related to argument "
	for line, want := range map[string]string{
		"port":              "syntax error",
		"nosuch 1":          "Unknown option or number of arguments for CONFIG SET - 'nosuch'",
		"VERBOSE no":        failed + "'VERBOSE') - duplicate parameter",
		"databases 2":       failed + "'databases') - can't set immutable config",
		"dir /":             failed + "'dir') - can't set protected config",
		"PORT 01":           failed + "'port') - argument couldn't be parsed into an integer",
		"port 65536":        failed + "'port') - argument must be between 0 and 65535 inclusive",
		"memory-limit 1.5g": failed + "'memory-limit') - argument must be a memory value",
		"maxmemory -1":      failed + "'maxmemory') - argument must be a memory value",
		"dynamic-hz 1":      failed + "'dynamic-hz') - argument must be 'yes' or 'no'",
		"policy x":          failed + "'policy') - argument(s) must be one of the following: never, lru",
		"save 1":            failed + "'save') - Invalid save parameters",
	} {
		s := newSample()
		if err := s.Set(strings.Fields("verbose yes " + line)...); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
		if !slices.Equal(s.Get("*"), newSample().Get("*")) {
			t.Errorf("%s: a setting changed", line)
		}
	}
}

func TestFailedHookRollsBack(t *testing.T) {
	s := newSample()
	var seen []int
	s.find("maxmemory").OnChange(func() error { seen = append(seen, s.memory); return nil })
	s.find("port").OnChange(func() error { return errors.New("taken") })
	must(t, s.Load([]string{"--port", "1", "--maxmemory", "5"}))
	must(t, s.Set("port", "1"))
	if err := s.Set("maxmemory", "7", "port", "2"); err == nil || !strings.HasSuffix(err.Error(), "'port') - taken") {
		t.Errorf("got %v", err)
	}
	s.expect(t, "port", "1", "maxmemory", "5")
	if !slices.Equal(seen, []int{7, 5}) {
		t.Errorf("the hook saw %v, want the new value and then the old", seen)
	}
}

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "7b": 7, "1k": 1000, "1Kb": 1024, "3m": 3e6, "2GB": 2 << 30, "99999999999gb": math.MaxInt,
	} {
		if got, err := ParseBytes(text); got != want || err != nil {
			t.Errorf("ParseBytes(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	inFolder(t,
		"main.conf", "\ufeffPORT 1\r\n  # it's a comment\r\n\r\nsave 900 1\r\nsave \"300 10\"\r\ninclude part-*.conf\r\n"+
			"include none-*.conf\r\nrename-command KEYS \"\"\r\njemalloc-bg-thread no\r\ncluster-enabled no\r\ndir '/my data'",
		"part-1.conf", "maxmemory 1k\nverbose yes\n",
		"part-2.conf", "maxmemory\t2k\n")
	s := newSample()
	must(t, s.Load([]string{"main.conf", "--port", "2", "--requirepass", "--x", "--policy lru"}))
	s.expect(t, "port", "2", "save", "900 1 300 10", "maxmemory", "2000", "verbose", "yes", "dir", "/my data",
		"requirepass", "--x", "policy", "lru", "jemalloc-bg-thread", "no")
	if len(s.renames) != 1 || !slices.Equal(s.renames[0], []string{"KEYS", ""}) {
		t.Errorf("renames: %q", s.renames)
	}
	if got := s.Ignored(); !slices.Equal(got, []string{"jemalloc-bg-thread"}) {
		t.Errorf("ignored: %q", got)
	}
	for _, flags := range [][]string{{"--save", ""}, {"--save"}, {"--save", "--port", "1"}} {
		s := newSample()
		must(t, s.Load(append([]string{"main.conf"}, flags...)))
		s.expect(t, "save", "")
	}
}

func TestABareSaveLineTurnsSavingOff(t *testing.T) {
	inFolder(t, "a.conf", "save 1 2\nsave\n")
	s := newSample()
	must(t, s.Load([]string{"a.conf"}))
	s.expect(t, "save", "")
}

func TestLoadMap(t *testing.T) {
	s := newSample()
	must(t, s.LoadMap(map[string]string{"databases": "2", "save": "1 2", "dir": "a b", "rename-command": `KEYS ""`}))
	s.expect(t, "databases", "2", "save", "1 2", "dir", "a b")
	if len(s.renames) != 1 || len(s.renames[0]) != 2 {
		t.Errorf("renames: %q", s.renames)
	}
}

func TestLoadErrors(t *testing.T) {
	for _, c := range []struct{ file, args, want string }{
		{"\nrequirpass hunter2", "a.conf", "a.conf:2: requirpass: unknown directive"},
		{"requirepass a b", "a.conf", "a.conf:1: requirepass: wrong number of arguments"},
		{`dir "open`, "a.conf", "a.conf:1: unbalanced quotes"},
		{"cluster-enabled yes", "a.conf", "a.conf:1: cluster-enabled: cluster mode is not supported"},
		{"loadmodule x.so", "a.conf", "a.conf:1: loadmodule: modules are not supported"},
		{"include a.conf", "a.conf", "a.conf:1: include: a.conf includes itself"},
		{"\x1b[2J 1", "a.conf", `a.conf:1: "\x1b[2J": unknown directive`},
		{"# old Mac\rport 1", "a.conf", "a.conf:1: not a line of text: save the file as UTF-8, with LF or CRLF line ends"},
		{"", "b.conf", "open b.conf: no such file or directory"},
		{"", "--port", "--port: wrong number of arguments"},
		{"", "--prot 1", "--prot: unknown directive"},
		{"", "-p 1", "unexpected argument -p: expected [FILE] [--name value]..."},
	} {
		inFolder(t, "a.conf", c.file)
		if err := newSample().Load(strings.Fields(c.args)); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestRewrite(t *testing.T) {
	inFolder(t, "real.conf", "# keep me\nsave 1 2\nmemory-limit 1\nsave 3 4\nrename-command A B\n")
	must(t, os.Symlink("real.conf", "link.conf"))
	s := newSample()
	if s.Rewrite() == nil {
		t.Error("rewrote without a file")
	}
	must(t, s.Load([]string{"link.conf", "--port", "7"}))
	must(t, s.Set("maxmemory", "3145728", "save", "", "requirepass", "a \"b\"\n"))
	must(t, s.Rewrite())
	must(t, s.Rewrite())
	got, err := os.ReadFile("real.conf")
	must(t, err)
	want := "# keep me\nsave \"\"\nmaxmemory 3mb\nrename-command A B\n\n" + rewriteHeading + "\nport 7\n" + `requirepass "a \"b\"\n"` + "\n"
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if info, err := os.Stat("real.conf"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the mode changed: %v, %v", info, err)
	}
}

// FuzzRewriteKeepsSettings checks that whatever loads, loads the same once rewritten.
func FuzzRewriteKeepsSettings(f *testing.F) {
	f.Add("port 1\nsave 1 2\nsave '3 4'\nrequirepass \"\\x00 \"\nmaxmemory 1024\n# note\nhz 5")
	f.Fuzz(func(t *testing.T, file string) {
		load := func(lines []string) (*sample, error) {
			s := newSample()
			for _, text := range lines {
				line, err := splitLine(text)
				if err == nil && len(line) > 0 {
					if err = errArgumentCount; !strings.EqualFold(line[0], "include") { // The fuzzer must not pick files.
						err = s.loadLine(line, nil)
					}
				}
				if err != nil {
					return nil, err
				}
			}
			return s, nil
		}
		lines := strings.Split(file, "\n")
		before, err := load(lines)
		if err != nil {
			return
		}
		after, err := load(before.rewritten(lines))
		must(t, err)
		normal := func(s *sample) []string {
			return append(strings.Fields(strings.Join(s.Get("*"), " ")), s.password, s.dir)
		}
		if !slices.Equal(normal(before), normal(after)) {
			t.Errorf("before %q\nafter  %q", before.Get("*"), after.Get("*"))
		}
	})
}

func TestAFlagReplacesEvenABadValue(t *testing.T) {
	inFolder(t, "my.conf", "port 70000\n")
	s := newSample()
	must(t, s.Load([]string{"my.conf", "--port", "7000"}))
	s.expect(t, "port", "7000")
	for _, args := range []string{"my.conf --verbose yes", "my.conf --port 70001", "--port 70001 --port 7000"} {
		if newSample().Load(strings.Fields(args)) == nil {
			t.Errorf("%s was accepted", args)
		}
	}
}
