// Package intset stores a small set of integers as one sorted array. Its bytes
// are those of Redis's intset.c.
//
// # Terms
//
// The width is the number of bytes that every member takes: 2, 4 or 8. An
// upgrade rewrites all the members at a greater width.
//
// # Layout
//
// Two 32-bit fields precede the members, and everything is little-endian. Here
// is {-1, 5, 300}:
//
//	02 00 00 00 | 03 00 00 00 | ff ff | 05 00 | 2c 01
//	width = 2     count = 3      -1       5      300
//
// Adding 70000, which two bytes cannot hold, upgrades it:
//
//	04 00 00 00 | 04 00 00 00 | ff ff ff ff | 05 00 00 00 | 2c 01 00 00 | 70 11 01 00
//
// The number that forces an upgrade lies outside the old range, so it belongs
// at one end. Nothing ever narrows an intset: finding out whether it could
// would be cheap, but one member coming and going would rewrite all the others.
//
// # Costs
//
// A lookup is a binary search. Adding or removing moves the members that
// follow, which is why sets leave this encoding at set-max-intset-entries.
// Since members are in order, [Intset.Intersect], [Intset.Subtract] and
// [Intset.AppendUnion] merge in one pass.
//
// # Invariants
//
// The block is exactly 8 + width * count bytes, and members strictly increase.
//
// # Differences from Redis
//
// None in the bytes. The search halves its range with arithmetic rather than a
// branch, which a processor would mispredict at every other step, and with AVX2
// it compares the last 64 bytes all at once.
package intset
