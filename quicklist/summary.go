package quicklist

// Summary is what DEBUG OBJECT tells of a quicklist.
type Summary struct {
	Options
	UncompressedBytes int
}

// Summary visits every node.
func (q Quicklist) Summary() Summary {
	s := Summary{Options: q.h.Options}
	for p := q.h.head; p != 0; p = nodeAt(p).next {
		s.UncompressedBytes += nodeAt(p).size
	}
	return s
}
