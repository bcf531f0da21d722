package lua

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"
)

func (c *compiler) expression(e ast.Expr) expression {
	defer c.ascend()
	if !c.descend(e) {
		return nil
	}
	if v, ok := c.constant(e); ok {
		return func(*Thread) Value { return v }
	}
	switch e := e.(type) {
	case *ast.IdentExpr:
		return c.variable(e)
	case *ast.AttrGetExpr:
		return c.index(e)
	case *ast.FuncCallExpr:
		return c.callForOne(e)
	case *ast.Comma3Expr:
		dots := c.dots(e)
		return func(t *Thread) Value {
			at := t.top
			dots(t)
			return t.first(Results(t.top-at), at)
		}
	case *ast.FunctionExpr:
		return c.closure(e, false)
	case *ast.TableExpr:
		return c.constructor(e)
	case *ast.ArithmeticOpExpr:
		return c.arithmetic(e)
	case *ast.UnaryMinusOpExpr:
		operand, at := c.expression(e.Expr), c.site(e, e.Expr)
		return func(t *Thread) Value {
			v := operand(t)
			return t.arithmetic(at, eventNegate, v, v)
		}
	case *ast.UnaryLenOpExpr:
		operand, at := c.operand(e.Expr), c.site(e, e.Expr)
		return func(t *Thread) Value { return t.length(at, t.read(operand.slot, operand.eval)) }
	case *ast.StringConcatOpExpr:
		return c.concatenation(e)
	case *ast.LogicalOpExpr:
		left, right, stopsAt := c.expression(e.Lhs), c.expression(e.Rhs), e.Operator == "or"
		return func(t *Thread) Value {
			if v := left(t); v.Truthy() == stopsAt {
				return v
			}
			return right(t)
		}
	case *ast.RelationalOpExpr, *ast.UnaryNotOpExpr:
		test := c.condition(e)
		return func(t *Thread) Value { return Bool(test(t)) }
	}
	panic(fmt.Sprintf("lua: unknown expression %T", e))
}

func (c *compiler) constant(e ast.Expr) (Value, bool) {
	switch e := e.(type) {
	case *ast.NilExpr:
		return Value{}, true
	case *ast.TrueExpr:
		return Bool(true), true
	case *ast.FalseExpr:
		return Bool(false), true
	case *ast.StringExpr:
		return Name(e.Value).Value(), true
	case *ast.NumberExpr:
		f, ok := parseNumber(e.Value)
		if !ok {
			c.errorf(e, "malformed number near '%s'", e.Value)
		}
		return Number(f), true
	}
	return Value{}, false
}

func (c *compiler) variable(e *ast.IdentExpr) expression {
	switch kind, i := c.resolve(e); kind {
	case localVariable:
		return func(t *Thread) Value { return t.stack[t.base+i] }
	case upvalueVariable:
		return func(t *Thread) Value { return *t.function.upvalues[i].value }
	}
	name := &field{name: Name(e.Value), at: c.site(e)}
	return func(t *Thread) Value { return name.of(t, t.Globals.Value()) }
}

// A field reads a constant key. It remembers the node and the very string
// that matched last time, so that redis.call costs two pointer comparisons.
type field struct {
	name    *String
	at      *site
	node    int
	matched *String
}

func (f *field) of(t *Thread, object Value) Value {
	if table := object.AsTable(); table != nil {
		if f.node < len(table.nodes) {
			n := &table.nodes[f.node]
			if key, ok := n.key.ref.(*String); ok && key == f.matched && !n.value.IsNil() {
				return n.value
			}
		}
		if i := table.findString(f.name); i >= 0 && !table.nodes[i].value.IsNil() {
			if table.readOnly { // other tables' keys are too short-lived to keep
				f.node, f.matched = i, table.nodes[i].key.ref.(*String)
			}
			return table.nodes[i].value
		} else if table.meta == nil {
			return Value{}
		}
	}
	return t.index(f.at, object, f.name.Value())
}

func (c *compiler) index(e *ast.AttrGetExpr) expression {
	at := c.site(e.Key, e.Object)
	if key, ok := e.Key.(*ast.StringExpr); ok {
		object, name := c.operand(e.Object), &field{name: Name(key.Value), at: at}
		return func(t *Thread) Value { return name.of(t, t.read(object.slot, object.eval)) }
	}
	object, key := c.operands(e.Object, e.Key)
	return func(t *Thread) Value {
		o, k := t.read(object.slot, object.eval), t.read(key.slot, key.eval)
		if table := o.AsTable(); table != nil && table.meta == nil {
			if i := arrayIndex(k); uint(i) < uint(len(table.array)) {
				return table.array[i]
			}
			return table.Get(k)
		}
		return t.index(at, o, k)
	}
}

func (c *compiler) concatenation(e *ast.StringConcatOpExpr) expression {
	var operands []ast.Expr
	var last ast.Expr
	for more := true; more; e, more = last.(*ast.StringConcatOpExpr) {
		operands, last = append(operands, e.Lhs), e.Rhs
	}
	operands = append(operands, last)
	parts, at := valueList{single: c.operandList(operands)}, c.site(last, operands...)
	return func(t *Thread) Value {
		first := t.top
		parts.push(t)
		return t.concat(at, first)
	}
}

func (c *compiler) constructor(e *ast.TableExpr) expression {
	type entry struct {
		key, value expression // no key for an item
		at         *site
	}
	var entries []entry
	var rest pusher
	items, keys := 0, 0
	for i, f := range e.Fields {
		switch {
		case f.Key != nil:
			keys++
			entries = append(entries, entry{c.expression(f.Key), c.expression(f.Value), c.site(f.Value)})
		case i == len(e.Fields)-1 && isMultiple(f.Value):
			rest = c.multiple(f.Value)
		default:
			items++
			entries = append(entries, entry{value: c.expression(f.Value)})
		}
	}
	items = constructorSize(items)
	return func(t *Thread) Value {
		table, first := t.NewTable(items, keys), t.top
		for i := range entries {
			if entry := &entries[i]; entry.key == nil {
				t.Push(entry.value(t))
			} else {
				t.rawSet(entry.at, table, entry.key(t), entry.value(t))
			}
		}
		if rest != nil {
			rest(t)
		}
		if t.top-first > len(table.array) {
			table.resize(t.top-first, len(table.nodes))
		}
		copy(table.array, t.Pop(t.top-first))
		return table.Value()
	}
}
