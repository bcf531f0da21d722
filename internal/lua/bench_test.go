package lua_test

import "testing"

func BenchmarkScripts(b *testing.B) {
	const job = `{"id":12345,"name":"send","attempts":1,"ok":true,"tags":["a","b"],"data":{"to":"x","n":3}}`
	for _, script := range []struct{ name, source string }{
		{"empty", `return 1`},
		{"cjson", `local j = cjson.decode(ARGV[1]) j.attempts = j.attempts + 1 return cjson.encode(j)`},
		{"loop", `local sum = 0 for i = 1, 1000 do if i % 3 == 0 then sum = sum + i end end return sum`},
		{"calls", `local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end return fib(15)`},
		{"array", `local t, sum = {}, 0 for i = 1, 1000 do t[#t + 1] = i end for i = 1, #t do sum = sum + t[i] end return sum`},
		{"sort", `local t = {} for i = 1, 500 do t[i] = i * 7919 % 503 end table.sort(t, function(a, b) return a > b end)`},
		{"strings", `for i = 1, 100 do local s = ('user:%d:%s'):format(i, 'abc def') s:match('^(%w+):') s:gsub('%s', '_') s:sub(2, 5):upper() end`},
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
