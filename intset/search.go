package intset

import "goredis/zmalloc"

// member is the type of a stored member at each width.
type member interface{ int16 | int32 | int64 }

func members[T member](s Intset) []T { return zmalloc.Slice[T](s.ptr.Add(HeaderSize), s.Len()) }

// Contains reports whether v is a member.
func (s Intset) Contains(v int64) bool {
	_, found := s.Search(v)
	return found
}

// Search returns the number of members less than v, and whether v is a member.
func (s Intset) Search(v int64) (index int, found bool) {
	switch s.Width() {
	case 2:
		return search(members[int16](s), v)
	case 4:
		return search(members[int32](s), v)
	default:
		return search(members[int64](s), v)
	}
}

func searchPortable[T member](sorted []T, v int64) (index int, found bool) {
	if len(sorted) == 0 {
		return 0, false
	}
	index = narrow(sorted, v, 1)
	nearest := int64(sorted[index])
	return index + oneIf(nearest < v), nearest == v
}

// narrow returns the start of a run of at most window members. Those before the
// run are less than v, and those after it are greater.
func narrow[T member](sorted []T, v int64, window int) (start int) {
	for n := len(sorted); n > window; n -= n >> 1 {
		half := n >> 1
		start += half & -oneIf(int64(sorted[start+half]) <= v)
	}
	return start
}

// oneIf compiles to a flag read, not a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
