package geohash

import "math"

// The map's limits, in degrees east and north.
const (
	MaxLongitude = 180.0
	MaxLatitude  = 85.05112878
)

const (
	gridBits = 26
	// gridSize is also a valid index: the map's eastern and northern edges get a
	// column and a row of their own, and so a score of more than 52 bits.
	gridSize = 1 << gridBits

	rowBits    = 0x5555555555555555
	columnBits = rowBits << 1
)

// Point is a place, in degrees.
type Point struct{ Longitude, Latitude float64 }

// Valid reports whether p is on the map.
func (p Point) Valid() bool {
	return math.Abs(p.Longitude) <= MaxLongitude && math.Abs(p.Latitude) <= MaxLatitude
}

// Encode returns the hash of a valid point. As a double, it is the score.
func Encode(p Point) uint64 {
	return interleave(gridIndex(p.Longitude, MaxLongitude), gridIndex(p.Latitude, MaxLatitude))
}

// FromScore returns the hash that a score stands for. ZADD can store any
// score, and those out of range convert as they do in C on amd64.
func FromScore(score float64) uint64 {
	switch {
	case score >= 1<<64:
		return 0
	case score >= 0:
		return uint64(score)
	default:
		return uint64(int64(max(score, math.MinInt64)))
	}
}

// Decode returns the centre of the square that hash names.
func Decode(hash uint64) Point {
	return Point{centre(gather(hash>>1), MaxLongitude), centre(gather(hash), MaxLatitude)}
}

// Text returns the usual base-32 geohash of p, whose latitudes span ±90°. It
// has ten significant characters, and an eleventh that is always '0'.
func Text(p Point) (text [11]byte) {
	const alphabet = "0123456789bcdefghjkmnpqrstuvwxyz"
	hash := interleave(gridIndex(p.Longitude, MaxLongitude), gridIndex(p.Latitude, 90))
	for i := range 10 {
		text[i] = alphabet[hash>>(2*gridBits-5*(i+1))%32]
	}
	text[10] = '0'
	return text
}

// gridIndex returns the column or row of a coordinate between -limit and limit.
func gridIndex(degrees, limit float64) uint32 {
	return uint32((degrees + limit) / (2 * limit) * gridSize)
}

// edge returns the coordinate at which a column or row begins. The conversion
// keeps arm64 from fusing the product and the sum, which would change last bits.
func edge(index uint32, limit float64) float64 {
	return float64(float64(index)/gridSize*(2*limit)) - limit
}

func centre(index uint32, limit float64) float64 {
	if middle := (edge(index, limit) + edge(index+1, limit)) / 2; middle < limit {
		return middle
	}
	return limit
}

func interleave(column, row uint32) uint64 { return spread(column)<<1 | spread(row) }

// spread moves bit i of v to bit 2i.
func spread(v uint32) uint64 {
	x := uint64(v)
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f0f0f0f0f
	x = (x | x<<2) & 0x3333333333333333
	return (x | x<<1) & rowBits
}

// gather undoes spread, ignoring the odd bits.
func gather(x uint64) uint32 {
	x &= rowBits
	x = (x | x>>1) & 0x3333333333333333
	x = (x | x>>2) & 0x0f0f0f0f0f0f0f0f
	x = (x | x>>4) & 0x00ff00ff00ff00ff
	x = (x | x>>8) & 0x0000ffff0000ffff
	return uint32(x | x>>16)
}
