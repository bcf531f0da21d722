// Package object holds Redis's six value types, and is the only place that
// chooses between their encodings or converts one to another.
//
// # Layout
//
// A value is a cell: a tag byte that names its type and encoding, then either
// the value itself or a link to its body. The cell is the tail of the key's entry.
//
//	int      | tag | number (8) |
//	embstr   | len | bytes |            the tags 0 to 41 are lengths
//	raw      | tag | len | bytes |      up to 254 bytes
//	raw      | tag | link (6) |         to an sds
//	others   | tag | link (6) |         to a listpack, intset, quicklist, dict, ...
//
// Every collection's cell has one size, so a conversion rewrites the tag and the
// link and the entry stays where it is.
//
// An [Object] is a handle on a cell. One made by a New function is detached: its
// cell is a block of its own, until the keyspace takes it or [Object.Free] is called.
//
// # Differences from Redis
//
// Redis gives each value a 16-byte robj with a reference count. Values are never
// shared here, and the access time belongs to the key, so a byte is enough.
// OBJECT ENCODING answers as Redis does, which calls a string embstr only while
// it fits one cache line with its key. A raw string of up to 254 bytes is stored
// in its cell all the same, and moves to an sds when it is first changed in place.
package object
