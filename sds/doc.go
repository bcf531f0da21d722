// Package sds is Redis's simple dynamic string: bytes that know their length
// and keep spare room, so that appending is cheap on average.
//
// # Layout
//
// A string's address is that of its first byte, and the header sits before it.
// Here is "hi" after an Append, with room to grow:
//
//	02  |  05  |  01  | 68 69 | .. .. ..
//	len   alloc  width  h  i    spare
//	                    ^-- Ptr
//
// The byte next to the data gives the width of the two numbers before it: 1, 2,
// 4 or 8 bytes, the least that holds the capacity. A short string thus pays three
// bytes for its header, and a long one is not limited by it.
//
// # Growth
//
// [New] allocates only what the size class gives. A string that outgrows its
// room doubles while under 1 MiB, and gains 1 MiB at a time after that.
//
// # Inline strings
//
// Keys and members never change, so they need neither spare room nor a block of
// their own. An inline string is a length and the bytes, placed inside some other
// block: one length byte up to 254, or 0xff and four bytes. It plays the part of
// Redis's sdshdr5.
//
// # Invariants
//
// The length is at most the capacity, and the capacity fits the header's width.
//
// # Differences from Redis
//
// There is no terminating zero byte, as no C function will read the string.
// The header's last byte holds the width itself, where Redis keeps a type code.
package sds
