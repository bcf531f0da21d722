package lua

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// An operand is an expression that, when it is just a local, is read without a call.
type operand struct {
	slot int // negative if it is anything else
	eval expression
}

// read evaluates an operand. It takes the fields apart because Go then inlines it.
func (t *Thread) read(slot int, eval expression) Value {
	if slot >= 0 {
		return t.stack[t.base+slot]
	}
	return eval(t)
}

func (c *compiler) operand(e ast.Expr) operand {
	if slot, isLocal := c.localSlot(e); isLocal {
		return operand{slot: slot}
	}
	return operand{-1, c.expression(e)}
}

func (c *compiler) operandList(list []ast.Expr) []operand {
	compiled := make([]operand, len(list))
	for i, e := range list {
		compiled[i] = c.operand(e)
	}
	return compiled
}

// operands compiles two operands that are to be read in turn. Lua reads a local
// on the left last, so in n + f() it sees what f did to n.
func (c *compiler) operands(lhs, rhs ast.Expr) (left, right operand) {
	first := c.operand(lhs)
	calls := c.calls
	second := c.operand(rhs)
	if first.slot < 0 || c.calls == calls {
		return first, second
	}
	left = operand{-1, func(t *Thread) Value {
		t.Push(second.eval(t))
		return t.stack[t.base+first.slot]
	}}
	return left, operand{-1, func(t *Thread) Value { return t.Pop(1)[0] }}
}

func (c *compiler) arithmetic(e *ast.ArithmeticOpExpr) expression {
	left, right := c.operands(e.Lhs, e.Rhs)
	at := c.site(e.Rhs, e.Lhs, e.Rhs)
	op := event(strings.Index("+-*/%^", e.Operator))
	constant, isConstant := c.constant(e.Rhs)
	return func(t *Thread) Value {
		a, b := t.read(left.slot, left.eval), constant
		if !isConstant {
			b = t.read(right.slot, right.eval)
		}
		if !a.isNumber() || !b.isNumber() || op == eventPow {
			return t.arithmetic(at, op, a, b)
		}
		return Number(calculate(op, a.n, b.n))
	}
}

func (c *compiler) condition(e ast.Expr) condition {
	defer c.ascend()
	if !c.descend(e) {
		return nil
	}
	switch e := e.(type) {
	case *ast.UnaryNotOpExpr:
		operand := c.condition(e.Expr)
		return func(t *Thread) bool { return !operand(t) }
	case *ast.LogicalOpExpr:
		left, right := c.condition(e.Lhs), c.condition(e.Rhs)
		if e.Operator == "or" {
			return func(t *Thread) bool { return left(t) || right(t) }
		}
		return func(t *Thread) bool { return left(t) && right(t) }
	case *ast.RelationalOpExpr:
		return c.comparison(e)
	}
	value := c.expression(e)
	return func(t *Thread) bool { return value(t).Truthy() }
}

func (c *compiler) comparison(e *ast.RelationalOpExpr) condition {
	left, right := c.operands(e.Lhs, e.Rhs)
	at, op := c.site(e.Rhs), e.Operator
	constant, isConstant := c.constant(e.Rhs)
	ifLess, ifGreater := op[0] == '<' || op == "~=", op[0] == '>' || op == "~="
	ifEqual, ifNaN := op == "==" || op == "<=" || op == ">=", op == "~="
	return func(t *Thread) bool {
		a, b := t.read(left.slot, left.eval), constant
		if !isConstant {
			b = t.read(right.slot, right.eval)
		}
		switch {
		case !a.isNumber() || !b.isNumber():
			return t.compare(at, op, a, b)
		case a.n < b.n:
			return ifLess
		case a.n > b.n:
			return ifGreater
		case a.n == b.n:
			return ifEqual
		}
		return ifNaN
	}
}
