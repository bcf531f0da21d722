// Package listpack stores a short sequence of strings and integers in one
// block, byte for byte as Redis does. Small lists, sets, hashes and sorted
// sets are listpacks, and so are the nodes of quicklists and streams.
//
// A linked element costs a pointer or two and an allocation. A listpack spends
// two bytes on a short string and nothing on links, and pays by scanning. While
// the block is a few cache lines long, the scan is also the faster way.
//
// # Terms
//
// An [Entry] is one element. Its first byte is the tag, and its body is
// everything before the backlen. A [Pos] is an entry's byte offset. A [View]
// reads a listpack wherever it lies. A [Listpack] owns a heap block of exactly
// its size, and a [Deque] owns one with spare room at both ends.
//
// # Layout
//
// Here is ["hi", 7]:
//
//	0d 00 00 00 | 02 00 | 82 68 69 03 | 07 01 | ff
//	size = 13     count   |  h  i  |    |  |    end
//	      2-byte string --+        |    |  +-- backlen 1
//	                   backlen 3 --+    +-- 7-bit integer
//
// The size lets a reader reach the last entry at once. The count stops at
// 65,535, which means "walk and see". The tag selects the encoding:
//
//	0xxxxxxx             integer from 0 to 127
//	10xxxxxx             string of up to 63 bytes
//	110xxxxx + 1 byte    13-bit signed integer, high bits first
//	1110xxxx + 1 byte    string of up to 4,095 bytes, high bits of the length first
//	f0 + 4 bytes         longer string
//	f1, f2, f3, f4       signed integer of 16, 24, 32 or 64 bits
//	ff                   end of the listpack
//
// All other numbers are little-endian. Text becomes an integer only if printing
// that integer gives the text back, so "7" does and "007" does not.
//
// The backlen is the size of the body, seven bits to a byte, read from right to
// left for as long as the top bit is set: a body of 300 bytes ends in 02 ac. It
// lets [View.Backward] step left. A ziplist keeps the same number at the start
// of the next entry, where a change in its width can cascade down the whole
// block. Here an entry describes only itself.
//
// # Costs
//
// Reading an entry, stepping either way and finding either end take constant
// time. [View.Seek] and [View.Find] walk. A change to a Listpack moves the
// bytes after it, and copies the block when it crosses a size class. A Deque
// moves the shorter side, so a change at either end takes amortized constant
// time.
//
// # Invariants
//
// The entries fill the space between the header and the end byte exactly, each
// backlen matches its body, and the count is right or 65,535. [View.Validate]
// checks these. In a listpack on the heap, every value also has its shortest
// encoding, which lets a search compare bytes without decoding them.
//
// # Differences from Redis
//
// The bytes do not differ. Redis addresses entries by pointer, and here a
// position is an offset, which survives a move of the block. Redis has no
// Deque: its LPUSH and LPOP move the whole listpack.
package listpack
