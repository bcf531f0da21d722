package command

import (
	"slices"
	"strings"
)

// TermKind is the form of a [Term].
type TermKind uint8

// The forms.
const (
	ValueTerm    TermKind = iota // key
	KeywordTerm                  // NX
	SequenceTerm                 // EX seconds
	ChoiceTerm                   // NX | XX
)

// Term is a part of a command's syntax.
type Term struct {
	Kind     TermKind
	Word     string
	Terms    []Term
	Optional bool
	Repeated bool
}

// ParseSyntax returns the terms of a [Spec.Syntax].
func ParseSyntax(syntax string) []Term {
	spaced := syntax
	for _, mark := range []string{"[", "]", "<", ">", "|"} { // a Replacer would take longer to build
		spaced = strings.ReplaceAll(spaced, mark, " "+mark+" ")
	}
	p := syntaxParser{strings.Fields(spaced)}
	terms := p.sequence()
	if len(p.words) > 0 {
		panic("command: malformed syntax: " + syntax)
	}
	return terms
}

type syntaxParser struct{ words []string }

func (p *syntaxParser) take() string {
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *syntaxParser) sequence() []Term {
	var terms []Term
	for len(p.words) > 0 && !slices.Contains([]string{"]", ">", "|"}, p.words[0]) {
		switch word := p.take(); {
		case word == "...":
			terms = []Term{grouped(terms)}
			terms[0].Repeated = true
		case word == "[" || word == "<":
			term := p.choice()
			term.Optional = term.Optional || word == "["
			terms = appendFolding(terms, term)
		case word == strings.ToUpper(word):
			terms = append(terms, Term{Kind: KeywordTerm, Word: word})
		default:
			terms = append(terms, Term{Kind: ValueTerm, Word: word})
		}
	}
	return terms
}

func (p *syntaxParser) choice() Term {
	options := []Term{grouped(p.sequence())}
	for p.take() == "|" {
		options = append(options, grouped(p.sequence()))
	}
	if len(options) == 1 {
		return options[0]
	}
	return Term{Kind: ChoiceTerm, Terms: options}
}

func grouped(terms []Term) Term {
	if len(terms) == 1 {
		return terms[0]
	}
	return Term{Kind: SequenceTerm, Terms: terms}
}

// appendFolding turns "a b [a b ...]" into one repeated term.
func appendFolding(terms []Term, term Term) []Term {
	if !term.Optional || !term.Repeated {
		return append(terms, term)
	}
	for n := 1; n <= len(terms); n++ {
		if sameWords(grouped(terms[len(terms)-n:]), term) {
			term.Optional = false
			return append(terms[:len(terms)-n:len(terms)-n], term)
		}
	}
	return append(terms, term)
}

func sameWords(a, b Term) bool {
	return a.Kind == b.Kind && a.Word == b.Word && slices.EqualFunc(a.Terms, b.Terms, sameWords)
}

// width returns the fewest arguments that fit the term, and whether no other number does.
func (t Term) width() (fewest int, exact bool) {
	fewest, exact = 1, true
	if t.Kind == SequenceTerm {
		fewest = 0
	}
	for i, inner := range t.Terms {
		n, innerExact := inner.width()
		exact = exact && innerExact
		switch {
		case t.Kind == SequenceTerm:
			fewest += n
		case i == 0:
			fewest = n
		default:
			exact = exact && n == fewest
			fewest = min(fewest, n)
		}
	}
	if t.Optional {
		return 0, false
	}
	return fewest, exact && !t.Repeated
}

// arityOf derives an arity from a syntax that follows so many names.
func arityOf(syntax string, names int) int {
	n, exact := Term{Kind: SequenceTerm, Terms: ParseSyntax(syntax)}.width()
	if exact {
		return names + n
	}
	return -names - n
}
