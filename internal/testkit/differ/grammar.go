package differ

import (
	"slices"
	"strings"

	"goredis/internal/command"
)

// sentence returns a request for the rule's command. Most follow its syntax, and some are then damaged.
func (g *generator) sentence(r rule) []string {
	g.rule, g.args = r, strings.Split(strings.ToUpper(r.FullName), "|")
	// One count serves all repetitions, so that numkeys, keys and weights agree.
	g.repeats = pick(g, 1, 1, 1, 2, 2, 3, 4)
	if weight(r.Command) > 1 && g.percent(10) && r.Group != "stream" {
		g.repeats = pick(g, 8, 8, 8, 20, 20, 20, 20, 130, 130, 520)
	}
	names := len(g.args)
	g.expandAll(r.terms)
	for g.percent(12) {
		g.damage(names)
	}
	return g.args
}

func (g *generator) expandAll(terms []command.Term) {
	for _, term := range terms {
		if term.Optional && !g.percent(35) {
			continue
		}
		times := 1
		if term.Repeated {
			times = g.repeats
		}
		for range times {
			g.expand(term)
		}
	}
}

func (g *generator) expand(term command.Term) {
	switch term.Kind {
	case command.ValueTerm:
		g.args = append(g.args, g.value(term.Word))
	case command.KeywordTerm:
		word := term.Word
		if g.percent(5) {
			word = strings.ToLower(word)
		}
		g.args = append(g.args, word)
	case command.SequenceTerm:
		g.expandAll(term.Terms)
	case command.ChoiceTerm:
		g.expandAll([]command.Term{pick(g, term.Terms...)})
	}
}

// damage makes one mistake in the arguments that follow the command's names.
func (g *generator) damage(names int) {
	gap := names + g.IntN(len(g.args)-names+1)
	if len(g.args) == names {
		g.args = append(g.args, g.oddValue())
		return
	}
	at, other := names+g.IntN(len(g.args)-names), names+g.IntN(len(g.args)-names)
	switch g.IntN(8) {
	case 0:
		g.args = slices.Delete(g.args, at, at+1)
	case 1:
		g.args = slices.Insert(g.args, gap, pick(g, g.args[at], g.oddValue()))
	case 2:
		g.args[at], g.args[other] = g.args[other], g.args[at]
	case 3, 4:
		g.args[at] = g.oddValue()
	default: // an option once more, out of place, or beside its rival
		if len(g.rule.terms) > 0 {
			gap = pick(g, gap, len(g.args))
			rest := slices.Clone(g.args[gap:])
			g.args = g.args[:gap]
			g.expand(pick(g, g.rule.terms...))
			g.args = append(g.args, rest...)
		}
	}
}
