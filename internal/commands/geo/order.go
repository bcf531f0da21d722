package geo

import "slices"

// order is the direction in which matches are sorted by distance.
type order int

const (
	unsorted      order = 0
	nearestFirst  order = 1
	farthestFirst order = -1
)

func (o order) compare(a, b match) int {
	switch {
	case a.distance < b.distance:
		return -int(o)
	case a.distance > b.distance:
		return int(o)
	}
	return 0
}

// first returns the first count matches in order.
//
// Members at one place tie, and Redis leaves them as its sorts happen to. To
// give the same replies this uses the same two: a stable one for everything,
// and Bentley and McIlroy's quicksort for a part.
func (o order) first(matches []match, count int) []match {
	switch {
	case o == unsorted:
	case count < len(matches):
		o.sortFront(matches, count)
	case len(matches) <= 64:
		o.insertionSort(matches)
	default:
		slices.SortFunc(matches, func(a, b match) int {
			if a.distance == b.distance {
				return int(a.turn) - int(b.turn)
			}
			return o.compare(a, b)
		})
	}
	return matches[:min(count, len(matches))]
}

// insertionSort is stable, and for a short list the fastest.
func (o order) insertionSort(matches []match) {
	sign := float64(o)
	for i, m := range matches {
		for ; i > 0 && sign*matches[i-1].distance > sign*m.distance; i-- {
			matches[i] = matches[i-1]
		}
		matches[i] = m
	}
}

// sortFront sorts m until its first count matches are in their places.
func (o order) sortFront(m []match, count int) {
	for count > 0 {
		if len(m) < 7 {
			o.insertionSort(m)
			return
		}
		less, greater := o.partition(m)
		o.sortFront(m[:less], count)
		m, count = m[len(m)-greater:], count-(len(m)-greater)
	}
}

// partition arranges m as the matches less than a pivot, those equal to it and
// those greater, and counts the first and last kinds. Equal ones wait at both
// ends until the scans have met.
func (o order) partition(m []match) (less, greater int) {
	swapRuns(m, 0, o.pivot(m), 1)
	pivot := m[0]
	equalLeft, left, right, equalRight := 1, 1, len(m)-1, len(m)-1
	for left <= right {
		if sign := o.compare(m[left], pivot); sign <= 0 {
			if sign == 0 {
				swapRuns(m, equalLeft, left, 1)
				equalLeft++
			}
			left++
			continue
		}
		for ; left <= right && o.compare(m[right], pivot) >= 0; right-- {
			if m[right].distance == pivot.distance {
				swapRuns(m, right, equalRight, 1)
				equalRight--
			}
		}
		if left <= right {
			swapRuns(m, left, right, 1)
			left, right = left+1, right-1
		}
	}
	less, greater = left-equalLeft, equalRight-right
	n := min(equalLeft, less)
	swapRuns(m, 0, left-n, n)
	n = min(greater, len(m)-1-equalRight)
	swapRuns(m, left, len(m)-n, n)
	return less, greater
}

// pivot picks the middle match, a median of three, or a median of three medians.
func (o order) pivot(m []match) int {
	first, middle, last := 0, len(m)/2, len(m)-1
	if len(m) == 7 {
		return middle
	}
	if d := len(m) / 8; len(m) > 40 {
		first = o.median(m, first, first+d, first+2*d)
		middle = o.median(m, middle-d, middle, middle+d)
		last = o.median(m, last-2*d, last-d, last)
	}
	return o.median(m, first, middle, last)
}

func (o order) median(m []match, a, b, c int) int {
	rises, next := o.compare(m[a], m[b]) < 0, o.compare(m[b], m[c])
	switch {
	case rises && next < 0, !rises && next > 0:
		return b
	case rises == (o.compare(m[a], m[c]) < 0):
		return c
	}
	return a
}

func swapRuns(m []match, i, j, n int) {
	for k := range n {
		m[i+k], m[j+k] = m[j+k], m[i+k]
	}
}
