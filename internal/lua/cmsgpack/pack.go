package cmsgpack

import (
	"math"

	"goredis/internal/lua"
)

// maxPackDepth is the depth at which a table is packed as nil, which ends cycles.
const maxPackDepth = 16

type packer struct {
	thread *lua.Thread
	out    []byte
}

func pack(c lua.Call) lua.Value {
	c.Check(len(c.Args) > 0, 0, "MessagePack pack needs input.")
	c.Check(c.HasRoom(len(c.Args)), 0, "Too many arguments for MessagePack pack.")
	p := packer{c.Thread, make([]byte, 0, 128)}
	for _, v := range c.Args {
		p.value(v, 0)
	}
	return c.Bytes(p.out)
}

func (p *packer) value(v lua.Value, depth int) {
	p.thread.Spend(1)
	switch kind := v.Type(); {
	case kind == lua.TypeString:
		s, _ := v.AsString()
		p.length(len(s), fixedString, 32, tagString8, 1)
		p.out = append(p.out, s...)
	case kind == lua.TypeNumber:
		f, _ := v.AsNumber()
		p.number(f)
	case kind == lua.TypeTable && depth < maxPackDepth:
		p.table(v.AsTable(), depth+1)
	case kind != lua.TypeBoolean:
		p.out = append(p.out, tagNil)
	case v.Truthy():
		p.out = append(p.out, tagTrue)
	default:
		p.out = append(p.out, tagFalse)
	}
	p.thread.CheckLength(len(p.out))
}

// tagged appends a tag and the low bytes of n, most significant first.
func (p *packer) tagged(tag byte, n uint64, width int) {
	p.out = append(p.out, tag)
	for width--; width >= 0; width-- {
		p.out = append(p.out, byte(n>>(8*width)))
	}
}

// shortest appends n in the first of a run of tags, each twice as wide as the
// last, that has room for magnitude.
func (p *packer) shortest(tag byte, width int, n, magnitude uint64) {
	for magnitude>>(8*width) != 0 {
		tag, width = tag+1, 2*width
	}
	p.tagged(tag, n, width)
}

func (p *packer) length(n int, fixed byte, fixedLimit int, tag byte, width int) {
	if n < fixedLimit {
		p.out = append(p.out, fixed|byte(n))
		return
	}
	p.shortest(tag, width, uint64(n), uint64(n))
}

func (p *packer) number(f float64) {
	switch n := lua.Truncate(f); {
	case float64(n) != f && float64(float32(f)) == f:
		p.tagged(tagFloat32, uint64(math.Float32bits(float32(f))), 4)
	case float64(n) != f:
		p.tagged(tagFloat64, math.Float64bits(f), 8)
	case n >= -32 && n < fixedMap:
		p.out = append(p.out, byte(n))
	case n > 0:
		p.shortest(tagUint8, 1, uint64(n), uint64(n))
	default:
		p.shortest(tagInt8, 1, uint64(n), uint64(^n)<<1)
	}
}

// table packs an array if the keys are exactly 1..n, and otherwise a map.
func (p *packer) table(t *lua.Table, depth int) {
	count, largest := 0, 0.0
	for key := range t.All() {
		index, ok := key.AsNumber()
		if !ok || index < 1 || index != math.Floor(index) {
			index = math.Inf(1)
		}
		count, largest = count+1, max(largest, index)
	}
	if largest == float64(count) {
		p.length(count, fixedArray, 16, tagArray16, 2)
		for i := range count {
			p.value(t.At(i+1), depth)
		}
		return
	}
	p.length(count, fixedMap, 16, tagMap16, 2)
	for key, value := range t.All() {
		p.value(key, depth)
		p.value(value, depth)
	}
}
