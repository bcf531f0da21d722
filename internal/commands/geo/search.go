package geo

import (
	"goredis/internal/command"
	"goredis/internal/commands/zsets"
	"goredis/object"
)

// lead is what a search command takes between its key and its options.
type lead uint8

const (
	onlyOptions lead = iota
	pointAndRadius
	memberAndRadius
)

// form is what sets the search commands apart.
type form struct {
	source int // the index of the key to search
	lead   lead
	stores bool
}

const (
	unitSyntax  = " <M | KM | FT | MI>"
	withSyntax  = " [WITHCOORD] [WITHDIST] [WITHHASH]"
	orderSyntax = " [ASC | DESC] [COUNT count [ANY]]"
	storeSyntax = " [STORE key | STOREDIST key]"
	areaSyntax  = " <FROMMEMBER member | FROMLONLAT longitude latitude>" +
		" <BYRADIUS radius" + unitSyntax + " | BYBOX width height" + unitSyntax + ">" + orderSyntax
	pointSyntax  = "key longitude latitude radius" + unitSyntax + withSyntax + orderSyntax
	memberSyntax = "key member radius" + unitSyntax + withSyntax + orderSyntax
)

func searchSpecs(f *finder) []*command.Spec {
	const writes = command.Write | command.DenyOOM
	source := command.KeyAt(1, command.Read)
	return []*command.Spec{{
		Name: "geosearch", Syntax: "key" + areaSyntax + withSyntax,
		Summary: "Returns the members within a circle or a box.",
		Flags:   command.ReadOnly, Keys: source, Foresee: foreseeSearch, Run: f.handler(form{source: 1}),
	}, {
		Name: "geosearchstore", Syntax: "destination source" + areaSyntax + " [STOREDIST]",
		Summary: "Stores the result of GEOSEARCH in a key.",
		Flags:   writes, Keys: command.KeyAt(1, command.Overwrite).And(command.KeyAt(2, command.Read)),
		Run: f.handler(form{source: 2, stores: true}),
	}, {
		Name: "georadius", Syntax: pointSyntax + storeSyntax,
		Summary: "Returns or stores the members within a distance of a point.",
		Flags:   writes, Keys: source.And(storeKeys(6)), Foresee: foreseeSearch, FindKeys: findStoreKeys(6),
		Run: f.handler(form{1, pointAndRadius, true}),
	}, {
		Name: "georadius_ro", Syntax: pointSyntax,
		Summary: "Returns the members within a distance of a point.",
		Flags:   command.ReadOnly, Keys: source, Foresee: foreseeSearch, Run: f.handler(form{1, pointAndRadius, false}),
	}, {
		Name: "georadiusbymember", Syntax: memberSyntax + storeSyntax,
		Summary: "Returns or stores the members within a distance of a member.",
		Flags:   writes, Keys: source.And(storeKeys(5)), Foresee: foreseeSearch, FindKeys: findStoreKeys(5),
		Run: f.handler(form{1, memberAndRadius, true}),
	}, {
		Name: "georadiusbymember_ro", Syntax: memberSyntax,
		Summary: "Returns the members within a distance of a member.",
		Flags:   command.ReadOnly, Keys: source, Foresee: foreseeSearch, Run: f.handler(form{1, memberAndRadius, false}),
	}}
}

func foreseeSearch(f *object.Forecast, value object.Object, _ [][]byte) { f.Listpack(value) }

func storeKeys(optionsAt int) command.Keys {
	return command.Keys{
		{Flags: command.Overwrite, Index: optionsAt, Keyword: "STORE", Step: 1},
		{Flags: command.Overwrite, Index: optionsAt, Keyword: "STOREDIST", Step: 1},
	}
}

// findStoreKeys names every destination given. A key specification finds only
// the first after each keyword, but it is the last that gets written, and ACL
// has to see that one.
func findStoreKeys(optionsAt int) func([][]byte, []command.KeyRef) []command.KeyRef {
	return func(args [][]byte, refs []command.KeyRef) []command.KeyRef {
		refs = append(refs, command.KeyRef{Index: 1, Flags: command.Read})
		for i := optionsAt; i+1 < len(args); i++ {
			if command.Is(args[i], "store") || command.Is(args[i], "storedist") {
				i++
				refs = append(refs, command.KeyRef{Index: i, Flags: command.Overwrite})
			}
		}
		return refs
	}
}

func (f *finder) handler(form form) func(*command.Call) error {
	return func(c *command.Call) (err error) {
		q := query{form: form}
		if q.places, _, err = c.DB.SortedSet(c.Args[form.source]); err != nil {
			return err
		}
		if err := q.parse(c); err != nil {
			return err
		}
		defer f.release()
		var matches []match
		if q.places.Exists() {
			matches = q.run(f)
		}
		if q.destination != 0 {
			return f.store(c, &q, matches)
		}
		return f.reply(c, &q, matches)
	}
}

func (f *finder) reply(c *command.Call, q *query, matches []match) error {
	c.Reply.Array(len(matches))
	extras := q.extras()
	for _, m := range matches {
		if extras > 0 {
			c.Reply.Array(1 + extras)
		}
		c.Reply.Bulk(f.member(m))
		if q.withDistance {
			c.Reply.Bulk(printDistance(c, m.distance/q.unit))
		}
		if q.withHash {
			c.Reply.Int64(int64(f.scores[m.index]))
		}
		if q.withPlace {
			writePlace(c.Reply, f.scores[m.index])
		}
	}
	return nil
}

func (f *finder) store(c *command.Call, q *query, matches []match) error {
	const perMember = 64
	if err := c.Afford(len(f.names) + perMember*len(matches)); err != nil {
		return err
	}
	result := object.NewSortedSet(c.DB.Env(), len(matches), 0)
	for _, m := range matches {
		score := f.scores[m.index]
		if q.storeDistance {
			score = m.distance / q.unit
		}
		result.Add(f.member(m), score, object.AddOptions{})
	}
	event := "georadiusstore"
	if q.form.lead == onlyOptions {
		event = "geosearchstore"
	}
	return zsets.Store(c, c.Args[q.destination], result, event)
}
