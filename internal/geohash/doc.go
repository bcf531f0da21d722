// Package geohash turns places into sorted-set scores, and areas into ranges
// of scores. The scores are bit for bit those of Redis.
//
// # The score
//
// The map, which ends at 85.05° north and south as Web Mercator's does, is a
// grid of 2^26 columns and 2^26 rows. A place's score interleaves the bits of
// its column and its row. For Palermo, at 13.361389° E, 38.115556° N:
//
//	column  1 0 0 0 1 0 0 1 ...
//	row      1 0 1 1 1 0 0 1 ...
//	score   1100010111000011 ... = 3479099956230698
//
// A double holds those 52 bits exactly. They name a square about 60 cm wide,
// whose centre is what [Decode] returns.
//
// Each pair of bits picks a quarter of the area that the pairs before it
// picked. The first n pairs thus name a cell, and the places in a cell have
// consecutive scores. Within a cell, scores follow a Z-shaped curve.
//
// # Searching
//
// A search picks cells about as large as the radius, and visits the one that
// holds the centre, then its eight neighbours. That is the order of unsorted
// results.
//
// # Differences from Redis
//
// Redis reads every member of those cells. Here each cell is first cut down to
// a [Window] on the shape's bounding box, and a crowded window is split to skip
// the stretches where the curve runs outside it.
//
// Redis's nine cells can miss members when the shape comes close to a pole, or
// when a member lies exactly on the map's eastern or northern edge. Here any
// further cells that the bounding box touches are visited last.
package geohash
