package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

func (c *compiler) block(list []ast.Stmt) statement {
	first := len(c.scope.locals)
	return c.leave(first, c.sequence(list))
}

// sequence compiles statements and leaves their locals in scope.
func (c *compiler) sequence(list []ast.Stmt) statement {
	steps := make([]statement, len(list))
	for i, s := range list {
		steps[i] = c.statement(s)
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return func(t *Thread) flow {
		for _, step := range steps {
			if next := step(t); next != flowNext {
				return next
			}
		}
		return flowNext
	}
}

func (c *compiler) statement(s ast.Stmt) statement {
	defer c.ascend()
	if !c.descend(s) {
		return nil
	}
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		return c.localStatement(s)
	case *ast.AssignStmt:
		if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
			return c.assignment(s.Lhs[0], c.expression(s.Rhs[0]))
		}
		return c.multipleAssignment(s)
	case *ast.FuncDefStmt:
		if s.Name.Func != nil {
			return c.assignment(s.Name.Func, c.closure(s.Func, false))
		}
		method := &ast.AttrGetExpr{Object: s.Name.Receiver, Key: &ast.StringExpr{Value: s.Name.Method}}
		method.SetLine(s.Line())
		return c.assignment(method, c.closure(s.Func, true))
	case *ast.FuncCallStmt:
		call := c.call(s.Expr.(*ast.FuncCallExpr))
		return func(t *Thread) flow {
			at := t.top
			t.call(call.at, call.prepare(t), at)
			t.top = at
			return flowNext
		}
	case *ast.DoBlockStmt:
		return c.block(s.Stmts)
	case *ast.IfStmt:
		return c.ifStatement(s)
	case *ast.WhileStmt:
		return c.whileLoop(s)
	case *ast.RepeatStmt:
		return c.repeatLoop(s)
	case *ast.NumberForStmt:
		return c.numericLoop(s)
	case *ast.GenericForStmt:
		return c.genericLoop(s)
	case *ast.ReturnStmt:
		return c.returnStatement(s)
	case *ast.BreakStmt:
		if c.scope.loops == 0 {
			c.errorf(s, "no loop to break")
		}
		return func(*Thread) flow { return flowBreak }
	}
	c.errorf(s, "goto and labels are not part of Lua 5.1")
	return nil
}

func (c *compiler) localStatement(s *ast.LocalAssignStmt) statement {
	// Only "local function f", which can call itself, is given a last line.
	if s.LastLine() != 0 {
		slot := c.declare(s, s.Names...)
		return setLocal(slot, c.expression(s.Exprs[0]))
	}
	if len(s.Names) == 1 && len(s.Exprs) == 1 {
		value := c.expression(s.Exprs[0])
		return setLocal(c.declare(s, s.Names...), value)
	}
	values := c.valueList(s.Exprs)
	first, count := c.declare(s, s.Names...), len(s.Names)
	return func(t *Thread) flow {
		values.pushExactly(t, count)
		copy(t.stack[t.base+first:], t.Pop(count))
		return flowNext
	}
}

func setLocal(slot int, value expression) statement {
	return func(t *Thread) flow {
		v := value(t) // first, as it may move the stack
		t.stack[t.base+slot] = v
		return flowNext
	}
}

func (c *compiler) assignment(target ast.Expr, value expression) statement {
	if e, ok := target.(*ast.AttrGetExpr); ok {
		return c.indexAssignment(e, value)
	}
	e := target.(*ast.IdentExpr)
	switch kind, i := c.resolve(e); kind {
	case localVariable:
		return setLocal(i, value)
	case upvalueVariable:
		return func(t *Thread) flow {
			v := value(t)
			*t.function.upvalues[i].value = v
			return flowNext
		}
	}
	name, at := Name(e.Value).Value(), c.site(e)
	return func(t *Thread) flow {
		t.assign(at, t.Globals.Value(), name, value(t))
		return flowNext
	}
}

func (c *compiler) indexAssignment(e *ast.AttrGetExpr, value expression) statement {
	object, key, at := c.operand(e.Object), c.operand(e.Key), c.site(e, e.Object)
	return func(t *Thread) flow {
		o, k, v := t.read(object.slot, object.eval), t.read(key.slot, key.eval), value(t)
		if key.slot >= 0 { // read last, as in operands
			k = t.stack[t.base+key.slot]
		}
		switch table, i := o.AsTable(), arrayIndex(k); {
		case table == nil || table.meta != nil || table.readOnly:
			t.assign(at, o, k, v)
		case uint(i) < uint(len(table.array)):
			table.array[i] = v
		default:
			t.rawSet(at, table, k, v)
		}
		return flowNext
	}
}

// multipleAssignment pushes each indexed target's table and key, then all the
// values, and only then assigns, from right to left.
func (c *compiler) multipleAssignment(s *ast.AssignStmt) statement {
	var places valueList
	var stores []statement
	pop := func(t *Thread) Value { return t.Pop(1)[0] }
	for i, target := range s.Lhs {
		e, ok := target.(*ast.AttrGetExpr)
		if !ok {
			stores = append(stores, c.assignment(target, pop))
			continue
		}
		place, at := len(places.single), c.site(e, e.Object)
		places.single = append(places.single, c.operand(e.Object), c.operand(e.Key))
		stores = append(stores, func(t *Thread) flow {
			v := pop(t)
			pushed := t.stack[t.top-i-len(places.single):]
			t.assign(at, pushed[place], pushed[place+1], v)
			return flowNext
		})
	}
	slices.Reverse(stores)
	values := c.valueList(s.Rhs)
	return func(t *Thread) flow {
		top := t.top
		places.push(t)
		values.pushExactly(t, len(stores))
		for _, store := range stores {
			store(t)
		}
		t.top = top
		return flowNext
	}
}

func (c *compiler) ifStatement(s *ast.IfStmt) statement {
	type branch struct {
		test condition
		body statement
	}
	var branches []branch
	var otherwise statement
	for s != nil {
		branches = append(branches, branch{c.condition(s.Condition), c.block(s.Then)})
		rest := s.Else
		if s = nil; len(rest) == 1 {
			s, _ = rest[0].(*ast.IfStmt)
		}
		if s == nil && len(rest) > 0 {
			otherwise = c.block(rest)
		}
	}
	if only := branches[0]; len(branches) == 1 && otherwise == nil {
		return func(t *Thread) flow {
			if only.test(t) {
				return only.body(t)
			}
			return flowNext
		}
	}
	return func(t *Thread) flow {
		for _, b := range branches {
			if b.test(t) {
				return b.body(t)
			}
		}
		if otherwise != nil {
			return otherwise(t)
		}
		return flowNext
	}
}
