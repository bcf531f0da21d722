// Package lua runs Lua 5.1 with the results of the interpreter inside Redis.
//
// gopher-lua parses the source. Each node of its syntax tree then becomes a Go
// closure, so running a script is a cascade of calls with nothing to decode:
//
//	return n + 1    func(t) { t.result = add(t); return flowReturn }
//	       n + 1    func(t) { return Number(t.stack[t.base+0].n + 1) }
//
// gopher-lua's own compiler and machine are not used. They give other results
// than Lua 5.1 (a, b = b, a on locals; the length of a table with holes; the
// order of keys, which shows in every cjson.encode), and their tables alone
// cost as much as a whole cjson script does on Redis.
//
// # Terms
//
//   - A [State] is one interpreter: its globals and its limits. It belongs to
//     one goroutine at a time.
//   - A [Thread] is a stack of calls: the main one, or a coroutine's.
//   - A [Native] is a Go function that scripts can call. The libraries, in the
//     packages below this one, are made of them.
//   - A site is a place in the source where an error may be reported.
//
// # The stack
//
// A function's locals are slots above its base. Arguments and lists of results
// are pushed above those, and a callee's arguments become its first locals:
//
//	... | caller's locals | extra arguments (...) | callee's locals | pushed values
//	                                              ^ base                           ^ top
//
// A call returns its one result as a Go value. Any other number of results is
// left on top of the stack, and the call returns the marker [Results].
//
// # Errors
//
// A Lua error is a Go panic with an [*Error], which [Thread.Try] turns back
// into a value. Any other panic is a bug and passes through.
package lua
