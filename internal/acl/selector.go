package acl

import (
	"strings"

	"goredis/internal/command"
)

// Selector is one set of permissions.
type Selector struct {
	commands       commands
	keys, channels patterns
}

// Commands returns the rules for the selector's commands.
func (s *Selector) Commands() string { return s.commands.describe() }

// Keys returns the rules for the selector's keys.
func (s *Selector) Keys() string { return s.keys.describe("~") }

// Channels returns the rules for the selector's channels.
func (s *Selector) Channels() string { return s.channels.describe("&") }

func (s *Selector) describe() string {
	channels := s.Channels()
	if !s.channels.all {
		channels = "resetchannels " + channels // whatever acl-pubsub-default says when it is read back
	}
	return strings.Join(fields(s.Keys()+" "+channels+" "+s.Commands()), " ")
}

func (s *Selector) clone() Selector {
	return Selector{s.commands.clone(), s.keys.clone(), s.channels.clone()}
}

func (s *Selector) allowsEverything() bool {
	return s.keys.all && s.channels.all && s.commands.base && len(s.commands.rules) == 0
}

// apply takes one rule. After an error the selector is of no use.
func (s *Selector) apply(table *command.Table, rule string) error {
	switch word := lower(rule); {
	case word == "allkeys" || word == "~*" || word == "resetkeys":
		s.keys = patterns{all: word != "resetkeys"}
	case word == "allchannels" || word == "&*" || word == "resetchannels":
		s.channels = patterns{all: word != "resetchannels"}
	case word == "allcommands" || word == "+@all":
		s.commands = commands{base: true}
	case word == "nocommands" || word == "-@all":
		s.commands = commands{}
	case word == "":
		return errSyntax
	case word[0] == '+' || word[0] == '-':
		return s.commands.apply(table, word)
	case word[0] == '~' || word[0] == '%':
		return s.addKeys(rule)
	case word[0] == '&' && s.channels.all:
		return errAfterAllChannels
	case word[0] == '&' && !hasSpaces(rule):
		s.channels.add(rule[1:], both)
	default:
		return errSyntax
	}
	return nil
}

func (s *Selector) addKeys(rule string) error {
	prefix, text, _ := strings.Cut(rule, "~")
	grants := map[string]rights{"": both, "%r": reading, "%w": writing, "%rw": both, "%wr": both}[lower(prefix)]
	switch {
	case s.keys.all:
		return errAfterAllKeys
	case grants == 0 || hasSpaces(text):
		return errSyntax
	}
	s.keys.add(text, grants)
	return nil
}
