package hll

import (
	"iter"
	"slices"
)

// The sparse opcodes.
const (
	tagXZero = 0x40
	tagVal   = 0x80

	maxZeroLength = 64
	maxValLength  = 4
	maxValRank    = 32
)

// A Run is one sparse opcode: Length neighbouring registers that hold Rank.
type Run struct {
	Length int
	Rank   uint8
	Size   uint8 // bytes in the opcode: 2 for an XZERO, otherwise 1
}

// runAt decodes the opcode at a byte offset. Its Size is 0 if it is cut off.
func (s Sketch) runAt(at int) Run {
	switch op := s[at]; {
	case op >= tagVal:
		return Run{Length: int(op&3) + 1, Rank: op>>2&31 + 1, Size: 1}
	case op < tagXZero:
		return Run{Length: int(op) + 1, Size: 1}
	case at+1 < len(s):
		return Run{Length: int(op&63)<<8 + int(s[at+1]) + 1, Size: 2}
	}
	return Run{}
}

// appendTo appends the shortest opcode for the run, or nothing if it is empty.
func (r Run) appendTo(b []byte) []byte {
	switch n := r.Length - 1; {
	case r.Length == 0:
		return b
	case r.Rank > 0:
		return append(b, tagVal|(r.Rank-1)<<2|byte(n))
	case r.Length <= maxZeroLength:
		return append(b, byte(n))
	default:
		return append(b, tagXZero|byte(n>>8), byte(n))
	}
}

// Runs yields the opcodes of a sparse sketch, each with its first register.
// It stops before one that is cut off.
func (s Sketch) Runs() iter.Seq2[int, Run] {
	return func(yield func(int, Run) bool) {
		for at, first := HeaderSize, 0; at < len(s); {
			run := s.runAt(at)
			if run.Size == 0 || !yield(first, run) {
				return
			}
			at, first = at+int(run.Size), first+run.Length
		}
	}
}

// mergeSparse lifts each register of ranks to at least the sketch's, and checks
// that the runs cover the registers exactly.
//
// Which kind of opcode comes next cannot be predicted, so every byte takes the
// same steps, and masks of all ones or all zeros pick what it means.
func (s Sketch) mergeSparse(ranks *looseRanks) error {
	first, tail := 0, 0
	for _, op := range s[HeaderSize:] {
		b := int(op)
		val := -(b >> 7) &^ tail
		xzero := -(b >> 6 & 1) &^ (val | tail)
		length := (b&^(val&^3)+1)&^xzero | b&63<<8&xzero
		rank := uint8((b>>2&31 + 1) & val)
		if uint(first) >= RegisterCount || first+length > RegisterCount {
			return ErrCorrupt
		}
		ranks[first] = higher(ranks[first], rank)
		for more := b & 3 & val; more > 0; more-- {
			ranks[first+more] = higher(ranks[first+more], rank)
		}
		first, tail = first+length, xzero
	}
	if first != RegisterCount || tail != 0 {
		return ErrCorrupt
	}
	return nil
}

// higher is max without a branch, for ranks.
func higher(a, b uint8) uint8 { return a - (a-b)&uint8(int8(a-b)>>7) }

// raiseSparse lifts a register to rank by splitting its run in up to three:
// the registers before it, itself, and those after it. The search begins at c,
// which is left at a place from which any later register can be sought.
func (s *Sketch) raiseSparse(c *cursor, register int, rank uint8, sparseMax int) (bool, error) {
	if rank > maxValRank {
		return s.promoteAndRaise(register, rank)
	}
	found, run := s.seek(c, register)
	if run.Size == 0 {
		return false, ErrCorrupt
	}
	if run.Rank >= rank {
		return false, nil
	}

	before := register - found.first
	split := Run{Length: before, Rank: run.Rank}.appendTo(make([]byte, 0, 5))
	split = Run{Length: 1, Rank: rank}.appendTo(split)
	split = Run{Length: run.Length - before - 1, Rank: run.Rank}.appendTo(split)
	if growth := len(split) - int(run.Size); growth > 0 && len(*s)+growth > sparseMax {
		return s.promoteAndRaise(register, rank)
	}
	*s = slices.Replace(*s, found.at, found.at+int(run.Size), split...)
	s.joinRuns(c.at)
	return true, nil
}

func (s *Sketch) promoteAndRaise(register int, rank uint8) (bool, error) {
	if err := s.Promote(); err != nil {
		return false, err
	}
	return s.packed().raise(register, rank), nil
}

// joinRuns joins neighbouring VALs of one rank, from a byte offset on. It takes
// five steps, each a join or a move to the next opcode. Looking any further
// would be valid, but would no longer give Redis's bytes.
func (s *Sketch) joinRuns(at int) {
	for range 5 {
		if at+1 >= len(*s) {
			return
		}
		run, next := s.runAt(at), s.runAt(at+1)
		if run.Rank == 0 || run.Rank != next.Rank || run.Length+next.Length > maxValLength {
			at += int(run.Size)
			continue
		}
		(*s)[at] += byte(next.Length)
		*s = slices.Delete(*s, at+1, at+2)
	}
}
