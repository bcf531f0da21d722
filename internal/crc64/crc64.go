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
