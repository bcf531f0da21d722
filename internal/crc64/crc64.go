// Package crc64 computes the checksum that ends RDB files and DUMP payloads:
// CRC-64 with the Jones polynomial, reflected, starting from zero.
package crc64

import "hash/crc64"

const polynomial = 0x95ac9329ac4bc9b5

var table = crc64.MakeTable(polynomial)

// updatePortable undoes the inversions that the standard library applies to
// the checksum on the way in and out.
func updatePortable(crc uint64, data []byte) uint64 {
	return ^crc64.Update(^crc, table, data)
}

// Update returns the checksum of the bytes summed in crc followed by data.
// The checksum of no bytes is 0.
func Update(crc uint64, data []byte) uint64 {
	return update(crc, data)
}

// ReplacePrefix returns what the checksum of size bytes becomes when their
// prefix is replaced by another as long. A checksum is linear: the difference
// is that of the two prefixes, carried through the bytes that follow.
func ReplacePrefix(crc uint64, size int64, old, replacement []byte) uint64 {
	return crc ^ multiply(Update(0, old)^Update(0, replacement), powerOfX(8*(size-int64(len(old)))))
}

// multiply returns a times b modulo the polynomial. The top bit stands for 1.
func multiply(a, b uint64) (product uint64) {
	for ; a != 0; a <<= 1 {
		product ^= a >> 63 * b
		b = b>>1 ^ b&1*polynomial
	}
	return product
}

// powerOfX returns x^n modulo the polynomial.
func powerOfX(n int64) uint64 {
	power, square := uint64(1)<<63, uint64(1)<<62
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			power = multiply(power, square)
		}
		square = multiply(square, square)
	}
	return power
}
