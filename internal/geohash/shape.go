package geohash

import "math"

// earthRadius, in meters, is that of the sphere on which Redis measures.
const earthRadius = 6372797.560856

const radiansPerDegree = math.Pi / 180

func radians(degrees float64) float64 { return float64(degrees * radiansPerDegree) }

func degrees(radians float64) float64 { return radians / radiansPerDegree }

// Distance returns the great-circle distance between two points, in meters.
func Distance(a, b Point) float64 {
	return haversine(a, b, math.Cos(radians(a.Latitude))*math.Cos(radians(b.Latitude)))
}

// haversine is Distance, given the product of the two latitudes' cosines.
func haversine(a, b Point, cosines float64) float64 {
	across := math.Sin((radians(b.Longitude) - radians(a.Longitude)) / 2)
	if across == 0 {
		return meridianDistance(a, b)
	}
	along := math.Sin((radians(b.Latitude) - radians(a.Latitude)) / 2)
	halfChordSquared := float64(along*along) + float64(cosines*across*across)
	return 2 * earthRadius * arcsine(math.Sqrt(min(halfChordSquared, 1)))
}

// arcsine is math.Asin. For distances up to 400 km, five terms of the series are
// as exact, and avoid its divisions.
func arcsine(x float64) float64 {
	if x > 1.0/32 {
		return math.Asin(x)
	}
	square := x * x
	return x + x*square*(1.0/6+square*(3.0/40+square*(5.0/112+square*(35.0/1152+square*(63.0/2816)))))
}

func meridianDistance(a, b Point) float64 {
	return earthRadius * math.Abs(radians(b.Latitude)-radians(a.Latitude))
}

// Shape is an area to search: a circle or a box.
type Shape struct {
	centre                Point
	cosLatitude           float64
	halfWidth, halfHeight float64 // both are the radius of a circle
	box                   bool
}

// Circle returns the points within radius meters of centre.
func Circle(centre Point, radius float64) Shape {
	return Shape{centre, math.Cos(radians(centre.Latitude)), radius, radius, false}
}

// Box returns the points within height/2 meters of the centre's latitude, and
// within width/2 meters of its longitude, measured at their own latitude.
func Box(centre Point, width, height float64) Shape {
	return Shape{centre, math.Cos(radians(centre.Latitude)), width / 2, height / 2, true}
}

// Measure reports whether p is in the shape and, if so, how many meters it is
// from the centre.
func (s *Shape) Measure(p Point) (distance float64, inside bool) {
	cos := math.Cos(radians(p.Latitude))
	if s.box && (meridianDistance(s.centre, p) > s.halfHeight ||
		haversine(p, Point{s.centre.Longitude, p.Latitude}, cos*cos) > s.halfWidth) {
		return 0, false
	}
	distance = haversine(s.centre, p, s.cosLatitude*cos)
	return distance, s.box || distance <= s.halfWidth
}

// reach returns how far from the centre the shape's points can be, in degrees.
func (s *Shape) reach() (longitude, latitude float64) {
	const margin = 1e-7 // for rounding
	latitude = degrees(s.halfHeight/earthRadius) + margin
	poleward := math.Abs(s.centre.Latitude) + latitude
	angle := s.halfWidth / earthRadius
	longitude = MaxLongitude
	if s.box {
		// A box spans the most meridians along its poleward side.
		if sin := math.Sin(angle/2) / math.Cos(radians(min(poleward, MaxLatitude))); angle < math.Pi && sin < 1 {
			longitude = degrees(2 * math.Asin(sin))
		}
	} else if poleward < 90 {
		longitude = degrees(math.Asin(math.Sin(angle) / s.cosLatitude))
	}
	return longitude + margin, latitude
}
