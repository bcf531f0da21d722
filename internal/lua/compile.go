package lua

import (
	"fmt"
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// What syntax compiles to.
type (
	// An expression returns exactly one value.
	expression func(t *Thread) Value
	// A condition is an expression that is only tested.
	condition func(t *Thread) bool
	// A pusher pushes any number of values.
	pusher func(t *Thread)
	// A statement says where control goes next.
	statement func(t *Thread) flow
)

type flow uint8

const (
	flowNext flow = iota
	flowBreak
	flowReturn   // with Thread.result
	flowTailCall // Thread.result counts the callee and arguments, which are pushed
)

// compiler turns one chunk's syntax tree into closures.
type compiler struct {
	chunk *chunk
	scope *scope
	depth int
	calls int // compiled so far
	err   error
}

// scope is what the compiler knows about the function it is in.
type scope struct {
	outer     *scope
	proto     *prototype
	locals    []local // indexed by slot
	captures  []capture
	baseDepth int
	loops     int
	usesDots  bool
}

type local struct {
	name           string
	used, captured bool
}

// A capture says where a new closure finds one of its upvalues: among the
// locals of the function around it, or among that function's upvalues.
type capture struct {
	name    string
	isLocal bool
	index   int
}

func (c *compiler) errorf(node ast.PositionHolder, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s:%d: %s", c.chunk.shortName, node.Line(), fmt.Sprintf(format, args...))
	}
}

// descend enters a node, unless it is too deep. ascend must follow either way.
func (c *compiler) descend(node ast.PositionHolder) bool {
	if c.depth++; c.depth > maxSyntaxDepth {
		c.errorf(node, "chunk has too many syntax levels")
	}
	c.scope.proto.nesting = max(c.scope.proto.nesting, c.depth-c.scope.baseDepth)
	return c.err == nil
}

func (c *compiler) ascend() { c.depth-- }

// site describes an operation that ends at node.
func (c *compiler) site(node ast.PositionHolder, operands ...ast.Expr) *site {
	s := &site{chunk: c.chunk, line: node.Line(), operands: make([]origin, len(operands))}
	for i, operand := range operands {
		s.operands[i] = c.origin(operand)
	}
	return s
}

func (c *compiler) origin(e ast.Expr) origin {
	switch e := e.(type) {
	case *ast.IdentExpr:
		kind, _ := c.resolve(e)
		return origin{string(kind), e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return origin{"field", key.Value}
		}
		return origin{"field", "?"}
	}
	return origin{}
}

// declare gives each name the next slot, and returns the first.
func (c *compiler) declare(node ast.PositionHolder, names ...string) int {
	s := c.scope
	first := len(s.locals)
	for _, name := range names {
		s.locals = append(s.locals, local{name: name})
	}
	if len(s.locals) > maxLocals+2 { // a variadic function's two are not the script's
		c.errorf(node, "function has more than %d local variables", maxLocals)
	}
	s.proto.slots = max(s.proto.slots, len(s.locals))
	return first
}

// leave ends the scope of the locals from slot first up. If a closure has
// captured one, it makes body close them however it ends.
func (c *compiler) leave(first int, body statement) statement {
	s := c.scope
	captured := slices.ContainsFunc(s.locals[first:], func(l local) bool { return l.captured })
	s.locals = s.locals[:first]
	if !captured {
		return body
	}
	return func(t *Thread) flow {
		next := body(t)
		t.closeUpvalues(t.base + first)
		return next
	}
}

type variableKind string

const (
	localVariable   variableKind = "local"
	upvalueVariable variableKind = "upvalue"
	globalVariable  variableKind = "global"
)

func (c *compiler) resolve(name *ast.IdentExpr) (variableKind, int) {
	kind, index := c.scope.resolve(name.Value)
	if kind == upvalueVariable && index >= maxUpvalues {
		c.errorf(name, "function has more than %d upvalues", maxUpvalues)
	}
	return kind, index
}

func (s *scope) resolve(name string) (variableKind, int) {
	if s == nil {
		return globalVariable, 0
	}
	for slot := len(s.locals) - 1; slot >= 0; slot-- {
		if s.locals[slot].name == name {
			s.locals[slot].used = true
			return localVariable, slot
		}
	}
	if i := slices.IndexFunc(s.captures, func(c capture) bool { return c.name == name }); i >= 0 {
		return upvalueVariable, i
	}
	kind, index := s.outer.resolve(name)
	if kind == globalVariable {
		return kind, 0
	}
	if kind == localVariable {
		s.outer.locals[index].captured = true
	}
	s.captures = append(s.captures, capture{name, kind == localVariable, index})
	return upvalueVariable, len(s.captures) - 1
}

// localSlot returns the slot of e if it is a local variable.
func (c *compiler) localSlot(e ast.Expr) (int, bool) {
	name, ok := e.(*ast.IdentExpr)
	if !ok {
		return 0, false
	}
	kind, slot := c.resolve(name)
	return slot, kind == localVariable
}

func (c *compiler) function(e *ast.FunctionExpr, isMethod bool) (*prototype, []capture) {
	p := &prototype{variadic: e.ParList.HasVargs}
	s := &scope{outer: c.scope, proto: p, baseDepth: c.depth}
	c.scope = s
	if isMethod {
		c.declare(e, "self")
	}
	c.declare(e, e.ParList.Names...)
	p.params = len(s.locals)
	if p.variadic {
		argName := "arg"
		if s.outer == nil {
			argName = "(no arg)"
		}
		c.declare(e, "(extra arguments)", argName)
	}
	body := c.sequence(e.Stmts)
	p.wantsArgTable = p.variadic && !s.usesDots && s.locals[p.params+1].used
	p.body = c.leave(0, body)
	c.scope = s.outer
	return p, s.captures
}

func (c *compiler) closure(e *ast.FunctionExpr, isMethod bool) expression {
	proto, captures := c.function(e, isMethod)
	return func(t *Thread) Value {
		f := &Function{proto: proto, upvalues: make([]*upvalue, len(captures))}
		for i, from := range captures {
			if from.isLocal {
				f.upvalues[i] = t.capture(t.base + from.index)
			} else {
				f.upvalues[i] = t.function.upvalues[from.index]
			}
		}
		return Value{ref: f}
	}
}
