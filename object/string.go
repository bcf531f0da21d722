package object

import (
	"strconv"

	"goredis/internal/explain"
	"goredis/internal/number"
	"goredis/sds"
)

// String is a string value. Only a dynamic one, held in an sds, can change length.
type String struct{ Object }

// NewString returns a detached dynamic string of n arbitrary bytes, for the
// caller to fill through [String.Modify].
func NewString(env *Env, n int) String {
	return String{newObject(env, tagSDS, sds.NewUnfilled(env.Heap, n).Ptr())}
}

func (s String) dynamic() sds.String { return sds.At(s.env.Heap, s.body()) }

// text returns the bytes of a string that is not an int.
func (s String) text() []byte {
	switch t := s.tag(); t {
	case tagSDS:
		return s.dynamic().Bytes()
	case tagInline:
		return sds.Inline(s.cell + 1)
	default:
		return (s.cell + 1).Bytes(int(t))
	}
}

// IsInt reports whether the encoding is int.
func (s String) IsInt() bool { return s.tag() == tagInt }

// IsDynamic reports whether the string is held in an sds.
func (s String) IsDynamic() bool { return s.tag() == tagSDS }

// Bytes returns the string, printing an int over scratch, which may be nil.
// The slice must not be written, and dies when the value or its key changes.
func (s String) Bytes(scratch []byte) []byte {
	if s.IsInt() {
		return number.AppendInt(scratch[:0], int64(s.cell.U64(1)))
	}
	return s.text()
}

// Len returns the length in bytes.
func (s String) Len() int {
	var scratch [number.MaxIntLen]byte
	return len(s.Bytes(scratch[:]))
}

// Int returns the string's value if it is an integer in canonical form.
func (s String) Int() (int64, bool) {
	if s.IsInt() {
		return int64(s.cell.U64(1)), true
	}
	return number.ParseInt(s.text())
}

// SetInt changes a string whose encoding is int.
func (s String) SetInt(n int64) { s.cell.SetU64(1, uint64(n)) }

// Append adds b to a dynamic string.
func (s String) Append(b []byte) {
	d := s.dynamic()
	s.beforeBytes(d.Len(), len(b))
	d.Append(b)
	s.setBody(d.Ptr())
}

// Modify returns n bytes of a dynamic string, from offset, for the caller to
// write. It first pads the string with zeros if it is shorter than that.
func (s String) Modify(offset, n int) []byte {
	s.beforeBytes(offset, n)
	d := s.dynamic()
	if offset+n > d.Len() {
		d.Extend(offset + n)
		s.setBody(d.Ptr())
	}
	return d.Ptr().Add(offset).Bytes(n)
}

// Truncate shortens a dynamic string to n bytes.
func (s String) Truncate(n int) {
	d := s.dynamic()
	s.beforeBytes(n, max(0, d.Len()-n))
	d.Truncate(n)
}

func stringKind() kind {
	return kind{
		freeSome: func(o Object, _ int) bool {
			if s := (String{o}); s.IsDynamic() {
				s.dynamic().Free()
			}
			return true
		},
		clone: func(o Object) Object {
			if s := (String{o}); s.IsDynamic() {
				return DynamicCell(s.text()).Detached(o.env)
			}
			return o.Cell(0).Detached(o.env)
		},
		relocateSome: func(o Object, _ uint64, _ int) uint64 {
			if s := (String{o}); s.IsDynamic() {
				d := s.dynamic()
				d.Relocate()
				s.setBody(d.Ptr())
			}
			return 0
		},
		validate: func(o Object) error {
			if s := (String{o}); s.IsDynamic() {
				return s.dynamic().Validate()
			}
			return nil
		},
		explain: func(o Object, page explain.Page) explain.View { return String{o}.explain(page) },
		footprint: func(o Object, _ int) explain.Memory {
			if s := (String{o}); s.IsDynamic() {
				return s.dynamic().Footprint()
			}
			return explain.Memory{}
		},
	}
}

func (s String) explain(page explain.Page) explain.View {
	if s.IsDynamic() {
		return s.dynamic().Explain(page)
	}
	cell := s.cell.Bytes(s.CellSize())
	view := explain.View{Kind: "cell", Label: s.Encoding()}
	switch s.tag() {
	case tagInt:
		view.AddField(0, cell[:1], "tag", "an integer follows")
		view.AddField(1, cell[1:], "data", string(s.Bytes(nil)))
	case tagInline:
		view.AddField(0, cell[:1], "tag", "a length and a string follow")
		view.AddField(1, cell[1:2], "len", strconv.Itoa(s.Len()))
		view.AddField(2, cell[2:], "data", explain.Text(s.text()))
	default:
		view.AddField(0, cell[:1], "tag", "an embedded string of length "+strconv.Itoa(s.Len()))
		view.AddField(1, cell[1:], "data", explain.Text(s.text()))
	}
	return view
}
