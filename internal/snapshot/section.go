package snapshot

import "goredis/internal/rdb"

// A section is a stretch of the file that is encoded in one place.
type section struct {
	rdb.Encoder
	out *output
	// held are the finished chunks of a section that waits for its turn.
	held []*chunk
	// flowing is set while it is the section's turn.
	flowing bool
}

func newSection(out *output, compression *rdb.Compression) *section {
	s := &section{out: out}
	s.Encoder = rdb.Encoder{Compression: compression, Limit: chunkSize, Overflow: func(full []byte) []byte {
		s.add(out.seal(full, false))
		return out.buffer()
	}}
	return s
}

func (s *section) add(c *chunk) {
	if s.held = append(s.held, c); s.flowing {
		s.flow()
	}
}

// flow gives the section its turn.
func (s *section) flow() {
	s.out.send(s.held)
	clear(s.held)
	s.held, s.flowing = s.held[:0], true
}

// cut finishes the current chunk early. It is copied, so that it does
// not tie up a whole buffer.
func (s *section) cut() {
	if len(s.Buf) > 0 {
		s.add(s.out.seal(s.Take(), false))
	}
}

// yield ends the section's turn, with all that it has.
func (s *section) yield() {
	s.cut()
	s.flowing = false
}

// longString leaves the encoding of a string to the writer.
func (s *section) longString(text []byte) {
	s.cut()
	s.Charge(len(text))
	s.add(s.out.seal(append(s.out.buffer(), text...), true))
}
