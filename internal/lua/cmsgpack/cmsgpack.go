// Package cmsgpack is the MessagePack library of Redis scripts. Like Redis's,
// it knows neither the bin nor the ext family.
package cmsgpack

import "goredis/internal/lua"

// The first byte of each kind of item. A fixed kind holds a small number or
// length in its low bits; the others are followed by one of the stated width.
const (
	fixedMap    = 0x80
	fixedArray  = 0x90
	fixedString = 0xa0
	tagNil      = 0xc0
	tagFalse    = 0xc2
	tagTrue     = 0xc3
	tagFloat32  = 0xca
	tagFloat64  = 0xcb
	tagUint8    = 0xcc // then 16, 32 and 64 bits
	tagInt8     = 0xd0 // likewise
	tagString8  = 0xd9 // then 16 and 32 bits
	tagArray16  = 0xdc // then 32 bits
	tagMap16    = 0xde // likewise
	fixedMinus  = 0xe0
)

// New returns the library's table.
func New() *lua.Table {
	t := lua.Library{
		{"pack", pack},
		{"unpack", func(c lua.Call) lua.Value { return unpack(c, 0, 0) }},
		{"unpack_one", func(c lua.Call) lua.Value { return unpack(c, 1, c.IntOr(2, 0)) }},
		{"unpack_limit", func(c lua.Call) lua.Value { return unpack(c, c.Int(2), c.IntOr(3, 0)) }},
	}.Table()
	t.Define("_NAME", lua.Name("cmsgpack").Value())
	t.Define("_VERSION", lua.Name("lua-cmsgpack 0.4.0").Value())
	return t
}
