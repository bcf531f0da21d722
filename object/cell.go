package object

import (
	"goredis/internal/number"
	"goredis/sds"
	"goredis/zmalloc"
)

const (
	linkCellSize = 1 + zmalloc.LinkSize
	intCellSize  = 1 + 8
	maxInline    = 254
)

// Cell is a value on its way into a block, which is sized by [Cell.Size] and then
// filled by [Cell.Write]. It borrows the bytes that it was made from.
type Cell struct {
	tag  tag
	word uint64 // the number, or the body; 0 for an sds that has yet to be made
	text []byte
}

// StringCell chooses the encoding of a string that is set under a key of keyLen bytes.
func StringCell(keyLen int, b []byte) Cell {
	if n, ok := number.ParseInt(b); ok {
		return IntCell(n)
	}
	return TextCell(keyLen, b)
}

// TextCell is [StringCell] for where Redis does not try the int encoding.
func TextCell(keyLen int, b []byte) Cell {
	switch {
	case keyLen+len(b) <= embstrRoom:
		return Cell{tag: tag(len(b)), text: b}
	case len(b) <= maxInline:
		return Cell{tag: tagInline, text: b}
	}
	return DynamicCell(b)
}

// DynamicCell is a string held in an sds, so that it can be changed in place.
func DynamicCell(b []byte) Cell { return Cell{tag: tagSDS, text: b} }

// IntCell is a string in the int encoding.
func IntCell(n int64) Cell { return Cell{tag: tagInt, word: uint64(n)} }

// Cell returns the value, body and all, for moving under a key of keyLen bytes.
// The old cell must outlive the write, and is not freed by it.
func (o Object) Cell(keyLen int) Cell {
	switch t := o.tag(); {
	case t < tagInt:
		return TextCell(keyLen, String{o}.text())
	case t == tagInt:
		return Cell{tag: t, word: o.cell.U64(1)}
	case t == tagInline:
		return Cell{tag: t, text: String{o}.text()}
	default:
		return Cell{tag: t, word: uint64(o.body())}
	}
}

// Type returns the type of the value.
func (c Cell) Type() Type { return c.tag.typ() }

// Size returns the bytes that Write fills.
func (c Cell) Size() int {
	switch {
	case c.tag < tagInt:
		return 1 + len(c.text)
	case c.tag == tagInt:
		return intCellSize
	case c.tag == tagInline:
		return 2 + len(c.text)
	}
	return linkCellSize
}

// CellSize returns the size of the object's cell.
func (o Object) CellSize() int {
	switch t := o.tag(); {
	case t < tagInt:
		return 1 + int(t)
	case t == tagInt:
		return intCellSize
	case t == tagInline:
		return 2 + int(o.cell.U8(1))
	}
	return linkCellSize
}

// Write puts the value at p.
func (c Cell) Write(env *Env, p zmalloc.Ptr) {
	p.SetU8(0, uint8(c.tag))
	switch {
	case c.tag < tagInt:
		copy((p + 1).Bytes(len(c.text)), c.text)
	case c.tag == tagInt:
		p.SetU64(1, c.word)
	case c.tag == tagInline:
		sds.PutInline(p+1, c.text)
	case c.word == 0:
		p.SetLink(1, sds.New(env.Heap, c.text).Ptr())
	default:
		p.SetLink(1, zmalloc.Ptr(c.word))
	}
}

// Detached writes the value into a block of its own.
func (c Cell) Detached(env *Env) Object {
	p := env.Heap.Alloc(c.Size())
	c.Write(env, p)
	return Object{env, p}
}

// Overwrite replaces a string with another if that needs no allocation, and
// reports whether it did.
func (o Object) Overwrite(c Cell) bool {
	switch t := o.tag(); {
	case t != c.tag || t > tagSDS:
		return false
	case t == tagSDS:
		return c.word == 0 && o.watch() == nil && String{o}.dynamic().Overwrite(c.text)
	case t == tagInline && o.CellSize() != c.Size():
		return false
	}
	c.Write(o.env, o.cell)
	return true
}
