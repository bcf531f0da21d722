package lua

import "github.com/yuin/gopher-lua/ast"

// isMultiple reports whether e gives all its values at the end of a list.
func isMultiple(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

func (c *compiler) multiple(e ast.Expr) pusher {
	defer c.ascend()
	if !c.descend(e) {
		return nil
	}
	node, ok := e.(*ast.FuncCallExpr)
	if !ok {
		return c.dots(e)
	}
	call := c.call(node)
	return func(t *Thread) {
		at := t.top
		t.spread(t.call(call.at, call.prepare(t), at), at)
	}
}

func (c *compiler) dots(e ast.Expr) pusher {
	if !c.scope.proto.variadic {
		c.errorf(e, "cannot use '...' outside a vararg function near '...'")
	}
	c.scope.usesDots = true
	countSlot := c.scope.proto.params
	return func(t *Thread) {
		count := int(t.stack[t.base+countSlot].n)
		t.steps -= count >> 3
		t.Return(t.stack[t.base-count : t.base]...)
	}
}

// A valueList is a list of expressions, of which the last may give many values.
type valueList struct {
	single []operand
	rest   pusher
}

func (c *compiler) valueList(list []ast.Expr) valueList {
	if last := len(list) - 1; last >= 0 && isMultiple(list[last]) {
		return valueList{c.operandList(list[:last]), c.multiple(list[last])}
	}
	return valueList{single: c.operandList(list)}
}

func (l *valueList) push(t *Thread) {
	if t.top+len(l.single) > len(t.stack) {
		t.extend(t.top + len(l.single))
	}
	for _, e := range l.single {
		v := t.read(e.slot, e.eval)
		t.stack[t.top] = v
		t.top++
	}
	if l.rest != nil {
		l.rest(t)
	}
}

// pushExactly pushes n values, dropping some or adding nils.
func (l *valueList) pushExactly(t *Thread, n int) {
	end := t.top + n
	l.push(t)
	t.padTo(end)
}

func (t *Thread) padTo(top int) {
	for t.top < top {
		t.Push(Value{})
	}
	t.top = top
}

// A callSite is a compiled call.
type callSite struct {
	callee operand // or the receiver of a method
	method *field
	args   valueList
	at     *site
}

func (c *compiler) call(e *ast.FuncCallExpr) *callSite {
	c.calls++
	if e.Func != nil {
		return &callSite{callee: c.operand(e.Func), args: c.valueList(e.Args), at: c.site(e, e.Func)}
	}
	at := c.site(e)
	at.operands = []origin{{"method", e.Method}}
	method := &field{name: Name(e.Method), at: c.site(e, e.Receiver)}
	return &callSite{callee: c.operand(e.Receiver), method: method, args: c.valueList(e.Args), at: at}
}

// prepare pushes the arguments and returns what to call.
func (s *callSite) prepare(t *Thread) Value {
	fn := t.read(s.callee.slot, s.callee.eval)
	if s.method != nil {
		t.Push(fn)
		fn = s.method.of(t, fn)
	}
	s.args.push(t)
	return fn
}

func (c *compiler) callForOne(e *ast.FuncCallExpr) expression {
	call := c.call(e)
	return func(t *Thread) Value {
		at := t.top
		return t.first(t.call(call.at, call.prepare(t), at), at)
	}
}

func (c *compiler) returnStatement(s *ast.ReturnStmt) statement {
	if len(s.Exprs) == 1 {
		if !isMultiple(s.Exprs[0]) {
			value := c.operand(s.Exprs[0])
			return func(t *Thread) flow {
				t.result = t.read(value.slot, value.eval)
				return flowReturn
			}
		}
		if call, ok := s.Exprs[0].(*ast.FuncCallExpr); ok {
			return c.tailCall(call)
		}
	}
	values := c.valueList(s.Exprs)
	return func(t *Thread) flow {
		at := t.top
		values.push(t)
		t.result = Results(t.top - at)
		return flowReturn
	}
}

// tailCall leaves a Lua callee for callLua to run, so the stack does not grow.
func (c *compiler) tailCall(e *ast.FuncCallExpr) statement {
	call := c.call(e)
	return func(t *Thread) flow {
		at := t.top
		t.Push(Value{})
		fn := call.prepare(t)
		f, ok := fn.ref.(*Function)
		if !ok {
			f = t.callHandler(call.at, fn, at+1)
		}
		if f.native != nil {
			t.result = t.call(call.at, Value{ref: f}, at+1)
			return flowReturn
		}
		t.step(call.at)
		t.stack[at], t.result = Value{ref: f}, Results(t.top-at)
		return flowTailCall
	}
}
