// Package rdb reads and writes Redis's snapshot format, which also serves as
// the base of the append-only file, a replica's full copy and a DUMP payload.
//
// A file is a header, records, an end mark and a checksum. Here is one that
// holds greeting = "hi":
//
//	52 45 44 49 53 30 30 31 31      REDIS0011: magic and version
//	fe 00                           select database 0
//	fb 01 00                        expect 1 key, 0 with deadlines
//	00                              type: string
//	08 67 72 65 65 74 69 6e 67      the key: length, bytes
//	02 68 69                        the value
//	ff                              end
//	8 bytes                         CRC-64 of all the above, or zeros
//
// A length takes 1, 2, 5 or 9 bytes. A string is a length and bytes, or an
// integer of 1, 2 or 4 bytes, or an LZF block. A collection is either a count
// and that many elements, or one string that holds a compact encoding exactly
// as it lies in memory. Records have no length, so a reader cannot step over a
// type it does not know.
//
// Reading accepts versions 1 to 14 and Valkey's 80. Input is never trusted:
// each compact encoding is validated in depth before it is copied off the Go
// heap, and a claimed length reserves no more than the input can back.
//
// Writing uses the oldest version from 11 up that can hold the data.
package rdb
