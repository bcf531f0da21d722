package lua

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// Load compiles source into a function. As in Lua, messages show a name that
// starts with @ or = without that mark, and quote any other as source text.
func Load(source, name string) (Value, error) {
	unit := &chunk{name: name, shortName: shortName(name)}
	checked, err := prescanned(unit, source)
	if err != nil {
		return Value{}, err
	}
	statements, err := parse.Parse(bytes.NewReader(checked), name)
	if err != nil {
		return Value{}, describeParseError(unit, source, err)
	}
	c := compiler{chunk: unit}
	proto, _ := c.function(&ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: statements}, false)
	if c.err != nil {
		return Value{}, c.err
	}
	return Value{ref: &Function{proto: proto}}, nil
}

func shortName(name string) string {
	if name != "" && (name[0] == '@' || name[0] == '=') {
		return name[1:]
	}
	const maxQuoted = 63
	end := min(len(name), maxQuoted)
	if lineEnd := strings.IndexAny(name[:end], "\r\n"); lineEnd >= 0 {
		end = lineEnd
	}
	if end < len(name) {
		return `[string "` + name[:end] + `..."]`
	}
	return `[string "` + name + `"]`
}

// describeParseError puts the parser's complaint in the form of Lua's.
func describeParseError(unit *chunk, source string, err error) error {
	failure, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", unit.shortName, err)
	}
	const maxToken = 80
	line, token := failure.Pos.Line, failure.Token[:min(len(failure.Token), maxToken)]
	if line == parse.EOF {
		line, token = strings.Count(source, "\n")+1, "<eof>"
	}
	message := "unexpected symbol"
	switch {
	case strings.HasPrefix(failure.Message, "ambiguous"):
		message = failure.Message
	case failure.Message == "unterminated string":
		message = "unfinished string"
	case failure.Message == "unterminated multiline string":
		message = "unfinished long string"
	case failure.Message == "invalid multiline comment":
		message = "unfinished long comment"
	case failure.Message == "parse error":
		message = "'=' expected"
	}
	return fmt.Errorf("%s:%d: %s near '%s'", unit.shortName, line, message, token)
}
