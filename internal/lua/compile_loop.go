package lua

import "github.com/yuin/gopher-lua/ast"

// loopBody compiles a body whose variables are fresh on each turn, and returns
// the first one's slot.
func (c *compiler) loopBody(loop ast.Stmt, list []ast.Stmt, variables ...string) (statement, int) {
	first := c.declare(loop, variables...)
	c.scope.loops++
	body := c.sequence(list)
	c.scope.loops--
	return c.leave(first, body), first
}

// afterLoop is the flow of a loop whose body was left with f.
func afterLoop(f flow) flow {
	if f == flowBreak {
		return flowNext
	}
	return f
}

func (c *compiler) whileLoop(s *ast.WhileStmt) statement {
	test, at := c.condition(s.Condition), c.site(s)
	body, _ := c.loopBody(s, s.Stmts)
	return func(t *Thread) flow {
		for test(t) {
			if f := body(t); f != flowNext {
				return afterLoop(f)
			}
			t.step(at)
		}
		return flowNext
	}
}

func (c *compiler) repeatLoop(s *ast.RepeatStmt) statement {
	// The condition sees the body's locals, so it is compiled as part of it.
	until := &ast.IfStmt{Condition: s.Condition, Then: []ast.Stmt{&ast.BreakStmt{}}}
	body, _ := c.loopBody(s, append(s.Stmts, until))
	at := c.site(s)
	return func(t *Thread) flow {
		for {
			if f := body(t); f != flowNext {
				return afterLoop(f)
			}
			t.step(at)
		}
	}
}

func (c *compiler) numericLoop(s *ast.NumberForStmt) statement {
	if s.Step == nil {
		s.Step = &ast.NumberExpr{Value: "1"}
	}
	from, to, by, at := c.expression(s.Init), c.expression(s.Limit), c.expression(s.Step), c.site(s)
	body, slot := c.loopBody(s, s.Stmts, s.Name)
	return func(t *Thread) flow {
		a, b, d := from(t), to(t), by(t)
		start, limit, stride := t.loopNumber(at, "initial value", a), t.loopNumber(at, "limit", b), t.loopNumber(at, "step", d)
		// Lua steps back once and then forward, which can change the last bit.
		for i := start - stride + stride; stride > 0 && i <= limit || !(stride > 0) && i >= limit; i += stride {
			t.stack[t.base+slot] = Number(i)
			if f := body(t); f != flowNext {
				return afterLoop(f)
			}
			t.step(at)
		}
		return flowNext
	}
}

func (t *Thread) loopNumber(at *site, role string, v Value) float64 {
	f, ok := v.ToNumber()
	if !ok {
		t.fail(at, "'for' %s must be a number", role)
	}
	return f
}

// A genericLoop is a compiled "for ... in".
type genericLoop struct {
	body         statement
	first, count int // the variables' slots
	at           *site
}

func (c *compiler) genericLoop(s *ast.GenericForStmt) statement {
	values := c.valueList(s.Exprs)
	loop := &genericLoop{count: len(s.Names), at: c.site(s)}
	loop.body, loop.first = c.loopBody(s, s.Stmts, s.Names...)
	return func(t *Thread) flow {
		values.pushExactly(t, 3)
		three := t.Pop(3)
		iterator, subject, control := three[0], three[1], three[2]
		if f, ok := iterator.ref.(*Function); ok && subject.AsTable() != nil && loop.count <= 2 {
			switch {
			case f.iterator == iteratesPairs && control.IsNil():
				return loop.overPairs(t, subject.AsTable())
			case f.iterator == iteratesItems && RawEqual(control, Int(0)):
				return loop.overItems(t, subject.AsTable())
			}
		}
		return loop.overCalls(t, iterator, subject, control)
	}
}

func (l *genericLoop) turn(t *Thread, key, value Value) flow {
	t.step(l.at)
	t.stack[t.base+l.first] = key
	if l.count == 2 {
		t.stack[t.base+l.first+1] = value
	}
	return l.body(t)
}

func (l *genericLoop) overPairs(t *Thread, table *Table) flow {
	for key, value, cursor := table.entryFrom(0); !key.IsNil(); key, value, cursor = table.entryFrom(cursor) {
		if f := l.turn(t, key, value); f != flowNext {
			return afterLoop(f)
		}
	}
	return flowNext
}

func (l *genericLoop) overItems(t *Thread, table *Table) flow {
	for i := 1; ; i++ {
		value := table.At(i)
		if value.IsNil() {
			return flowNext
		}
		if f := l.turn(t, Int(i), value); f != flowNext {
			return afterLoop(f)
		}
	}
}

func (l *genericLoop) overCalls(t *Thread, iterator, subject, control Value) flow {
	for {
		t.step(l.at)
		at := t.top
		t.Return(subject, control)
		t.spread(t.callNested(l.at, iterator, at), at)
		t.padTo(at + l.count)
		results := t.Pop(l.count)
		if control = results[0]; control.IsNil() {
			return flowNext
		}
		copy(t.stack[t.base+l.first:], results)
		if f := l.body(t); f != flowNext {
			return afterLoop(f)
		}
	}
}
