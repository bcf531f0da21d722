// Package quicklist stores a long list as a doubly linked chain of listpacks.
//
// One listpack is compact, but a change in its middle moves half of it. A
// linked list changes cheaply, but spends more on links than on a short
// element. A chain of bounded listpacks has the density of the first, and no
// change moves more than a node or two.
//
// # Terms
//
// A packed node holds a listpack, as large as the [Fill] allows. A plain node
// holds one bare element that is too long to share a node. With a compress
// depth of d, the d nodes at each end stay as they are and the interior ones
// are compressed, since lists are mostly used at their ends.
//
// # Layout
//
// Here are seven elements with a fill of 3 and a compress depth of 1:
//
//	header: head, tail, count = 7, nodes = 4
//	   |
//	 node <---------> node <----> node <------> node
//	 count 2          count 3     count 1       count 1
//	   |                |           |             |
//	 room [a b]       compressed  compressed    [g] room
//	                  [c d e]     20 KB, plain
//
// A node is a 64-byte record with two links, its data's address, size and
// count. The listpack of a packed node is a [listpack.Deque], so the nodes at
// the ends have room to push into, and a pop only leaves more room. A node that
// fills up gives its room back.
//
// # Costs
//
// A push or a pop takes amortized constant time. A change in the middle moves
// at most half a node, or splits one and merges its neighbours. Reading a
// compressed node expands it, and changing one also compresses it again.
//
// The first seeks for an index walk the nodes from the nearer end, and then the
// entries of one node. A list that is indexed often gains a directory of its
// nodes, which is searched, and such a node gains marks, the offsets of ten
// evenly spaced entries. Both are caches that a change may drop, so reading a
// list can write to it. A node that was filled with entries of one size, such as
// identifiers or timestamps, knows that size and needs no walk.
//
// # Invariants
//
// The links agree in both directions, no node is empty, and all counts are
// right. No node within the compress depth of an end is compressed. The
// directory, marks and entry sizes, where known, are true. [Quicklist.Validate]
// checks these. The fill is not among them: an element that replaces another or joins
// half of a split node is always taken, and loaded nodes keep their size.
//
// # Differences from Redis
//
// Nodes begin, split and merge where Redis's do. Redis keeps each listpack in a
// block of its exact size, so every push or pop reallocates, and at the front
// also moves the whole node. It has no directory and no marks. It compresses
// with LZF, and expands a node in place to read it, then compresses it again.
// Here the codec is MinLZ, whose blocks hold at most 8 MiB, so a bigger element
// stays uncompressed. A read leaves the node as it is.
package quicklist
