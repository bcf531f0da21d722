// Package lcs finds a longest common subsequence of two strings.
//
// The textbook table holds, for each pair of prefixes, the length of their
// longest common subsequence. Along a row that length rises by 0 or 1, so a row
// fits in one bit a cell, and one addition with carry computes 64 cells of the
// next (Crochemore, Iliopoulos, Pinzon and Reid's bit-vector algorithm). That is
// a thirty-second of the memory of Redis's table, and the answers are the same.
package lcs

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Match is a run of Length bytes that begins at offset A of the first string
// and at offset B of the second.
type Match struct{ A, B, Length int }

// Length returns the length of a longest common subsequence. It keeps one row.
func Length(a, b []byte) int {
	long, short := ordered(a, b)
	length := 0
	for _, word := range sweep(long, short, func([]uint64) {}) {
		length += bits.OnesCount64(^word)
	}
	return length
}

// Matches returns the runs that make up a longest common subsequence, last run
// first. Of equally long subsequences it picks the one that Redis does.
func Matches(a, b []byte) []Match {
	var matches []Match
	t := newTable(a, b)
	for i, j, left := len(a), len(b), t.length(len(a), len(b)); left > 0; {
		run := 0
		for ; i > 0 && j > 0 && a[i-1] == b[j-1]; i, j = i-1, j-1 {
			run++
		}
		switch {
		case run > 0:
			matches, left = append(matches, Match{i, j, run}), left-run
		case t.length(i, j-1) == left:
			j--
		default:
			i--
		}
	}
	return matches
}

func ordered(a, b []byte) (long, short []byte) {
	if len(a) < len(b) {
		return b, a
	}
	return a, b
}

// sweep computes a row for each byte of long, and returns the last. A row has a
// bit for each byte of short, which is clear where the length rises.
func sweep(long, short []byte, visit func(row []uint64)) []uint64 {
	words := (len(short) + 63) / 64
	if words == 0 {
		return nil
	}
	places := make([]uint64, 256*words) // for each byte value, where short has it
	for j, value := range short {
		places[int(value)*words+j/64] |= 1 << (j % 64)
	}
	row := slices.Repeat([]uint64{^uint64(0)}, words)
	for _, value := range long {
		var sum, carry uint64
		for w, equal := range places[int(value)*words:][:words] {
			sum, carry = bits.Add64(row[w], row[w]&equal, carry)
			row[w] = sum | row[w]&^equal
		}
		visit(row)
	}
	return row
}

// A table keeps every row, to retrace the choices.
type table struct {
	rows     []byte
	rowBytes int
	swapped  bool // the rows stand for the bytes of the second string
}

func newTable(a, b []byte) table {
	long, short := ordered(a, b)
	t := table{rowBytes: (len(short) + 7) / 8, swapped: len(a) < len(b)}
	t.rows = make([]byte, len(long)*t.rowBytes+8) // the last row may end mid-word
	at := 0
	sweep(long, short, func(row []uint64) {
		for w, word := range row {
			binary.LittleEndian.PutUint64(t.rows[at+8*w:], word)
		}
		at += t.rowBytes
	})
	return t
}

// length returns the answer for the first i bytes of a and the first j of b.
func (t table) length(i, j int) (length int) {
	if t.swapped {
		i, j = j, i
	}
	for at := (i - 1) * t.rowBytes; i > 0 && j > 0; at, j = at+8, j-64 {
		length += bits.OnesCount64(^binary.LittleEndian.Uint64(t.rows[at:]) << max(64-j, 0))
	}
	return length
}
