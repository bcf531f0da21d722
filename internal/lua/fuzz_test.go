package lua_test

import (
	"encoding/json"
	"strings"
	"testing"

	"goredis/internal/lua"
)

// impatientState ends a script at its first interrupt.
func impatientState() *lua.State {
	s := newState()
	s.Interrupt = func() lua.Value { return s.Text("interrupted") }
	return s
}

// fuzzChunk runs a chunk on two fuzzed strings. The chunk may raise any Lua
// error, but a string that it returns reports a broken property.
func fuzzChunk(f *testing.F, source string, seeds ...[2]string) {
	for _, seed := range seeds {
		f.Add(seed[0], seed[1])
	}
	s := impatientState()
	fn := load(f, "local a, b = ... "+source)
	f.Fuzz(func(t *testing.T, a, b string) {
		if fault, _ := s.Run(fn, s.Text(a), s.Text(b)); !fault.IsNil() {
			t.Error(fault)
		}
	})
}

func FuzzSource(f *testing.F) {
	for line := range strings.Lines(readFile(f, expressionsFile)) {
		if strings.HasPrefix(line, "local ") && !strings.Contains(line, "1 + f()") {
			f.Add(line)
		}
	}
	s := impatientState()
	f.Fuzz(func(t *testing.T, source string) {
		run(s, source)
		if got := run(s, `return string.rep('a', 2) .. #{1}`); got != "aa1" {
			t.Errorf("the next script gave %q", got)
		}
	})
}

func FuzzPatterns(f *testing.F) {
	fuzzChunk(f, `
		local first, last = a:find(b)
		if first and (first < 1 or last > #a or last < first - 1) then return 'a match outside the subject' end
		if a:gsub(b, '%0') ~= a then return 'replacing each match by itself changed the text' end`,
		[2]string{"key:12 (a(b))", "(%a+):()%d-%s?%b()"}, [2]string{"aa]", "%f[%w](.)%1[]^-]$"})
}

func FuzzFormat(f *testing.F) {
	fuzzChunk(f, `
		if loadstring('return ' .. ('%q'):format(b))() ~= b then return '%q does not read back' end
		a:format(tonumber(b) or b, b, -1.5)`,
		[2]string{"%-+08.3f %5s %#x", "12"}, [2]string{"%q%c", "\r\n\x00\""})
}

func FuzzStruct(f *testing.F) {
	fuzzChunk(f, `
		local values = {struct.unpack(a, b)}
		if values[#values] > #b + 1 then return 'read past the end' end
		struct.pack(a, unpack(values))`,
		[2]string{">!4bi3Bc0sxd", "\x01\x00\x00\x00\x00\x00\x00\x01ab\x00\x0012345678"})
}

func FuzzMessagePack(f *testing.F) {
	fuzzChunk(f, `
		local packed = cmsgpack.pack((cmsgpack.unpack(a)))
		local ok, offset = pcall(cmsgpack.unpack_one, packed)
		if ok and offset ~= -1 or not ok and offset:find('in input') then return 'what was packed does not unpack' end`,
		[2]string{"\x93\xcd\x01\x2c\xc0\x81\xa2ok\xcb\x3f\xf8\x00\x00\x00\x00\x00\x00"})
}

// FuzzJSON holds cjson against encoding/json.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[1,-2.5e3,true,null],"b":{"c":"\u00e9\ud83d\ude00\n"}}`)
	s := newState()
	recode := load(f, `return cjson.encode(cjson.decode(...))`)
	f.Fuzz(func(t *testing.T, text string) {
		out, err := s.Run(recode, s.Text(text))
		if err == nil && !json.Valid([]byte(out.String())) {
			t.Errorf("encoded as %q", out)
		}
		// cjson is the stricter about lone surrogates, infinities and depth.
		if err != nil && json.Valid([]byte(text)) && strings.Contains(err.Error(), "Expected") && !strings.Contains(err.Error(), "unicode") {
			t.Errorf("refused valid JSON: %v", err)
		}
	})
}
