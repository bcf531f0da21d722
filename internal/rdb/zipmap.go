package rdb

import (
	"encoding/binary"
	"errors"
)

// A zipmap is how Redis before 2.6 kept a small hash:
//
//	count | length field | length free value unused... | ... | ff
//
// A length is one byte, or fe and four more. Free counts the unused bytes
// after a value that shrank. A count of 254 means "walk to find out".
const (
	zipmapBig = 0xfe
	zipmapEnd = 0xff
)

var errZipmap = errors.New("invalid zipmap")

// zipmapItems returns a zipmap's fields and values, alternating.
func zipmapItems(zipmap []byte) ([][]byte, error) {
	d := NewBytesDecoder(zipmap, 0)
	count := int(d.Byte())
	var items [][]byte
	for first := d.Byte(); first != zipmapEnd && d.Err() == nil; first = d.Byte() {
		length, free := int(first), 0
		if first == zipmapBig {
			wide := d.fixed(4)
			length = int(binary.LittleEndian.Uint32(wide[:]))
		}
		if isValue := len(items)%2 == 1; isValue {
			free = int(d.Byte())
		}
		items = append(items, d.Raw(length))
		d.Raw(free)
	}
	if d.Err() != nil || len(d.Unread()) > 0 || len(items)%2 == 1 || count < zipmapBig && count != len(items)/2 {
		return nil, errZipmap
	}
	return items, nil
}
