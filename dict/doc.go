// Package dict is Redis's hash table: chained, a power of two in size, and
// resized a little at a time so that no one operation pays for the whole table.
//
// # Terms
//
//   - A node is one element. Its owner allocates it; the dict only links it.
//   - A bucket heads the chain of nodes whose hashes end in the bucket's index.
//   - To rehash is to move the chains from table 0 to a new table 1.
//   - The rehash index is the first bucket of table 0 that has not yet moved.
//
// # Layout
//
// A node is a link and an inline string. The owner may keep fields of its own on
// either side, so a key with its value, or a member with its skiplist levels, is
// one allocation:
//
//	owner's | next (6) | 03 | 66 6f 6f | owner's
//	        ^-- node     len   f  o  o
//
// A bucket is one word: the first node's address in 48 bits, and a filter in 16.
// Each node in the chain sets the filter bit that the top of its hash selects, so
// most searches for an absent key end without touching a node.
//
// Halfway through growing from 4 buckets to 8, with the hashes' last bits shown:
//
//	table 0                        table 1
//	0  moved                       0  -> a(000)
//	1  moved                       1
//	2  -> c(110) -> d(010)  <-- rehash index
//	3  -> e(011)                   5  -> b(101)
//
// # Resizing
//
// The table doubles when it has as many nodes as buckets, and shrinks to fit when
// it is an eighth full. Each insertion and removal then moves the rehash forward.
// [Dict.Scan] walks a table that keeps changing size; scan.go explains how.
//
// # Costs
//
// A search reads one bucket and, on average, 1.25 to 1.5 nodes. In a big table
// each is a cache miss, so [Dict.FindAll] overlaps the misses of many searches.
// A node costs 7 bytes and its share of the buckets, 8 to 16 more while growing.
//
// # Invariants
//
// A node is in table 0 if its bucket there is at or past the rehash index, and
// otherwise in table 1. Its bit is set in its bucket's filter. Keys are distinct.
//
// # Differences from Redis
//
// Redis adds new nodes to table 1 during a rehash, and so has to search both
// tables. Here the rehash index decides where a key is, and a search reads one
// bucket. A search does not advance the rehash, so reading never disturbs an
// iteration. A big table moves its buckets in batches, to overlap the cache misses.
// The hash is Go's maphash in place of SipHash, or FarmHash where runs must repeat.
package dict
