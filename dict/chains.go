package dict

// ChainLengths returns a histogram for each table in use: element n counts the
// buckets that hold n nodes. It reads every node.
func (d Dict) ChainLengths() [][]int {
	var tables [][]int
	for t := range d.h.tables {
		var histogram []int
		for _, b := range d.h.tables[t].all() {
			n := b.length()
			for len(histogram) <= n {
				histogram = append(histogram, 0)
			}
			histogram[n]++
		}
		if histogram != nil {
			tables = append(tables, histogram)
		}
	}
	return tables
}
