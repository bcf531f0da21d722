package intset

import "slices"

// searchRatio is how many times longer than the list an intset must be for a
// search per value to beat a merge.
const searchRatio = 8

// Intersect keeps those of the strictly increasing values that are members. It
// works in place and returns the shortened slice.
func (s Intset) Intersect(sorted []int64) []int64 { return s.filter(sorted, true) }

// Subtract is [Intset.Intersect] for the values that are not members.
func (s Intset) Subtract(sorted []int64) []int64 { return s.filter(sorted, false) }

func (s Intset) filter(sorted []int64, wanted bool) []int64 {
	if s.Len() > searchRatio*len(sorted) {
		return slices.DeleteFunc(sorted, func(v int64) bool { return s.Contains(v) != wanted })
	}
	switch s.Width() {
	case 2:
		return mergeFilter(members[int16](s), sorted, wanted)
	case 4:
		return mergeFilter(members[int32](s), sorted, wanted)
	default:
		return mergeFilter(members[int64](s), sorted, wanted)
	}
}

// mergeFilter advances whichever side is behind. It always stores the value,
// and decides by arithmetic whether the next store overwrites it.
func mergeFilter[T member](set []T, values []int64, wanted bool) []int64 {
	ifMember, ifAbsent := oneIf(wanted), oneIf(!wanted)
	i, j, kept := 0, 0, 0
	for i < len(values) && j < len(set) {
		v, m := values[i], int64(set[j])
		values[kept] = v
		kept += oneIf(v == m)&ifMember | oneIf(v < m)&ifAbsent
		i += oneIf(v <= m)
		j += oneIf(v >= m)
	}
	if !wanted {
		kept += copy(values[kept:], values[i:])
	}
	return values[:kept]
}

// AppendUnion appends to dst, in order and once each, the members and the
// strictly increasing values, which must not overlap dst.
func (s Intset) AppendUnion(dst, sorted []int64) []int64 {
	dst = slices.Grow(dst, s.Len()+len(sorted))
	switch s.Width() {
	case 2:
		return mergeUnion(dst, members[int16](s), sorted)
	case 4:
		return mergeUnion(dst, members[int32](s), sorted)
	default:
		return mergeUnion(dst, members[int64](s), sorted)
	}
}

func mergeUnion[T member](dst []int64, set []T, values []int64) []int64 {
	i, j := 0, 0
	for i < len(values) && j < len(set) {
		v, m := values[i], int64(set[j])
		dst = append(dst, min(v, m))
		i += oneIf(v <= m)
		j += oneIf(v >= m)
	}
	for _, m := range set[j:] {
		dst = append(dst, int64(m))
	}
	return append(dst, values[i:]...)
}
