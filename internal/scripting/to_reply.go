package scripting

import (
	"strings"

	"goredis/internal/lua"
	"goredis/internal/resp"
	"goredis/zmalloc"
)

// A few tables that refer to each other can describe an endless reply, so a
// reply is measured before any of it is written.
const (
	maxReplyDepth    = 7000
	maxReplyBytes    = 2 << 30
	bytesEachElement = 64

	errReplyTooDeep  = resp.Error("ERR reached lua stack limit")
	errReplyTooLarge = resp.Error("ERR the script's reply is too large")
)

// replier turns what a script returns into its reply.
type replier struct {
	names *fieldNames
	w     *resp.Writer
	// hasBooleans is set if the script chose RESP3; otherwise false is a null.
	hasBooleans bool
	size        int
}

// special returns the field that makes a table something other than an array,
// and that field's value, or nil.
func (r *replier) special(t *lua.Table) (*lua.String, lua.Value) {
	if t.IsList() {
		return nil, lua.Nil()
	}
	n := r.names
	for _, field := range [...]struct {
		name *lua.String
		kind lua.Type
	}{
		{n.err, lua.TypeString}, {n.ok, lua.TypeString}, {n.double, lua.TypeNumber}, {n.bigNumber, lua.TypeString},
		{n.verbatim, lua.TypeTable}, {n.asMap, lua.TypeTable}, {n.asSet, lua.TypeTable},
	} {
		v := t.Field(field.name)
		if v.Type() == field.kind && (field.name != n.verbatim || r.isVerbatim(v.AsTable())) {
			return field.name, v
		}
	}
	return nil, lua.Nil()
}

func (r *replier) isVerbatim(parts *lua.Table) bool {
	return parts.Field(r.names.format).Type() == lua.TypeString && parts.Field(r.names.text).Type() == lua.TypeString
}

// measure returns an error if v is beyond the limits.
func (r *replier) measure(v lua.Value, depth int) (err error) {
	text, _ := v.AsString()
	r.size += bytesEachElement + len(text)
	t := v.AsTable()
	switch {
	case r.size > maxReplyBytes:
		return errReplyTooLarge
	case depth > maxReplyDepth:
		return errReplyTooDeep
	case t == nil:
		return nil
	}
	switch name, content := r.special(t); name {
	case nil:
		for i := 1; err == nil && !t.At(i).IsNil(); i++ {
			err = r.measure(t.At(i), depth+1)
		}
	case r.names.verbatim:
		err = r.measure(content.AsTable().Field(r.names.text), depth)
	case r.names.asMap, r.names.asSet:
		err = r.measurePairs(content.AsTable(), name == r.names.asMap, depth+1)
	default:
		err = r.measure(content, depth)
	}
	return err
}

func (r *replier) measurePairs(t *lua.Table, withValues bool, depth int) (err error) {
	for key, value := range t.All() {
		if err = r.measure(key, depth); err == nil && withValues {
			err = r.measure(value, depth)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (r *replier) write(v lua.Value) {
	switch kind := v.Type(); {
	case kind == lua.TypeString:
		r.w.BulkString(v.String())
	case kind == lua.TypeNumber:
		f, _ := v.AsNumber()
		r.w.Int64(lua.Truncate(f))
	case kind == lua.TypeTable:
		r.writeTable(v.AsTable())
	case kind == lua.TypeBoolean && r.hasBooleans:
		r.w.Bool(v.Truthy())
	case kind == lua.TypeBoolean && v.Truthy():
		r.w.Int(1)
	default:
		r.w.Null()
	}
}

func (r *replier) writeTable(t *lua.Table) {
	switch name, content := r.special(t); name {
	case nil:
		count := 0
		for !t.At(count + 1).IsNil() {
			count++
		}
		r.w.Array(count)
		for i := range count {
			r.write(t.At(i + 1))
		}
	case r.names.err:
		r.w.Error(errorLine(content.String()))
	case r.names.ok:
		r.w.Status(lua.CString(content.String()))
	case r.names.double:
		f, _ := content.AsNumber()
		r.w.Double(f)
	case r.names.bigNumber:
		r.w.BigNumber([]byte(strings.NewReplacer("\r", " ", "\n", " ").Replace(content.String())))
	case r.names.verbatim:
		format := lua.CString(content.AsTable().Field(r.names.format).String()) + "   "
		r.w.Verbatim(format[:3], zmalloc.StringBytes(content.AsTable().Field(r.names.text).String()))
	case r.names.asMap:
		r.writePairs(content.AsTable(), resp.Map)
	case r.names.asSet:
		r.writePairs(content.AsTable(), resp.Set)
	}
}

func (r *replier) writePairs(t *lua.Table, kind resp.Aggregate) {
	count := 0
	for range t.All() {
		count++
	}
	r.w.Aggregate(kind, count)
	for key, value := range t.All() {
		if r.write(key); kind == resp.Map {
			r.write(value)
		}
	}
}

func errorLine(text string) resp.Error {
	return resp.Error(strings.TrimRight(lua.CString(text), "\r\n"))
}
