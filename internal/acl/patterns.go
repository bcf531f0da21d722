package acl

import (
	"maps"
	"slices"
	"strings"

	"goredis/internal/glob"
)

// rights are what a pattern grants, or a request needs.
type rights uint8

const (
	reading rights = 1 << iota
	writing
	both = reading | writing
)

type pattern struct {
	glob   []byte
	grants rights
}

// patterns are the keys or the channels of a selector.
type patterns struct {
	all    bool
	list   []pattern
	places map[string]int // in list
}

func (p *patterns) add(text string, grants rights) {
	if place, known := p.places[text]; known {
		p.list[place].grants |= grants
		return
	}
	if p.places == nil {
		p.places = map[string]int{}
	}
	p.places[text] = len(p.list)
	p.list = append(p.list, pattern{[]byte(text), grants})
}

func (p *patterns) clone() patterns {
	return patterns{p.all, slices.Clone(p.list), maps.Clone(p.places)}
}

// match reports whether one pattern grants all that is needed of a name.
func (p *patterns) match(name []byte, needs rights) bool {
	return p.all || slices.ContainsFunc(p.list, func(x pattern) bool { return x.grants&needs == needs && glob.Match(x.glob, name) })
}

// include is match for a name that is itself a pattern, and so must be listed as it is.
func (p *patterns) include(text []byte, needs rights) bool {
	place, known := p.places[string(text)]
	return p.all || known && p.list[place].grants&needs == needs
}

// describe returns the rules that add the patterns. sigil is ~ or &.
func (p *patterns) describe(sigil string) string {
	if p.all {
		return sigil + "*"
	}
	rules := make([]string, len(p.list))
	for i, x := range p.list {
		rules[i] = [...]string{reading: "%R", writing: "%W", both: ""}[x.grants] + sigil + string(x.glob)
		if rules[i] == "~*" && i < len(rules)-1 {
			rules[i] = "%RW~*" // no pattern may follow the short form
		}
	}
	return strings.Join(rules, " ")
}
