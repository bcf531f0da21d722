package sds

import "goredis/zmalloc"

const (
	longInline       = 0xff
	longInlineHeader = 5
)

// InlineSize returns the size of an inline string of n bytes, which is under 4 GiB.
func InlineSize(n int) int {
	if n < longInline {
		return 1 + n
	}
	return longInlineHeader + n
}

// PutInline writes b as an inline string at p, and returns the address after it.
func PutInline(p zmalloc.Ptr, b []byte) zmalloc.Ptr {
	if len(b) < longInline {
		p.SetU8(0, uint8(len(b)))
		p++
	} else {
		p.SetU8(0, longInline)
		p.SetU32(1, uint32(len(b)))
		p += longInlineHeader
	}
	copy(p.Bytes(len(b)), b)
	return p.Add(len(b))
}

// Inline returns the bytes of the inline string at p. They die with its block.
func Inline(p zmalloc.Ptr) []byte {
	n := int(p.U8(0))
	if n == longInline {
		n = int(p.U32(1))
		p += longInlineHeader - 1
	}
	return (p + 1).Bytes(n)
}

// InlineEnd returns the address after the inline string at p.
func InlineEnd(p zmalloc.Ptr) zmalloc.Ptr {
	if n := p.U8(0); n != longInline {
		return p + 1 + zmalloc.Ptr(n)
	}
	return p + longInlineHeader + zmalloc.Ptr(p.U32(1))
}
