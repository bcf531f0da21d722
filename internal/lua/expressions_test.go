package lua_test

import (
	"flag"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"goredis/internal/lua"
	"goredis/internal/lua/sandbox"
)

var recordFrom = flag.String("record", "", "rewrite testdata/expressions.txt with the results of the Redis at this `address`")

const (
	expressionsFile = "testdata/expressions.txt"
	resultIndent    = "    "
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func isExpression(line string) bool {
	return line != "" && !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, resultIndent)
}

func sourceOf(t *testing.T, line string) string {
	if file, ok := strings.CutPrefix(line, "sweep @"); ok {
		return "sweep " + readFile(t, "testdata/"+file)
	}
	return strings.TrimPrefix(line, "~ ")
}

func newState() *lua.State { return sandbox.New(func(*lua.State) {}) }

func load(t testing.TB, source string) lua.Value {
	t.Helper()
	fn, err := lua.Load(source, "@user_script")
	if err != nil {
		t.Fatal(err)
	}
	return fn
}

func setArgument(s *lua.State, arg string) {
	s.Globals.Define("ARGV", s.NewList(s.Text(arg)).Value())
}

func TestExpressionsMatchRedis(t *testing.T) {
	if *recordFrom != "" {
		record(t)
	}
	s := newState()
	show := load(t, readFile(t, "testdata/show.lua"))
	lines := strings.Split(readFile(t, expressionsFile), "\n")
	for i, line := range lines {
		if !isExpression(line) {
			continue
		}
		source, approximate := sourceOf(t, line), strings.HasPrefix(line, "~ ")
		s.Recycle()
		setArgument(s, source)
		result, err := s.Run(show)
		if err != nil {
			result = err.Value
		}
		got, want := result.String(), strings.TrimPrefix(lines[i+1], resultIndent)
		if got != want && !(approximate && closeEnough(got, want)) {
			t.Errorf("line %d: %s\n got %s\nwant %s", i+1, line, got, want)
		}
	}
}

func closeEnough(got, want string) bool {
	gotNumbers, wantNumbers := strings.Split(got[len("= "):], ", "), strings.Split(want[len("= "):], ", ")
	if len(gotNumbers) != len(wantNumbers) {
		return false
	}
	for i := range gotNumbers {
		x, xErr := strconv.ParseFloat(gotNumbers[i], 64)
		y, yErr := strconv.ParseFloat(wantNumbers[i], 64)
		if xErr != nil || yErr != nil || !(math.Abs(x-y) <= 1e-12*math.Abs(y)) {
			return false
		}
	}
	return true
}

func record(t *testing.T) {
	client := redis.NewClient(&redis.Options{Addr: *recordFrom})
	defer client.Close()
	show := readFile(t, "testdata/show.lua")
	var recorded strings.Builder
	for line := range strings.Lines(readFile(t, expressionsFile)) {
		if strings.HasPrefix(line, resultIndent) {
			continue
		}
		recorded.WriteString(line)
		if line = strings.TrimSuffix(line, "\n"); isExpression(line) {
			result, err := client.Eval(t.Context(), show, nil, sourceOf(t, line)).Text()
			if err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			recorded.WriteString(resultIndent + result + "\n")
		}
	}
	if err := os.WriteFile(expressionsFile, []byte(recorded.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}
