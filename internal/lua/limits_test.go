package lua_test

import (
	"runtime"
	"strings"
	"testing"

	"goredis/internal/lua"
)

// run returns a chunk's result, or its complaint, as text.
func run(s *lua.State, source string) string {
	fn, err := lua.Load(source, "@user_script")
	if err != nil {
		return err.Error()
	}
	result, raised := s.Run(fn)
	if raised != nil {
		return raised.Error()
	}
	return result.String()
}

func TestLimitsGiveErrors(t *testing.T) {
	const megabyte = `local mb = ('x'):rep(2^20) `
	s := newState()
	for name, c := range map[string]struct{ source, want string }{
		"recursion":       {`local function f() return 1 + f() end f()`, "stack overflow"},
		"deep recursion":  {`local function f() return ` + strings.Repeat("-(", 2000) + "f()" + strings.Repeat(")", 2000) + ` end f()`, "stack overflow"},
		"growing varargs": {`local function f(...) return 1 + f(1, ...) end f()`, "stack overflow"},
		"pcall":           {`local function f() error(select(2, pcall(f)), 0) end f()`, "C stack overflow"},
		"gsub":            {`local function f() string.gsub('a', 'a', f) end f()`, "C stack overflow"},
		"coroutines deep": {`local function f() coroutine.wrap(f)() end f()`, "C stack overflow"},
		"coroutines tall": {`local function f(n) if n < 19000 then return 1 + f(n + 1) end coroutine.wrap(f)(0) end f(0)`, ":1: stack overflow"},
		"coroutines many": {`for i = 1, 1e6 do coroutine.wrap(function() coroutine.yield() end)() end`, "too many suspended coroutines"},
		"rep":             {`return ('x'):rep(2^40)`, "resulting string too large"},
		"rep overflow":    {megabyte + `return mb:rep(2^62)`, "resulting string too large"},
		"concatenation":   {megabyte + `return mb` + strings.Repeat(" .. mb", 512), "resulting string too large"},
		"pattern":         {`return ('a'):rep(20000):find(('a?'):rep(20000))`, "pattern too complex"},
		"json in":         {`local j = cjson.new() j.decode_max_depth(1e9) j.decode(('['):rep(1e7))`, "too many nested data structures (10001)"},
		"json out":        {`local j, t = cjson.new(), {} t[1] = t j.encode_max_depth(1e9) j.encode(t)`, "excessive nesting (10001)"},
		"msgpack":         {`cmsgpack.unpack(('\145'):rep(1e7))`, "stack overflow"},
		"struct":          {`struct.unpack(('b'):rep(9000), ('x'):rep(9000))`, "too many results"},
		"nested tables":   {`return ` + strings.Repeat("{", 1e5) + strings.Repeat("}", 1e5), "too many syntax levels"},
		"nested blocks":   {strings.Repeat("do ", 1e5) + strings.Repeat("end ", 1e5), "too many syntax levels"},
		"long sum":        {`return 1` + strings.Repeat("+1", 1e5), "too many syntax levels"},
		"tokens":          {strings.Repeat("f()", 2e6), "too many tokens"},
		"locals":          {strings.Repeat("local a ", 1e4), "more than 200 local variables"},
	} {
		if got := run(s, c.source); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.200q, want %q", name, got, c.want)
		}
		if got := run(s, `return 6 * 7`); got != "42" {
			t.Fatalf("after %s: got %q", name, got)
		}
	}
}

func TestDeepSourceIsRefusedCheaply(t *testing.T) {
	for _, start := range []string{"", "return ", `return 1e" + `, "--[=\nreturn ", `return "\"", [=[]]]=], `} {
		for _, level := range []string{"(", "{", "a[", "f(1,", "- ", "not ", "#", "a..", "2^", "a^-", "do ", "x=1do ", "if a then ", "repeat ", "function() return "} {
			source := start + strings.Repeat(level, 1e5)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := lua.Load(source, "@deep")
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20+2*uint64(len(source)) {
				t.Errorf("%q then %q: allocated %d bytes, and gave %v", start, level, used, err)
			}
		}
	}
}

func TestLongSourceIsNotDeep(t *testing.T) {
	for _, piece := range []string{
		"x = -x .. 1 ", "if not x then end ", "repeat until x ", "type(-x) ", "x = '(((' --(\n", "x = [[(]] --[=[(]](]=] ", "for i = -1, -2 do end ",
	} {
		if got := run(newState(), "local x = 1 "+strings.Repeat(piece+"x = 1 ", 6000)+"return x"); got != "1" {
			t.Errorf("%q: got %q", piece, got)
		}
	}
}

func TestInterruptEndsEveryRunaway(t *testing.T) {
	s := newState()
	s.Interrupt = func() lua.Value { return s.Text("killed") }
	for _, source := range []string{
		`while true do end`,
		`repeat until false`,
		`for i = 1, math.huge do end`,
		`for _ in os.clock do end`,
		`local t = {1} for i in ipairs(t) do t[i + 1] = i end`,
		`local function f() return f() end f()`,
		`while true do pcall(function() while true do end end) end`,
		`xpcall(error, function() while true do end end)`,
		`while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
		`string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')`,
		`table.insert({}, -2^31, 1)`,
		`load(os.clock)`,
		`local t = {} for i = 1, 100 do t = {t, t} end cjson.encode(t)`,
		`local t = {} for i = 1, 9 do t[i] = t end cmsgpack.pack(t)`,
	} {
		if got := run(s, source); got != "killed" {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestSuspendedCoroutinesLeaveNoGoroutines(t *testing.T) {
	before := runtime.NumGoroutine()
	got := run(newState(), `for i = 1, 100 do coroutine.wrap(function() coroutine.yield() end)() end return 'done'`)
	if after := runtime.NumGoroutine(); got != "done" || after > before {
		t.Errorf("got %q, and %d goroutines became %d", got, before, after)
	}
}

func TestNoWayOutOfTheSandbox(t *testing.T) {
	s := newState()
	for name := range strings.FieldsSeq("io require dofile loadfile package debug print module getfenv setfenv newproxy") {
		if got := run(s, "return "+name); !strings.Contains(got, "nonexistent global variable") {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := run(s, `return next(os) .. tostring(next(os, 'clock'))`); got != "clocknil" {
		t.Errorf("os holds %q", got)
	}
}
