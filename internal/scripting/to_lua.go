package scripting

import (
	"goredis/internal/lua"
	"goredis/internal/resp"
)

// fieldNames are the keys of the tables that stand for replies, and two globals.
type fieldNames struct {
	ok, err, counted, double, bigNumber, verbatim, format, text, asMap, asSet *lua.String
	keys, args                                                                *lua.String
}

func newFieldNames() *fieldNames {
	return &fieldNames{
		ok: lua.Name("ok"), err: lua.Name("err"), counted: lua.Name("ignore_error_stats_update"),
		double: lua.Name("double"), bigNumber: lua.Name("big_number"),
		verbatim: lua.Name("verbatim_string"), format: lua.Name("format"), text: lua.Name("string"),
		asMap: lua.Name("map"), asSet: lua.Name("set"), keys: lua.Name("KEYS"), args: lua.Name("ARGV"),
	}
}

func wrap(s *lua.State, name *lua.String, v lua.Value) lua.Value {
	return s.NewRecord(name.Value(), v).Value()
}

// valueBuilder is the [resp.Target] that turns a command's reply into a Lua
// value. Elements wait in a list until their aggregate ends.
type valueBuilder struct {
	names  *fieldNames
	state  *lua.State
	writer *resp.Writer
	values []lua.Value
	open   []openAggregate
}

type openAggregate struct {
	kind       resp.Aggregate
	first, end int // in values; end is negative if unknown
}

// take returns the finished reply.
func (b *valueBuilder) take() lua.Value {
	const keptValues = 1024
	v := b.values[0]
	b.values[0], b.values = lua.Nil(), b.values[:0]
	if cap(b.values) > keptValues {
		b.values = nil
	}
	return v
}

func (b *valueBuilder) add(v lua.Value) {
	b.values = append(b.values, v)
	b.endIfFull()
}

func (b *valueBuilder) endIfFull() {
	if last := len(b.open) - 1; last >= 0 && b.open[last].end == len(b.values) {
		b.End()
	}
}

func (b *valueBuilder) Status(text string) { b.add(wrap(b.state, b.names.ok, b.state.Text(text))) }
func (b *valueBuilder) Int(n int64)        { b.add(lua.Number(float64(n))) }
func (b *valueBuilder) Bulk(text []byte)   { b.add(b.state.Bytes(text)) }
func (b *valueBuilder) Bool(truth bool)    { b.add(lua.Bool(truth)) }
func (b *valueBuilder) Double(f float64)   { b.add(wrap(b.state, b.names.double, lua.Number(f))) }

func (b *valueBuilder) BigNumber(digits []byte) {
	b.add(wrap(b.state, b.names.bigNumber, b.state.Bytes(digits)))
}

// Error marks the error as counted, for when the script passes it on.
func (b *valueBuilder) Error(text string) {
	b.add(b.state.NewRecord(b.names.err.Value(), b.state.Text(text), b.names.counted.Value(), lua.Bool(true)).Value())
}

func (b *valueBuilder) Null() {
	if b.writer.RESP3 {
		b.add(lua.Nil())
	} else {
		b.add(lua.Bool(false))
	}
}

func (b *valueBuilder) Verbatim(format string, text []byte) {
	parts := b.state.NewRecord(b.names.text.Value(), b.state.Bytes(text), b.names.format.Value(), b.state.Text(format))
	b.add(wrap(b.state, b.names.verbatim, parts.Value()))
}

func (b *valueBuilder) Begin(kind resp.Aggregate, n int) {
	end := len(b.values) + n
	if n < 0 {
		end = -1
	} else if kind == resp.Map {
		end += n
	}
	b.open = append(b.open, openAggregate{kind, len(b.values), end})
	b.endIfFull()
}

func (b *valueBuilder) End() {
	ended := b.open[len(b.open)-1]
	elements := b.values[ended.first:]
	v := b.aggregate(ended.kind, elements)
	clear(elements)
	b.values, b.open = b.values[:ended.first], b.open[:len(b.open)-1]
	b.add(v)
}

func (b *valueBuilder) aggregate(kind resp.Aggregate, elements []lua.Value) lua.Value {
	switch kind {
	case resp.Map:
		return wrap(b.state, b.names.asMap, b.state.NewRecord(elements...).Value())
	case resp.Set:
		members := b.state.NewTable(0, 0)
		for _, member := range elements {
			members.Set(member, lua.Bool(true))
		}
		return wrap(b.state, b.names.asSet, members.Value())
	}
	return b.state.NewList(elements...).Value()
}
