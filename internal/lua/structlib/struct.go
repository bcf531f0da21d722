// Package structlib is the struct library of Redis scripts, which packs values
// into bytes as a format string describes. Sizes are those of a 64-bit machine.
package structlib

import (
	"math"
	"slices"
	"strings"

	"goredis/internal/lua"
)

const (
	maxIntegerBytes = 32
	nativeAlignment = 8
)

// New returns the library's table.
func New() *lua.Table {
	return lua.Library{{"pack", pack}, {"unpack", unpack}, {"size", size}}.Table()
}

// format reads a format string one field at a time.
type format struct {
	lua.Call
	rest      string
	bigEndian bool
	alignment int

	// The current field.
	letter byte
	size   int
}

func newFormat(c lua.Call) format {
	return format{Call: c, rest: lua.CString(c.String(1)), alignment: 1}
}

// next moves to the next field, obeying any settings before it.
func (f *format) next() bool {
	for f.rest != "" {
		f.letter, f.rest = f.rest[0], f.rest[1:]
		if f.readField() {
			return true
		}
		switch f.letter {
		case ' ':
		case '<', '>':
			f.bigEndian = f.letter == '>'
		case '!':
			if f.alignment = f.number(nativeAlignment); f.alignment == 0 || f.alignment&(f.alignment-1) != 0 {
				f.Errorf("alignment %d is not a power of 2", f.alignment)
			}
		default:
			f.ArgError(1, "invalid format option '"+string([]byte{f.letter})+"'")
		}
	}
	return false
}

func (f *format) readField() bool {
	switch f.letter {
	case 's':
		f.size = 0
	case 'b', 'B', 'x':
		f.size = 1
	case 'h', 'H':
		f.size = 2
	case 'f':
		f.size = 4
	case 'l', 'L', 'T', 'd':
		f.size = 8
	case 'c':
		f.size = f.number(1)
	case 'i', 'I':
		if f.size = f.number(4); f.size > maxIntegerBytes {
			f.Errorf("integral size %d is larger than limit of %d", f.size, maxIntegerBytes)
		}
	default:
		return false
	}
	return true
}

func (f *format) number(absent int) int {
	digits := f.rest[:len(f.rest)-len(strings.TrimLeft(f.rest, "0123456789"))]
	if digits == "" {
		return absent
	}
	f.rest = f.rest[len(digits):]
	n, _ := lua.ScanNumber(digits)
	if n > math.MaxInt32 {
		f.Errorf("integral size overflow")
	}
	return int(n)
}

// padding returns how many bytes go before the field if it would start at offset.
func (f *format) padding(offset int) int {
	if f.size == 0 || f.letter == 'c' {
		return 0
	}
	unit := min(f.size, f.alignment)
	return (unit - offset&(unit-1)) & (unit - 1)
}

func pack(c lua.Call) lua.Value {
	var packed []byte
	for f, arg := newFormat(c), 1; f.next(); {
		packed = append(packed, make([]byte, f.padding(len(packed)))...)
		if f.letter == 'x' {
			packed = append(packed, 0)
			continue
		}
		if arg++; arg == len(c.Args)+1 {
			c.Args = append(slices.Clip(c.Args), lua.Nil()) // Redis reports the first missing one as nil
		}
		if f.letter == 'c' || f.letter == 's' {
			packed = f.appendString(packed, c, arg)
		} else {
			packed = f.appendNumber(packed, c.Number(arg))
		}
		c.CheckLength(len(packed))
	}
	return c.Bytes(packed)
}

func (f *format) appendString(dst []byte, c lua.Call, arg int) []byte {
	s := c.String(arg)
	switch {
	case f.letter == 's':
		return append(append(dst, s...), 0)
	case f.size == 0:
		return append(dst, s...)
	}
	c.Check(len(s) >= f.size, arg+1, "string too short") // Redis counts one too far
	return append(dst, s[:f.size]...)
}

func (f *format) appendNumber(dst []byte, n float64) []byte {
	var bits uint64
	switch f.letter {
	case 'f':
		bits = uint64(math.Float32bits(float32(n)))
	case 'd':
		bits = math.Float64bits(n)
	default:
		bits = lua.TruncateUnsigned(n)
	}
	for range f.size {
		dst, bits = append(dst, byte(bits)), bits>>8
	}
	if f.bigEndian {
		slices.Reverse(dst[len(dst)-f.size:])
	}
	return dst
}

func unpack(c lua.Call) lua.Value {
	f, data, offset, count := newFormat(c), c.String(2), c.IntOr(3, 1)-1, 0
	c.Check(offset != -1, 3, "offset must be 1 or greater")
	take := func(n int) string {
		c.Check(offset >= 0 && n >= 0 && n <= len(data)-offset, 2, "data string too short")
		offset += n
		return data[offset-n : offset]
	}
	for f.next() {
		take(f.padding(offset))
		if !c.HasRoom(count + 2) {
			return c.Errorf("stack overflow (too many results)")
		}
		switch f.letter {
		case 'x':
			take(1)
			continue
		case 's':
			length := strings.IndexByte(data[offset:], 0)
			if length < 0 {
				return c.Errorf("unfinished string in data")
			}
			c.Push(c.Text(take(length + 1)[:length]))
		case 'c':
			if f.size == 0 {
				f.size, count = popLength(c, count), count-1
			}
			c.Push(c.Text(take(f.size)))
		default:
			c.Push(lua.Number(f.decodeNumber(take(f.size))))
		}
		count++
	}
	c.Push(lua.Int(offset + 1))
	return lua.Results(count + 1)
}

// popLength takes back the last of count results, as the length for c0.
func popLength(c lua.Call, count int) int {
	if count > 0 {
		if length, ok := c.Pop(1)[0].ToNumber(); ok {
			return int(lua.Truncate(length))
		}
	}
	c.Errorf("format 'c0' needs a previous size")
	return 0
}

func (f *format) decodeNumber(field string) float64 {
	var bits uint64
	for i := range len(field) {
		if !f.bigEndian {
			i = len(field) - 1 - i
		}
		bits = bits<<8 | uint64(field[i])
	}
	switch f.letter {
	case 'f':
		return float64(math.Float32frombits(uint32(bits)))
	case 'd':
		return math.Float64frombits(bits)
	case 'b', 'h', 'i', 'l':
		unused := max(64-8*len(field), 0)
		return float64(int64(bits<<unused) >> unused)
	}
	return float64(bits)
}

func size(c lua.Call) lua.Value {
	total := 0
	for f := newFormat(c); f.next(); {
		c.Check(f.letter != 's', 1, "option 's' has no fixed size")
		c.Check(f.letter != 'c' || f.size > 0, 1, "option 'c0' has no fixed size")
		total += f.padding(total) + f.size
	}
	return lua.Int(total)
}
