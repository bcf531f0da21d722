// Package ziplist stores a short sequence of strings and integers in one block.
//
// Before Redis 7 every small list, hash and sorted set was a ziplist. Live data
// is now in listpacks. This package reads older dumps, and shows the flaw that
// the listpack was made to remove.
//
// # Layout
//
//	size (4) | tail (4) | count (2) | entry ... | ff
//	entry:  prevlen (1 or 5) | encoding | data
//
// Size counts the whole block. Tail is the offset of the last entry, so that a
// walk can begin there. A count of 65,535 means "at least that many".
//
// Prevlen is the size of the entry before, which lets a walk step left. Up to
// 253 it takes one byte; otherwise it is fe and four more. An entry's encoding is:
//
//	00llllll              a string of up to 63 bytes
//	01llllll llllllll     up to 16,383 bytes
//	10000000 + 4 bytes    longer
//	1111xxxx              xxxx from 1 to 13: the integers 0 to 12, with no data
//	fe, c0, f0, d0, e0    an integer of 1, 2, 3, 4 or 8 bytes
//
// A string's length is big-endian and every other number little-endian.
// Here is ["hi", 7, 300]:
//
//	15 00 00 00 | 10 00 00 00 | 03 00 | 00 02 68 69 | 04 f8 | 02 c0 2c 01 | ff
//	size = 21     tail = 16     count   |  |  h  i    |  7    |  |  300     end
//	                        prevlen 0 --+  |          |       |  +-- 2-byte integer
//	                       2-byte string --+          |       +-- prevlen 2
//	                                      prevlen 4 --+
//
// # Costs
//
// Reading either end takes constant time, and reaching an index is linear. Any
// change resizes the block and moves the bytes after it. Because an entry's size
// depends on its neighbour's, one change can also resize every later entry: see
// [Cascade].
//
// # Invariants
//
// The size, tail and count agree with the entries, and each prevlen with the entry
// before. A prevlen may take five bytes where one would do. [View.Validate]
// checks all this.
//
// # Differences from Redis
//
// None in the bytes. Changes report the entries they resized.
package ziplist
