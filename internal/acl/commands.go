package acl

import (
	"maps"
	"slices"
	"strings"

	"goredis/internal/command"
)

// commands are the commands of a selector.
type commands struct {
	base  bool     // whether the rules start from +@all
	rules []string // since then, without those that a later one overrides

	// What follows from the rules, by command ID. allowed is nil while there are none.
	allowed   []bool
	firstArgs map[int][]string // with which a forbidden command is allowed, as by "+select|0"
}

func (s *commands) clone() commands {
	return commands{s.base, slices.Clone(s.rules), slices.Clone(s.allowed), maps.Clone(s.firstArgs)}
}

func (s *commands) allow(cmd *command.Command, args [][]byte) bool {
	if s.allowed == nil && s.base || s.allowed != nil && s.allowed[cmd.ID] || cmd.Is(command.NoAuth) {
		return true
	}
	return len(args) > 1 && slices.ContainsFunc(s.firstArgs[cmd.ID], func(word string) bool { return command.Is(args[1], word) })
}

// apply takes a rule in lower case that starts with + or -.
func (s *commands) apply(table *command.Table, rule string) error {
	allowed, name := rule[0] == '+', rule[1:]
	if s.allowed == nil {
		s.allowed, s.firstArgs = slices.Repeat([]bool{s.base}, len(table.All())), map[int][]string{}
	}
	targets, known := InCategory(table, strings.TrimPrefix(name, "@"))
	if cmd := declared(table, name); cmd != nil {
		targets = []*command.Command{cmd}
	} else if !known || name[0] != '@' {
		if err := s.allowFirstArg(table, rule); err != nil {
			return err
		}
		targets = nil
	}
	for _, cmd := range targets {
		s.allowed[cmd.ID] = allowed
		delete(s.firstArgs, cmd.ID)
		for _, child := range cmd.Children {
			s.allowed[child.ID] = allowed
		}
	}
	s.rules = append(slices.DeleteFunc(s.rules, func(old string) bool {
		rest, ok := strings.CutPrefix(old[1:], name)
		return ok && (rest == "" || rest[0] == '|')
	}), rule)
	return nil
}

func (s *commands) allowFirstArg(table *command.Table, rule string) error {
	name, arg, found := strings.CutLast(rule[1:], "|")
	if rule[0] != '+' || !found {
		return errUnknownName
	}
	switch cmd := declared(table, name); {
	case cmd == nil:
		return errUnknownName
	case cmd.Parent != nil:
		return errSubcommandArg
	case arg == "" || hasSpaces(arg):
		return errSyntax
	case cmd.Children != nil:
		return errUnknownName
	case !slices.Contains(s.firstArgs[cmd.ID], arg):
		s.firstArgs[cmd.ID] = append(slices.Clip(s.firstArgs[cmd.ID]), arg) // clones share the old slice
	}
	return nil
}

func (s *commands) describe() string {
	base := "-@all"
	if s.base {
		base = "+@all"
	}
	return strings.Join(append([]string{base}, s.rules...), " ")
}

// declared finds a command by its own name, which rename-command does not change for rules.
func declared(table *command.Table, name string) *command.Command {
	for _, cmd := range table.All() {
		if cmd.FullName == name {
			return cmd
		}
	}
	return nil
}

// InCategory returns the commands and subcommands of a category, and whether there is such a one.
func InCategory(table *command.Table, name string) (members []*command.Command, known bool) {
	bit := slices.Index(command.AllCategories.Names(), lower(name))
	for _, cmd := range table.All() {
		if bit >= 0 && cmd.Categories&(1<<bit) != 0 {
			members = append(members, cmd)
		}
	}
	return members, bit >= 0
}
