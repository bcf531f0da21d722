package geohash

import (
	"math"
	"slices"
)

// span is an inclusive range of columns or rows. It is empty if first > last.
type span struct{ first, last uint32 }

var emptySpan = span{1, 0}

func (s span) empty() bool { return s.first > s.last }

func (s span) intersect(other span) span {
	return span{max(s.first, other.first), min(s.last, other.last)}
}

// spanOf returns the columns or rows between two coordinates, cut to the map.
func spanOf(from, to, limit float64) span {
	return span{gridIndex(max(from, -limit), limit), gridIndex(min(to, limit), limit)}
}

// cell is a square of the grid that has been halved step times.
type cell struct{ column, row uint32 }

// cellSpan returns the fine columns or rows of a cell's column or row.
func cellSpan(index uint32, step int) span {
	shift := gridBits - step
	return span{index << shift, (index+1)<<shift - 1}
}

// move returns the column or row next to index, going round the map's edge.
func move(index uint32, by, step int) uint32 {
	if by == 0 {
		return index
	}
	return (index + uint32(by)) % (1 << step)
}

// bounds is a shape's bounding box. The date line can cut its columns in two.
type bounds struct {
	columns [2]span
	rows    span
}

func (s *Shape) bounds() bounds {
	across, along := s.reach()
	west, east := s.centre.Longitude-across, s.centre.Longitude+across
	b := bounds{
		columns: [2]span{spanOf(west, east, MaxLongitude), emptySpan},
		rows:    spanOf(s.centre.Latitude-along, s.centre.Latitude+along, MaxLatitude),
	}
	switch {
	case west < -MaxLongitude:
		b.columns[1] = spanOf(west+360, MaxLongitude, MaxLongitude)
	case east > MaxLongitude:
		b.columns[1] = spanOf(-MaxLongitude, east-360, MaxLongitude)
	}
	return b
}

// appendWindow appends the part of c that is within the bounds, if any is.
func (b bounds) appendWindow(dst []Window, c cell, step int) []Window {
	rows, whole := cellSpan(c.row, step).intersect(b.rows), cellSpan(c.column, step)
	columns, wrapped := whole.intersect(b.columns[0]), whole.intersect(b.columns[1])
	if columns.empty() {
		columns = wrapped
	} else if !wrapped.empty() {
		columns = whole
	}
	if rows.empty() || columns.empty() {
		return dst
	}
	return append(dst, Window{interleave(columns.first, rows.first), interleave(columns.last, rows.last)})
}

// AppendWindows appends disjoint windows that together cover the shape, in the
// order in which Redis reports their members.
func (s *Shape) AppendWindows(dst []Window) []Window {
	step, b := s.step(), s.bounds()
	visited := make([]cell, 0, 16)
	visit := func(c cell) {
		if !slices.Contains(visited, c) {
			visited = append(visited, c)
			dst = b.appendWindow(dst, c, step)
		}
	}

	home := s.homeCell(step)
	neighbours := [...]struct{ east, north int }{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}
	for _, n := range neighbours {
		visit(cell{move(home.column, n.east, step), move(home.row, n.north, step)})
	}

	shift := gridBits - step
	for _, columns := range b.columns {
		for column := columns.first >> shift; column <= columns.last>>shift && !columns.empty(); column++ {
			for row := b.rows.first >> shift; row <= b.rows.last>>shift; row++ {
				visit(cell{column, row})
			}
		}
	}
	return dst
}

func (s *Shape) homeCell(step int) cell {
	shift := gridBits - step
	return cell{gridIndex(s.centre.Longitude, MaxLongitude) >> shift, gridIndex(s.centre.Latitude, MaxLatitude) >> shift}
}

// step returns the size of cell that Redis would search with. The windows
// cover the shape at any size, but the order of results depends on it.
func (s *Shape) step() int {
	const halfEquator = 20037726.37
	radius := s.halfWidth
	if s.box {
		radius = math.Hypot(s.halfWidth, s.halfHeight)
	}
	step := gridBits
	if radius > 0 {
		for step = -1; radius < halfEquator; radius *= 2 {
			step++
		}
		for _, narrowing := range [...]float64{66, 80} { // cells get narrow near the poles
			if math.Abs(s.centre.Latitude) > narrowing {
				step--
			}
		}
		step = min(max(step, 1), gridBits)
	}
	if step > 1 && s.outgrowsNeighbours(step) {
		step--
	}
	return step
}

// outgrowsNeighbours reports whether the shape, by Redis's estimate of its
// extent, reaches past the cells around its centre.
func (s *Shape) outgrowsNeighbours(step int) bool {
	along := degrees(s.halfHeight / earthRadius)
	across := degrees(s.halfWidth / earthRadius / math.Cos(radians(math.Abs(s.centre.Latitude)+along)))
	outgrows := func(index uint32, centre, reach, limit float64) bool {
		before, after := cellSpan(move(index, -1, step), step), cellSpan(move(index, 1, step), step)
		return edge(before.first, limit) > centre-reach || edge(after.last+1, limit) < centre+reach
	}
	home := s.homeCell(step)
	return outgrows(home.column, s.centre.Longitude, across, MaxLongitude) ||
		outgrows(home.row, s.centre.Latitude, along, MaxLatitude)
}
