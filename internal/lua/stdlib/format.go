package stdlib

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"goredis/internal/lua"
)

// A directive is one of printf's conversions, such as %-8.3f.
type directive struct {
	flags            string
	width, precision int // the precision is -1 if absent
	verb             byte
}

func format(c lua.Call) lua.Value {
	text := make([]byte, 0, smallText)
	for template, arg := c.String(1), 1; ; {
		literal, rest, found := strings.Cut(template, "%")
		text = append(text, literal...)
		c.CheckLength(len(text))
		if !found {
			return c.Bytes(text)
		}
		if template, found = strings.CutPrefix(rest, "%"); found {
			text = append(text, '%')
			continue
		}
		arg++
		c.Check(arg <= len(c.Args), arg, "no value")
		var d directive
		d, template = parseDirective(c, rest)
		text = d.append(text, c, arg)
	}
}

func parseDirective(c lua.Call, s string) (d directive, rest string) {
	const flags = "-+ #0"
	if rest = s; s != "" && s[0] <= '0' { // every flag is
		rest = strings.TrimLeft(s, flags)
	}
	if d.flags = s[:len(s)-len(rest)]; len(d.flags) > len(flags) {
		c.Errorf("invalid format (repeated flags)")
	}
	twoDigits := func() (n int) {
		for count := 0; rest != "" && inClass(rest[0], 'd'); count++ {
			if count == 2 {
				c.Errorf("invalid format (width or precision too long)")
			}
			n, rest = n*10+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	d.width, d.precision = twoDigits(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = twoDigits()
	}
	if rest != "" {
		d.verb, rest = rest[0], rest[1:]
	}
	return d, rest
}

func (d directive) has(flag byte) bool { return d.flags != "" && strings.IndexByte(d.flags, flag) >= 0 }

func (d directive) append(dst []byte, c lua.Call, arg int) []byte {
	switch d.verb {
	case 'd', 'i':
		n := lua.Truncate(c.Number(arg))
		return d.appendInteger(dst, d.sign(n < 0), uint64(max(n, -n)), 10)
	case 'u':
		return d.appendInteger(dst, "", lua.TruncateUnsigned(c.Number(arg)), 10)
	case 'o':
		return d.appendInteger(dst, "", lua.TruncateUnsigned(c.Number(arg)), 8)
	case 'x', 'X':
		n, prefix := lua.TruncateUnsigned(c.Number(arg)), ""
		if d.has('#') && n != 0 {
			prefix = "0" + string(d.verb)
		}
		return d.appendInteger(dst, prefix, n, 16)
	case 'e', 'E', 'f', 'g', 'G':
		return d.appendFloat(dst, c.Number(arg))
	case 'c':
		padded := d.pad(nil, "", []byte{byte(c.Int(arg))}, false)
		return append(dst, lua.CString(string(padded))...)
	case 's':
		s := c.String(arg)
		if d.precision < 0 && len(s) >= 100 { // Lua passes these by printf
			return append(dst, s...)
		}
		if s = lua.CString(s); d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		return d.pad(dst, "", []byte(s), false)
	case 'q':
		return appendQuoted(dst, c.String(arg))
	}
	c.Errorf("invalid option '%%%s' to 'format'", lua.CString(string([]byte{d.verb})))
	return nil
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) appendInteger(dst []byte, prefix string, n uint64, base int) []byte {
	if d.flags == "" && d.width == 0 && d.precision < 0 && base == 10 {
		return strconv.AppendUint(append(dst, prefix...), n, base)
	}
	var buf, padded [smallText]byte
	digits := strconv.AppendUint(buf[:0], n, base)
	if n == 0 && d.precision == 0 {
		digits = nil
	}
	least := d.precision
	if d.verb == 'o' && d.has('#') && !bytes.HasPrefix(digits, []byte("0")) {
		least = max(least, len(digits)+1)
	}
	digits = append(appendRepeated(padded[:0], '0', least-len(digits)), digits...)
	return d.pad(dst, prefix, d.inCase(digits), d.precision < 0)
}

func (d directive) appendFloat(dst []byte, f float64) []byte {
	precision, verb, size := d.precision, d.verb|0x20, math.Abs(f)
	if precision < 0 {
		precision = 6
	} else if precision == 0 && verb == 'g' {
		precision = 1
	}
	var buf [smallText]byte
	var digits []byte
	finite := size <= math.MaxFloat64
	switch {
	case !finite:
		digits = lua.AppendNumber(buf[:0], size, precision)
	case d.has('#'):
		digits = fmt.Appendf(nil, "%#.*"+string(verb), precision, size)
	default:
		digits = strconv.AppendFloat(buf[:0], size, verb, precision, 64)
	}
	return d.pad(dst, d.sign(math.Signbit(f)), d.inCase(digits), finite)
}

func (d directive) inCase(digits []byte) []byte {
	if inClass(d.verb, 'u') {
		return bytes.ToUpper(digits)
	}
	return digits
}

func (d directive) pad(dst []byte, prefix string, body []byte, zerosAllowed bool) []byte {
	var before, zeros, after int
	switch missing := d.width - len(prefix) - len(body); {
	case d.has('-'):
		after = missing
	case d.has('0') && zerosAllowed:
		zeros = missing
	default:
		before = missing
	}
	dst = append(appendRepeated(dst, ' ', before), prefix...)
	dst = append(appendRepeated(dst, '0', zeros), body...)
	return appendRepeated(dst, ' ', after)
}

func appendRepeated(dst []byte, b byte, count int) []byte {
	for range count {
		dst = append(dst, b)
	}
	return dst
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		switch b := s[i]; b {
		case '"', '\\', '\n':
			dst = append(dst, '\\', b)
		case '\r':
			dst = append(dst, `\r`...)
		case 0:
			dst = append(dst, `\000`...)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}
