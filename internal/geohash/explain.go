package geohash

import (
	"fmt"
	"strconv"

	"goredis/internal/explain"
)

// Explain describes a score as a place: its bits, the column and row they
// interleave, and, as children, a page of the ever smaller cells they name.
func Explain(score float64, page explain.Page) explain.View {
	hash := FromScore(score)
	column, row, place := gather(hash>>1), gather(hash), Decode(hash)
	text := Text(place)

	view := explain.View{Kind: "geohash", Label: string(text[:])}
	view.AddFact("score", hash)
	view.AddFact("bits", fmt.Sprintf("%0*b", 2*gridBits, hash))
	view.AddFact("longitude-bits", fmt.Sprintf("%0*b", gridBits, column))
	view.AddFact("latitude-bits", fmt.Sprintf("%0*b", gridBits, row))
	view.AddFact("longitude", place.Longitude)
	view.AddFact("latitude", place.Latitude)

	var from, to int
	from, to, view.Next = page.Bounds(gridBits)
	for step := from + 1; step <= to; step++ {
		shift := gridBits - step
		columns, rows := cellSpan(column>>shift, step), cellSpan(row>>shift, step)
		c := explain.View{Kind: "cell", Label: strconv.Itoa(step)}
		c.AddFact("bits", fmt.Sprintf("%02b", hash>>(2*shift)%4))
		c.AddFact("west", edge(columns.first, MaxLongitude))
		c.AddFact("east", edge(columns.last+1, MaxLongitude))
		c.AddFact("south", edge(rows.first, MaxLatitude))
		c.AddFact("north", edge(rows.last+1, MaxLatitude))
		view.Children = append(view.Children, c)
	}
	return view
}
