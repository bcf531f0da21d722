package admin

import (
	"strings"

	"goredis/internal/command"
	"goredis/internal/resp"
)

func writeWords(w *resp.Writer, prefix string, words []string) {
	w.Set(len(words))
	for _, word := range words {
		w.Status(prefix + word)
	}
}

// writeMap writes alternating names and values, each value a string, an int or a function that writes it.
func writeMap(w *resp.Writer, pairs ...any) {
	w.Map(len(pairs) / 2)
	for _, item := range pairs {
		switch item := item.(type) {
		case string:
			w.BulkString(item)
		case int:
			w.Int(item)
		case func():
			item()
		}
	}
}

// writeInfo writes a command's entry in COMMAND INFO.
func writeInfo(w *resp.Writer, c *command.Command) {
	if c == nil {
		w.Null()
		return
	}
	w.Array(10)
	w.BulkString(c.FullName)
	w.Int(c.Arity)
	writeWords(w, "", c.Flags.Names())
	w.Int(c.FirstKey)
	w.Int(c.LastKey)
	w.Int(c.KeyStep)
	writeWords(w, "@", c.Categories.Names())
	w.Set(len(c.Spec.Tips))
	for _, tip := range c.Spec.Tips {
		w.BulkString(tip)
	}
	w.Set(len(c.Spec.Keys))
	for _, spec := range c.Spec.Keys {
		writeKeySpec(w, spec)
	}
	if len(c.Children) == 0 {
		w.Set(0)
		return
	}
	w.Array(len(c.Children))
	for _, child := range c.Children {
		writeInfo(w, child)
	}
}

func writeKeySpec(w *resp.Writer, k command.KeySpec) {
	typed := func(kind string, spec ...any) func() {
		return func() { writeMap(w, "type", kind, "spec", func() { writeMap(w, spec...) }) }
	}
	begin, find := typed("index", "index", k.Index), typed("range", "lastkey", k.Last, "keystep", k.Step, "limit", k.Limit)
	switch {
	case k.Keyword != "":
		begin = typed("keyword", "keyword", k.Keyword, "startfrom", k.Index)
	case k.Index == 0:
		begin, find = typed("unknown"), typed("unknown")
	case k.Counted:
		find = typed("keynum", "keynumidx", 0, "firstkey", 1, "keystep", k.Step)
	}
	writeMap(w, "flags", func() { writeWords(w, "", k.Flags.Names()) }, "begin_search", begin, "find_keys", find)
}

// writeDocs writes the map of COMMAND DOCS.
func writeDocs(w *resp.Writer, commands []*command.Command) {
	w.Map(len(commands))
	for _, c := range commands {
		w.BulkString(c.FullName)
		pairs := []any{"summary", c.Spec.Summary, "group", c.Group}
		if terms := command.ParseSyntax(c.Spec.Syntax); len(terms) > 0 {
			pairs = append(pairs, "arguments", func() { writeTerms(w, terms) })
		}
		if len(c.Children) > 0 {
			pairs = append(pairs, "subcommands", func() { writeDocs(w, c.Children) })
		}
		writeMap(w, pairs...)
	}
}

func writeTerms(w *resp.Writer, terms []command.Term) {
	w.Array(len(terms))
	for _, term := range terms {
		writeTerm(w, term)
	}
}

// splitToken parts "EX seconds" into a token and the term that it introduces, which
// is how COMMAND DOCS shows an option. Any other term has no token.
func splitToken(term command.Term) (token string, rest command.Term) {
	if term.Kind != command.SequenceTerm || term.Repeated || term.Terms[0].Kind != command.KeywordTerm {
		return "", term
	}
	rest = command.Term{Kind: command.SequenceTerm, Terms: term.Terms[1:]}
	if only := rest.Terms[0]; len(rest.Terms) == 1 && only.Kind != command.KeywordTerm && !only.Optional {
		rest = only
	}
	rest.Optional = term.Optional
	return term.Terms[0].Word, rest
}

func writeTerm(w *resp.Writer, term command.Term) {
	token, term := splitToken(term)
	var flags []string
	if term.Optional {
		flags = append(flags, "optional")
	}
	if term.Repeated {
		flags = append(flags, "multiple")
	}
	first := term
	for len(first.Terms) > 0 {
		first = first.Terms[0]
	}
	pairs := []any{"name", strings.ToLower(first.Word), "type"}
	switch term.Kind {
	case command.KeywordTerm:
		pairs = append(pairs, "pure-token", "token", term.Word)
	case command.SequenceTerm:
		pairs = append(pairs, "block")
	case command.ChoiceTerm:
		pairs = append(pairs, "oneof")
	default:
		kind := "string"
		if term.Word == "key" {
			kind = "key"
		}
		pairs = append(pairs, kind, "display_text", term.Word)
	}
	if token != "" {
		pairs = append(pairs, "token", token)
	}
	if len(flags) > 0 {
		pairs = append(pairs, "flags", func() { writeWords(w, "", flags) })
	}
	if len(term.Terms) > 0 {
		pairs = append(pairs, "arguments", func() { writeTerms(w, term.Terms) })
	}
	writeMap(w, pairs...)
}
