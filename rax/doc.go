// Package rax is an ordered map from byte strings to pointers: a radix tree
// with compressed paths, as in Redis's rax.c. Streams use it to find the node
// that holds an ID, and to keep groups and consumers in name order.
//
// # Terms
//
// A key is spelled by the labels met on the way down from the root, so keys
// with a common prefix store it once. There are three shapes of node:
//
//   - A branch has two or more children, with one label byte for each, sorted.
//   - A path has one child, reached by matching all of its label bytes.
//   - A leaf has no labels and no children.
//
// Any node may also hold a value. The value belongs to the key spelled on the
// way to that node, before the node's own labels. Here are "ant", "anthem" and
// "any", with a star on each node that holds a value:
//
//	"an" --> [t y]
//	          |  `--> leaf*                any
//	          `--> "hem"* --> leaf*        ant, anthem
//
// # Layout
//
// A node is one allocation:
//
//	header (4) | labels | a link (6) for each child | value (6), if it has one
//
// The little-endian header is labels<<2 | has a value<<1 | is a path. The
// node "hem" above, with its child at 0x7f0000001020 and the value 0x2a, is:
//
//	0f 00 00 00 | 68 65 6d | 20 10 00 00 00 7f | 2a 00 00 00 00 00
//	3<<2 | 2 | 1   h  e  m   child               value
//
// # Costs
//
// Find, Insert, Remove and Seek take time in proportion to the key's length,
// whatever the number of keys. A key adds at most four nodes. Iteration is a
// Seek for each step, so it needs no stack and the tree may change under it.
//
// # Invariants
//
// Every leaf holds a value, and the child of a path is never a path without a
// value, since the two could be one. These two rules make the shape depend
// only on the set of keys, not on the order in which they came and went.
// [Tree.Validate] checks them.
//
// # Differences from Redis
//
// Links and values take 6 bytes instead of 8 and are not padded to alignment.
// Redis stores a one-byte path as a branch with one child, which is the same
// bytes under another name. An empty tree allocates nothing, where Redis keeps
// an empty root; [Tree.Nodes] counts that root anyway, so the figures agree.
package rax
