package cmsgpack

import (
	"math"

	"goredis/internal/lua"
)

// maxUnpackDepth is about where Redis's decoder runs out of Lua stack.
const maxUnpackDepth = lua.MaxResults / 2

type unpacker struct {
	thread *lua.Thread
	rest   string
}

// unpack decodes up to limit items from offset on. Unless both are zero, which
// asks for everything, the first result is the next offset, or -1 at the end.
func unpack(c lua.Call, limit, offset int) lua.Value {
	data := c.String(1)
	switch {
	case offset < 0 || limit < 0:
		return c.Errorf("Invalid request to unpack with offset of %d and limit of %d.", int32(offset), len(data))
	case offset > len(data):
		return c.Errorf("Start offset %d greater than input length %d.", int32(offset), len(data))
	}
	everything := limit == 0 && offset == 0
	u, count := unpacker{c.Thread, data[offset:]}, 0
	c.Push(lua.Nil())
	for ; u.rest != "" && (everything || count < limit); count++ {
		if !c.HasRoom(count + 1) {
			u.overflow()
		}
		c.Push(u.value(0))
	}
	if everything {
		return lua.Results(count)
	}
	results := c.Pop(count + 1)
	if results[0] = lua.Int(-1); u.rest != "" {
		results[0] = lua.Int(len(data) - len(u.rest))
	}
	return c.Return(results...)
}

func (u *unpacker) overflow() {
	u.thread.Errorf("stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)")
}

func (u *unpacker) take(n uint64) string {
	if n > uint64(len(u.rest)) {
		u.thread.Errorf("Missing bytes in input.")
	}
	taken := u.rest[:n]
	u.rest = u.rest[n:]
	return taken
}

func (u *unpacker) unsigned(width uint64) (n uint64) {
	for _, b := range []byte(u.take(width)) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (u *unpacker) value(depth int) lua.Value {
	if depth > maxUnpackDepth {
		u.overflow()
	}
	u.thread.Spend(1)
	switch tag := u.take(1)[0]; {
	case tag < fixedMap || tag >= fixedMinus:
		return lua.Int(int(int8(tag)))
	case tag < fixedArray:
		return u.record(uint64(tag-fixedMap), depth)
	case tag < fixedString:
		return u.array(uint64(tag-fixedArray), depth)
	case tag < tagNil:
		return u.thread.Text(u.take(uint64(tag - fixedString)))
	case tag == tagNil:
		return lua.Nil()
	case tag == tagFalse || tag == tagTrue:
		return lua.Bool(tag == tagTrue)
	case tag == tagFloat32:
		return lua.Number(float64(math.Float32frombits(uint32(u.unsigned(4)))))
	case tag == tagFloat64:
		return lua.Number(math.Float64frombits(u.unsigned(8)))
	case tag-tagUint8 < 4:
		return lua.Int(int(u.unsigned(1 << (tag - tagUint8)))) // from 2^63 up it wraps, as on Redis
	case tag-tagInt8 < 4:
		width := uint64(1) << (tag - tagInt8)
		return lua.Int(int(u.unsigned(width)<<(64-8*width)) >> (64 - 8*width))
	case tag-tagString8 < 3:
		return u.thread.Text(u.take(u.unsigned(1 << (tag - tagString8))))
	case tag-tagArray16 < 2:
		return u.array(u.unsigned(2<<(tag-tagArray16)), depth)
	case tag-tagMap16 < 2:
		return u.record(u.unsigned(2<<(tag-tagMap16)), depth)
	}
	return u.thread.Errorf("Bad data format in input.")
}

func (u *unpacker) array(count uint64, depth int) lua.Value {
	t := u.thread.NewTable(0, 0)
	for i := range int(count) {
		t.SetAt(i+1, u.value(depth+1))
	}
	return t.Value()
}

func (u *unpacker) record(count uint64, depth int) lua.Value {
	t := u.thread.NewTable(0, 0)
	for range count {
		u.thread.RawSet(t, u.value(depth+1), u.value(depth+1))
	}
	return t.Value()
}
