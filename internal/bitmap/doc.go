// Package bitmap reads and writes the bits of a byte string.
//
// A bitmap is not an encoding of its own: it is any string value, seen as bits.
// Bit 0 is the highest bit of the first byte, so the bits read left to right
// as they are written. Here is "A!" with a 5-bit field at offset 6:
//
//	offset   0 1 2 3 4 5 6 7   8 9 10 11 12 13 14 15
//	bit      0 1 0 0 0 0 0 1   0 0  1  0  0  0  0  1     41 21
//	                     +-- u5 = 9 --+
//
// Bits past the end read as zero. Writing needs the bytes to exist; growing the
// string is the caller's job.
//
// # Costs
//
// [Get], [Set] and a [Field] touch at most nine bytes. [Count], [Find] and
// [Combine] are linear and allocate nothing. Their inner loops are kernels with
// three twins each: AVX-512, AVX2 and portable Go. A vector kernel takes whole
// blocks of 128 bytes and leaves the rest to the portable one.
//
// # Differences from Redis
//
// The results are the same. [Combine] works through its sources a chunk at a
// time, so the vector kernels also serve sources of unequal length, and each
// byte of the result goes to memory once however many sources there are.
package bitmap
