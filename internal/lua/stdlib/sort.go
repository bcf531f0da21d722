package stdlib

import "goredis/internal/lua"

// sorter is a quicksort with the median of three as its pivot. It is not
// stable, and it makes Lua 5.1's choices so that ties land where they do there.
type sorter struct {
	lua.Call
	table      *lua.Table
	comparator lua.Value
}

func sortTable(c lua.Call) lua.Value {
	s := sorter{Call: c, table: c.Table(1)}
	if !c.Arg(2).IsNil() {
		s.comparator = c.Function(2)
	}
	s.sort(1, s.table.Len())
	return lua.Results(0)
}

func (s *sorter) less(a, b lua.Value) bool {
	s.Spend(1)
	if s.comparator.IsNil() {
		return s.Less(a, b)
	}
	return s.Thread.Call(s.comparator, a, b).Truthy()
}

func (s *sorter) swap(i, j int) {
	s.CheckWritable(s.table)
	a, b := s.table.At(i), s.table.At(j)
	s.table.SetAt(i, b)
	s.table.SetAt(j, a)
}

// order swaps two items if they are out of order, and reports whether it did.
func (s *sorter) order(i, j int) bool {
	wrong := s.less(s.table.At(j), s.table.At(i))
	if wrong {
		s.swap(i, j)
	}
	return wrong
}

func (s *sorter) sort(low, high int) {
	for low < high {
		s.order(low, high)
		if high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if !s.order(low, middle) {
			s.order(middle, high)
		}
		if high-low == 2 {
			return
		}
		// Recursing into the smaller part keeps the depth logarithmic.
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

// partition gathers the items around the one at middle and returns its new place.
func (s *sorter) partition(low, middle, high int) int {
	pivot := s.table.At(middle)
	s.swap(middle, high-1)
	for i, j := low+1, high-2; ; i, j = i+1, j-1 {
		for ; s.less(s.table.At(i), pivot); i++ {
			s.checkConsistent(i <= high)
		}
		for ; s.less(pivot, s.table.At(j)); j-- {
			s.checkConsistent(j >= low)
		}
		if j < i {
			s.swap(high-1, i)
			return i
		}
		s.swap(i, j)
	}
}

func (s *sorter) checkConsistent(inRange bool) {
	if !inRange {
		s.Errorf("invalid order function for sorting")
	}
}
