package lua_test

import "testing"

func BenchmarkScripts(b *testing.B) {
	const job = `{"id":12345,"name":"send","attempts":1,"ok":true,"tags":["a","b"],"data":{"to":"x","n":3}}`
	for _, script := range []struct{ name, source string }{
		{"empty", `return 1`},
		{"cjson", `local j = cjson.decode(ARGV[1]) j.attempts = j.attempts + 1 return cjson.encode(j)`},
		{"loop", `local sum = 0 for i = 1, 1000 do if i % 3 == 0 then sum = sum + i end end return sum`},
		{"calls", `local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end return fib(15)`},
		{"tables", `local t = {} for i = 1, 100 do t[#t + 1] = 'k' .. i end return #table.concat(t, ',')`},
	} {
		b.Run(script.name, func(b *testing.B) {
			s := newState()
			fn := load(b, script.source)
			b.ReportAllocs()
			for b.Loop() {
				s.Recycle()
				setArgument(s, job)
				if _, err := s.Run(fn); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
