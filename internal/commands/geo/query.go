package geo

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/geohash"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errNoMember       = resp.Error("ERR could not decode requested zset member")
	errRadius         = resp.Error("ERR need numeric radius")
	errWidth          = resp.Error("ERR need numeric width")
	errHeight         = resp.Error("ERR need numeric height")
	errNegativeRadius = resp.Error("ERR radius cannot be negative")
	errNegativeBox    = resp.Error("ERR height or width cannot be negative")
	errCount          = resp.Error("ERR COUNT must be > 0")
	errAnyAlone       = resp.Error("ERR the ANY argument requires COUNT argument")
)

// A query is a search as a command gives it.
type query struct {
	form   form
	places object.SortedSet // zero if the key is missing

	fromMember, fromPoint bool
	centre                geohash.Point
	byRadius, byBox       bool
	width, height         float64 // in meters; the radius is a width
	unit                  float64 // in meters

	order order
	count int // 0 for all
	any   bool

	withDistance, withHash, withPlace bool
	destination                       int // its argument's index, or 0
	storeDistance                     bool
}

func (q *query) parse(c *command.Call) (err error) {
	i := q.form.source + 1
	switch q.form.lead {
	case pointAndRadius:
		if q.centre, err = parsePoint(c, i); err == nil {
			err = q.parseRadius(c, i+2)
		}
		i += 4
	case memberAndRadius:
		if err = q.parseMember(c, i); err == nil && q.places.Exists() {
			err = q.parseRadius(c, i+1)
		}
		i += 3
	case onlyOptions:
		q.destination = q.form.source - 1
	}
	for i < len(c.Args) && err == nil {
		var used int
		used, err = q.parseOption(c, i)
		i += 1 + used
	}
	if err != nil {
		return err
	}
	return q.check(c)
}

// parseOption reads the option at i, and returns how many arguments it takes.
func (q *query) parseOption(c *command.Call, i int) (used int, err error) {
	left, shaped := len(c.Args)-1-i, q.form.lead == onlyOptions
	switch {
	case c.Is(i, "withdist"):
		q.withDistance = true
	case c.Is(i, "withhash"):
		q.withHash = true
	case c.Is(i, "withcoord"):
		q.withPlace = true
	case c.Is(i, "any"):
		q.any = true
	case c.Is(i, "asc"):
		q.order = nearestFirst
	case c.Is(i, "desc"):
		q.order = farthestFirst
	case c.Is(i, "count") && left >= 1:
		return 1, q.parseCount(c, i+1)
	case shaped:
		return q.parseShapeOption(c, i, left)
	case (c.Is(i, "store") || c.Is(i, "storedist")) && left >= 1 && q.form.stores:
		q.destination, q.storeDistance = i+1, c.Is(i, "storedist")
		return 1, nil
	default:
		return 0, command.ErrSyntax
	}
	return 0, nil
}

// parseShapeOption is parseOption for what only GEOSEARCH and GEOSEARCHSTORE take.
func (q *query) parseShapeOption(c *command.Call, i, left int) (used int, err error) {
	switch {
	case c.Is(i, "storedist") && q.form.stores:
		q.storeDistance = true
		return 0, nil
	case c.Is(i, "frommember") && left >= 1 && !q.fromPoint:
		return 1, q.parseMember(c, i+1)
	case c.Is(i, "fromlonlat") && left >= 2 && !q.fromMember:
		q.fromPoint = true
		q.centre, err = parsePoint(c, i+1)
		return 2, err
	case c.Is(i, "byradius") && left >= 2 && !q.byBox:
		return 2, q.parseRadius(c, i+1)
	case c.Is(i, "bybox") && left >= 3 && !q.byRadius:
		return 3, q.parseBox(c, i+1)
	}
	return 0, command.ErrSyntax
}

func (q *query) parseCount(c *command.Call, i int) error {
	count, err := c.Int(i)
	if err == nil && count <= 0 {
		return errCount
	}
	q.count = int(count)
	return err
}

func (q *query) parseMember(c *command.Call, i int) error {
	q.fromMember = true
	if !q.places.Exists() {
		return nil
	}
	score, found := q.places.Score(c.Args[i])
	if !found {
		return errNoMember
	}
	q.centre = placeOf(score)
	return nil
}

func (q *query) parseRadius(c *command.Call, i int) (err error) {
	radius, ok := number.ParseFloat(c.Args[i])
	switch {
	case !ok:
		return errRadius
	case radius < 0:
		return errNegativeRadius
	}
	q.unit, err = parseUnit(c, i+1)
	q.byRadius, q.width = true, radius*q.unit
	return err
}

func (q *query) parseBox(c *command.Call, i int) (err error) {
	width, okWidth := number.ParseFloat(c.Args[i])
	height, okHeight := number.ParseFloat(c.Args[i+1])
	switch {
	case !okWidth:
		return errWidth
	case !okHeight:
		return errHeight
	case width < 0 || height < 0:
		return errNegativeBox
	}
	q.unit, err = parseUnit(c, i+2)
	q.byBox, q.width, q.height = true, width*q.unit, height*q.unit
	return err
}

// check refuses options that do not go together.
func (q *query) check(c *command.Call) error {
	const incompatible = " is not compatible with WITHDIST, WITHHASH and WITHCOORD options"
	switch shaped := q.form.lead == onlyOptions; {
	case q.destination != 0 && q.extras() > 0 && shaped:
		return resp.Error("ERR GEOSEARCHSTORE" + incompatible)
	case q.destination != 0 && q.extras() > 0:
		return resp.Error("ERR STORE option in GEORADIUS" + incompatible)
	case shaped && !q.fromMember && !q.fromPoint:
		return resp.Errorf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", c.Args[0])
	case shaped && !q.byRadius && !q.byBox:
		return resp.Errorf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", c.Args[0])
	case q.any && q.count == 0:
		return errAnyAlone
	}
	return nil
}

// extras counts what the reply gives besides each member.
func (q *query) extras() (n int) {
	for _, asked := range [...]bool{q.withDistance, q.withHash, q.withPlace} {
		if asked {
			n++
		}
	}
	return n
}

// run returns the matches that the query asks for, in order.
func (q *query) run(f *finder) []match {
	shape := geohash.Circle(q.centre, q.width)
	if q.byBox {
		shape = geohash.Box(q.centre, q.width, q.height)
	}
	order, found, kept := q.order, math.MaxInt, math.MaxInt
	switch {
	case q.any:
		found = q.count
	case q.count > 0:
		if kept = q.count; order == unsorted {
			order = nearestFirst
		}
	}
	f.find(q.places, &shape, found)
	return order.first(f.matches, kept)
}
