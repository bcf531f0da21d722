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

func search[T member](sorted []T, v int64) (index int, found bool) {
	if len(sorted) == 0 {
		return 0, false
	}
	for n := len(sorted); n > 1; n -= n >> 1 {
		half := n >> 1
		index += half & -oneIf(int64(sorted[index+half]) <= v)
	}
	nearest := int64(sorted[index])
	return index + oneIf(nearest < v), nearest == v
}

// oneIf compiles to a flag read, not a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
