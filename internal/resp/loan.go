package resp

import "goredis/internal/chunk"

const (
	// minLoan is the size from which a copy costs more than a piece of its own in a write.
	minLoan = 8 << 10
	// minBypass is the size from which a copy costs more than a system call.
	minBypass = 192 << 10
	// maxLent is how much output gathers around loans before it is sent.
	maxLent = 1 << 20
)

// loans are big strings that are part of the output without having been copied into it.
type loans struct {
	list    []loan
	size    int
	allowed bool

	own, pieces [][]byte // room for recall to work in
}

type loan struct {
	at    int // how much of the writer's own output precedes it
	bytes []byte
}

// AllowLoans says whether [Writer.LentBulk] may keep referring to its argument.
// Saying no ends the loans so far: their bytes are sent, or else copied. No output
// may be taken, and no aggregate left open with [Writer.Begin], while they are allowed.
func (w *Writer) AllowLoans(allowed bool) {
	if w.loans.allowed = allowed; !allowed && w.loans.size > 0 {
		w.recall()
	}
}

// LentBulk is [Writer.Bulk] for bytes that stay as they are for as long as loans are allowed.
func (w *Writer) LentBulk(b []byte) error {
	if len(b) < minLoan || !w.loans.allowed || !w.canBypass() {
		return w.Bulk(b)
	}
	w.header('$', int64(len(b)))
	w.borrow(b)
	w.writeString("\r\n")
	if w.loans.size >= maxLent {
		w.recall()
	}
	return nil
}

// canBypass is false once much output waits, which a declined bypass would copy again.
func (w *Writer) canBypass() bool {
	return w.Bypass != nil && w.Target == nil && w.open == 0 && !w.overflowed && w.Len() < maxLent
}

func (w *Writer) borrow(b []byte) {
	w.loans.list = append(w.loans.list, loan{w.Len(), b})
	w.loans.size += len(b)
}

// recall offers all the output to Bypass, and keeps a copy of what that does not take.
func (w *Writer) recall() {
	l := &w.loans
	l.own = w.Take(l.own)
	if !w.overflowed {
		l.interleave()
		sent := w.Bypass(l.pieces)
		for _, piece := range l.pieces {
			n := min(sent, len(piece))
			sent -= n
			w.write(piece[n:])
		}
	}
	for _, c := range l.own {
		chunk.Put(c)
	}
	clear(l.list)
	clear(l.own)
	clear(l.pieces)
	l.list, l.own, l.pieces, l.size = l.list[:0], l.own[:0], l.pieces[:0], 0
}

// interleave lays the loans among the writer's own chunks.
func (l *loans) interleave() {
	due, at := l.list, 0
	for _, c := range l.own {
		for ; len(due) > 0 && due[0].at <= at+len(c); due = due[1:] {
			before := due[0].at - at
			l.pieces = append(l.pieces, c[:before], due[0].bytes)
			c, at = c[before:], due[0].at
		}
		l.pieces = append(l.pieces, c)
		at += len(c)
	}
}
