// Package skiplist keeps members in order of score, and finds them by name, by
// score or by rank. It is the encoding of big sorted sets.
//
// # Terms
//
// The nodes form a sorted, doubly linked list: level 0. One node in four is
// also on level 1, one in four of those on level 2, and so on. The number of
// levels that a node is on is its height, drawn at random when it is made. A
// search starts on the top level, moves forward while the next node is still
// too small, and then drops a level:
//
//	level 2  head ------------------> c=5
//	level 1  head --> a=1 ----------> c=5 --> d=7
//	level 0  head --> a=1 --> b=2 --> c=5 --> d=7 --> e=9
//
// A member's rank is the number of members before it. Each link records its
// span, the ranks it advances by; search.go tells how those give ranks.
//
// The list cannot find a member whose score is unknown, so a [dict.Dict] indexes
// the same nodes by name.
//
// # Layout
//
// One allocation is both the list's node and the dict's. The list's fields
// grow downwards from the node's address and the dict's upwards, so each is at
// a fixed offset whatever the height and the member's length. Here is a=1 from
// above, in 39 bytes:
//
//	-31  (c)                      level 1: link
//	-25  02 00 00 00                       span 2
//	-21  (b)                      level 0: link
//	-15  00 00 00 00 00 00 f0 3f  score 1
//	 -7  02                       height
//	 -6  (nil)                    backward link
//	  0  (next in bucket)         the dict's link
//	  6  01 61                    the member's length and bytes
//
// # Costs
//
// Finding a member takes constant time. Inserting, deleting, ranking and
// seeking visit about 2 log2(n) nodes, and a range then costs its length. A
// node averages 31 bytes plus its member, and the dict's table adds 8 to 16.
//
// In a set bigger than the cache, the time goes to waiting for nodes. So a
// search asks for the next level's node early and closes in on level 0 from both
// sides, and a [Cursor] uses the upper links to load a range in parallel.
//
// # Invariants
//
// Nodes ascend by score, and equal scores by their members' bytes. No score is
// NaN. Each level links exactly the nodes that are tall enough, the top level
// is not empty unless the list is, and the dict holds exactly the list's nodes.
//
// # Differences from Redis
//
// Links take 6 bytes and spans 4, where Redis's take 8 each, and level 0 has no
// span. The head has 16 levels rather than 32, which suits the same limit of
// 2^32 - 1 members. The dict's link lives in the node.
package skiplist
