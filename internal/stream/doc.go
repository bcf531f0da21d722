// Package stream is an append-only log of entries with consumer groups, stored
// off-heap as a radix tree of listpacks, as in Redis's t_stream.c.
//
// # Terms
//
// An entry is an [ID] and a list of fields with values. A node is a listpack of
// consecutive entries, filed in the tree under the ID of the entry that opened
// it: its master ID. Deleting an entry only flags it as a tombstone; a node is
// freed once it has no live entry.
//
// A [Group] remembers the last ID it delivered. A delivered entry is [Pending],
// and owned by one [Consumer], until it is acknowledged. A released entry is
// pending but has no owner, and is first in line to be claimed.
//
// # A node
//
// The listpack is byte for byte Redis's. It opens with the master entry, which
// holds the first entry's field names so that later entries can omit theirs:
//
//	master     live | deleted | n | field 1 .. field n | 0
//	an entry   flags | ms delta | seq delta | value 1 .. value n | length
//	or         flags | ms delta | seq delta | n | field 1 | value 1 .. | length
//
// Flag 1 marks a tombstone and flag 2 the short form. The deltas are from the
// master ID. The length counts the entry's elements before it, so a reader can
// step backwards. Here is 5-0 {a: b} followed by 7-1 {a: 9}:
//
//	27 00 00 00 0f 00                   39 bytes, 15 elements
//	02 01 | 00 01 | 01 01               2 live, 0 deleted, 1 field
//	81 61 02 | 00 01                    "a", end of the master entry
//	02 01 | 00 01 | 00 01 | 81 62 02 | 04 01    same fields, +0, +0, "b", 4
//	02 01 | 02 01 | 01 01 | 09 01 | 04 01       same fields, +2, +1, 9, 4
//	ff
//
// # Pending entries
//
// Each is one 48-byte record, found through three sorted indexes of 6-byte
// links: the group's by ID, the group's by delivery time, and its owner's by
// ID. That makes about 68 bytes in all.
//
// # Costs
//
// Appending is constant time. Finding an ID takes a tree search and a scan of
// fewer than eight entries, at the default node size. Delivering, claiming and
// acknowledging are logarithmic in the number pending, and constant when IDs
// come in order. Deletions that consult the groups visit each of them.
//
// # Invariants
//
// Every node has a live entry. Each entry's ID is above that of every live
// entry before it, and no live one is above the stream's last ID. Every pending
// record is in both of its group's indexes, and in its owner's if it has one.
// [Stream.Validate] checks them.
//
// # Differences from Redis
//
// A node has a header before its listpack, with the offset of every eighth
// entry; Redis scans a node from its start. The last node grows by doubling
// instead of starting at 4 KiB. Redis files each pending entry in three radix
// trees and a linked list. Redis saves a stream from a forked process; here
// [Stream.Freeze] keeps a point in time while the stream goes on changing.
package stream
