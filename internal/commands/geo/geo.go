// Package geo holds the commands that keep places in a sorted set, with their
// geohashes as scores.
package geo

import (
	"math"
	"slices"
	"strconv"

	"goredis/internal/command"
	"goredis/internal/commands/zsets"
	"goredis/internal/geohash"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const errUnit = resp.Error("ERR unsupported unit provided. please use M, KM, FT, MI")

// Family returns the geo commands.
func Family() command.Family {
	specs := append([]*command.Spec{&geoadd, &geopos, &geohashSpec, &geodist}, searchSpecs(new(finder))...)
	return command.Family{Group: "geo", Categories: command.GeoCategory, Specs: specs}
}

var geoadd = command.Spec{
	Name: "geoadd", Syntax: "key [NX | XX] [CH] longitude latitude member [longitude latitude member ...]",
	Summary: "Sets the places of members, adding those that are new.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Update),
	Foresee: foreseeAdd, Run: add,
}

// foreseeAdd looks at the last place, which no options come after.
func foreseeAdd(f *object.Forecast, value object.Object, args [][]byte) {
	var p geohash.Point
	if f.WantsSearches(value) {
		p.Longitude, _ = number.ParseFloat(args[len(args)-3])
		p.Latitude, _ = number.ParseFloat(args[len(args)-2])
	}
	if p.Valid() {
		f.Addition(value, args[len(args)-1], float64(geohash.Encode(p)), false)
	}
}

func add(c *command.Call) error {
	var a zsets.Addition
	first := 2
	for ; c.Is(first, "nx") || c.Is(first, "xx") || c.Is(first, "ch"); first++ {
		a.OnlyNew = a.OnlyNew || c.Is(first, "nx")
		a.OnlyExisting = a.OnlyExisting || c.Is(first, "xx")
		a.CountUpdates = a.CountUpdates || c.Is(first, "ch")
	}
	if left := len(c.Args) - first; left == 0 || left%3 != 0 || a.OnlyNew && a.OnlyExisting {
		return command.ErrSyntax
	}
	var storage [16]float64
	scores := slices.Grow(storage[:0], (len(c.Args)-first)/3)
	for i := first; i < len(c.Args); i += 3 {
		p, err := parsePoint(c, i)
		if err != nil {
			return err
		}
		scores = append(scores, float64(geohash.Encode(p)))
	}
	changed, err := a.Apply(c, scores, c.Args[first+2:], 3)
	if changed && c.EffectsWanted() {
		effect := c.Rewrite("ZADD").Bytes(c.Args[1:first]...)
		for i := first; i < len(c.Args); i += 3 {
			p, _ := parsePoint(c, i)
			effect.Int(int64(geohash.Encode(p))).Bytes(c.Args[i+2])
		}
	}
	return err
}

var geopos = command.Spec{
	Name: "geopos", Syntax: "key [member [member ...]]",
	Summary: "Returns the longitudes and latitudes of members.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		return zsets.ReplyPerMember(c, func(score float64) { writePlace(c.Reply, score) }, func() { c.Reply.NullArray() })
	},
}

var geohashSpec = command.Spec{
	Name: "geohash", Syntax: "key [member [member ...]]",
	Summary: "Returns the places of members as standard geohash strings.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		return zsets.ReplyPerMember(c, func(score float64) {
			text := geohash.Text(placeOf(score))
			c.Scratch = append(c.Scratch[:0], text[:]...)
			c.Reply.Bulk(c.Scratch)
		}, func() { c.Reply.Null() })
	},
}

var geodist = command.Spec{
	Name: "geodist", Syntax: "key member1 member2 [M | KM | FT | MI]",
	Summary: "Returns the distance between two members.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Foresee: func(f *object.Forecast, value object.Object, args [][]byte) {
		f.Member(value, args[2])
		f.Member(value, args[3])
	},
	Run: func(c *command.Call) (err error) {
		unit := 1.0
		if len(c.Args) > 5 {
			return command.ErrSyntax
		}
		if len(c.Args) == 5 {
			if unit, err = parseUnit(c, 4); err != nil {
				return err
			}
		}
		z, found, err := c.DB.SortedSet(c.Args[1])
		if !found {
			return c.Reply.NullOr(err)
		}
		var scores [2]float64
		if z.Scores(c.Args[2:4], scores[:]); math.IsNaN(scores[0]) || math.IsNaN(scores[1]) {
			return c.Reply.Null()
		}
		return c.Reply.Bulk(printDistance(c, geohash.Distance(placeOf(scores[0]), placeOf(scores[1]))/unit))
	},
}

func placeOf(score float64) geohash.Point { return geohash.Decode(geohash.FromScore(score)) }

// parsePoint reads a longitude and a latitude from argument i on.
func parsePoint(c *command.Call, i int) (p geohash.Point, err error) {
	if p.Longitude, err = c.Float(i); err != nil {
		return p, err
	}
	if p.Latitude, err = c.Float(i + 1); err != nil || p.Valid() {
		return p, err
	}
	return p, resp.Errorf("ERR invalid longitude,latitude pair %s,%s", sixDecimals(p.Longitude), sixDecimals(p.Latitude))
}

func sixDecimals(f float64) []byte {
	if math.IsInf(f, 0) {
		return number.AppendFloat(nil, f)
	}
	return strconv.AppendFloat(nil, f, 'f', 6, 64)
}

// parseUnit returns the length in meters of the unit that argument i names.
func parseUnit(c *command.Call, i int) (float64, error) {
	switch {
	case c.Is(i, "m"):
		return 1, nil
	case c.Is(i, "km"):
		return 1000, nil
	case c.Is(i, "ft"):
		return 0.3048, nil
	case c.Is(i, "mi"):
		return 1609.34, nil
	}
	return 0, errUnit
}

func writePlace(w *resp.Writer, score float64) {
	p := placeOf(score)
	w.Array(2)
	w.Double(p.Longitude)
	w.Double(p.Latitude)
}

// printDistance prints a distance with four decimals into the call's scratch.
func printDistance(c *command.Call, distance float64) []byte {
	const one = 10_000
	scaled := int64(math.RoundToEven(distance * one))
	text := number.AppendInt(c.Scratch[:0], scaled/one)
	// A leading 1 keeps the zeros after it, and gives its place to the point.
	c.Scratch = number.AppendInt(text, one+scaled%one)
	c.Scratch[len(text)] = '.'
	return c.Scratch
}
