// Package hll counts distinct elements approximately, in at most 12 KB.
//
// A HyperLogLog keeps no elements. It hashes each one to 64 bits: the low 14
// choose one of 16,384 registers, and the other 50 give a rank, one more than
// the number of trailing zeros. A register keeps the highest rank it has seen.
// Rank r turns up once in 2^r elements, so the registers together say how many
// went by, with a standard error of 0.81%. Adding an element again changes
// nothing, and the union of two sketches is the maximum of each register.
//
// A [Sketch] is the bytes of a string value, and the same bytes as in Redis, so
// GET and SET carry one between the two servers.
//
// # Layout
//
//	"HYLL" | encoding (1) | unused (3) | cached count (8, little-endian) | registers
//
// The highest bit of the cached count marks it stale. Raising a register sets
// that bit; [Sketch.Count] computes the estimate again and clears it.
//
// The dense encoding (0) packs 6 bits a register, lowest bit first, so four
// registers a, b, c, d fill three bytes:
//
//	bbaaaaaa | ccccbbbb | ddddddcc
//
// The sparse encoding (1) lists runs of equal registers, as three opcodes:
//
//	00llllll            ZERO   l+1 empty registers, up to 64
//	01llllll llllllll   XZERO  l+1 empty registers, up to 16,384
//	1vvvvvll            VAL    l+1 registers, up to 4, of rank v+1, up to 32
//
// A new sketch is one XZERO. Here it is after adding "a", which lands on
// register 12,711 with rank 2:
//
//	48 59 4c 4c | 01 | 00 00 00 | 00 00 00 00 00 00 00 80 | 71 a6 | 84 | 4e 57
//	H  Y  L  L   sparse                       stale --+     |       |    |
//	                                       XZERO 12,711 ----+       |    +-- XZERO 3,672
//	                                                  VAL rank 2 ---+
//
// A sketch is promoted to dense, for good, when it would grow past a limit
// (hll-sparse-max-bytes) or needs a rank above 32.
//
// # Costs
//
// Adding to a dense sketch touches two bytes. Adding to a sparse one walks its
// opcodes, which is why the limit is well under the dense size. Counting and
// merging visit every register: [Registers] unpacks them to a byte each, where
// vector kernels take 32 or 64 at a time.
//
// # Invariants
//
// A dense sketch is exactly [DenseSize] bytes. The runs of a sparse one add up
// to exactly 16,384. Any client can write any string, so a broken sketch is an
// error, [ErrNotSketch] or [ErrCorrupt], and never a panic.
//
// # Differences from Redis
//
// None in the bytes or the counts. The walk over sparse opcodes takes up to 32
// bytes at a step, and a merge into a sparse sketch walks it once, not once a
// register.
package hll
