package config

import (
	"errors"
	"strings"
)

// Setting is one declared setting. Its methods chain onto the declaration.
type Setting struct {
	registry *Registry
	name     string
	initial  string
	get      func() string // nil for a directive, which CONFIG GET and SET do not know
	set      func(words []string) error
	lines    func() [][]string // what CONFIG REWRITE writes, when that is not simply the value
	onChange func() error

	manyWords     bool // the value is a list of words, however it was quoted
	repeatable    bool
	immutable     bool
	protected     bool
	secret        bool
	reapplied     bool
	hidden        bool
	alwaysWritten bool
	foreign       bool // from the tables in foreign.go
	inert         bool // foreign, and accepted without effect

	overridden bool // a flag that has yet to be applied will replace the value
	wasSet     bool
	loaded     []string // the words of a repeatable setting's earlier lines
}

// Alias gives the setting further names.
func (s *Setting) Alias(names ...string) *Setting {
	for _, name := range names {
		if old := s.registry.byName[name]; old != nil && !old.foreign {
			panic("config: " + name + " is declared twice")
		}
		s.registry.byName[name] = s
	}
	return s
}

// Immutable lets the setting be given only at startup.
func (s *Setting) Immutable() *Setting { s.immutable = true; return s }

// Protected lets only [Registry.SetTrusted] change the setting after startup.
func (s *Setting) Protected() *Setting { s.protected = true; return s }

// Secret marks the value as one to keep out of logs. See [Registry.IsSecret].
func (s *Setting) Secret() *Setting { s.secret = true; return s }

// Hidden makes CONFIG GET return the setting only for its exact name.
func (s *Setting) Hidden() *Setting { s.hidden = true; return s }

// Repeatable makes the lines of a [Registry.Custom] setting add up, as those of
// "save" do: the setter gets the words of all lines so far. An empty value starts afresh.
func (s *Setting) Repeatable() *Setting { s.repeatable = true; return s }

// AlwaysWritten makes CONFIG REWRITE write the setting even at its default.
func (s *Setting) AlwaysWritten() *Setting { s.alwaysWritten = true; return s }

// RewriteAs supplies the lines, without the name, that CONFIG REWRITE writes for the setting.
func (s *Setting) RewriteAs(lines func() [][]string) *Setting { s.lines = lines; return s }

// OnChange runs apply after CONFIG SET has changed the value, but not at startup.
// An apply that fails must leave things as they were. The whole CONFIG SET is
// then undone, and the hooks that had succeeded run again with the old values.
func (s *Setting) OnChange(apply func() error) *Setting { s.onChange = apply; return s }

// OnEverySet is [Setting.OnChange] that also runs when the value is set to what it was.
func (s *Setting) OnEverySet(apply func() error) *Setting {
	s.reapplied = true
	return s.OnChange(apply)
}

// WasSet reports whether the user gave a value, even one equal to the default.
func (s *Setting) WasSet() bool { return s.wasSet }

// assign sets the value from its one-string form, which get returns.
func (s *Setting) assign(value string) error { return s.set(s.split(value)) }

func (s *Setting) split(value string) []string {
	if s.manyWords {
		return strings.Fields(value)
	}
	return []string{value}
}

var errArgumentCount = errors.New("wrong number of arguments")

// load sets the value from the words after the name on a line or flag.
func (s *Setting) load(words []string) error {
	switch {
	case s.get == nil: // a directive judges its own words
	case len(words) == 0 && !s.repeatable || len(words) > 1 && !s.manyWords:
		return errArgumentCount
	default:
		words = s.split(strings.Join(words, " "))
	}
	if s.repeatable {
		if len(words) > 0 {
			words = append(s.loaded, words...)
		}
		s.loaded = words
	}
	s.wasSet = true
	return s.set(words)
}
