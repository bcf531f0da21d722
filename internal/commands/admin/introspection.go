package admin

import (
	"slices"
	"strings"

	"goredis/internal/command"
	"goredis/internal/glob"
	"goredis/internal/resp"
)

type introspection struct{ table *command.Table }

// Introspection returns COMMAND, which describes the table.
func Introspection(table *command.Table) command.Family {
	const flags = command.Loading | command.Stale
	f, unordered := introspection{table}, []string{"nondeterministic_output_order"}
	return command.Family{Group: group, Categories: command.ConnectionCategory, Specs: []*command.Spec{{
		Name: "command", Arity: -1, Summary: "Describes every command.", Flags: flags, Tips: unordered, Run: f.info,
		Subcommands: []*command.Spec{
			&command.Help,
			{
				Name: "count", Summary: "Returns the number of commands.", Flags: flags,
				Run: func(c *command.Call) error { return c.Reply.Int(len(f.named(nil))) },
			},
			{
				Name: "info", Syntax: "[command-name [command-name ...]]", Summary: "Returns the arity, flags and keys of commands.",
				Flags: flags, Tips: unordered, Run: f.info,
			},
			{
				Name: "docs", Syntax: "[command-name [command-name ...]]", Summary: "Returns the summary and arguments of commands.",
				Flags: flags, Tips: unordered, Run: f.docs,
			},
			{
				Name: "list", Syntax: "[FILTERBY <MODULE module-name | ACLCAT category | PATTERN pattern>]", Summary: "Returns the names of commands.",
				Flags: flags, Tips: unordered, Run: f.list,
			},
			{Name: "getkeys", Syntax: "command [arg [arg ...]]", Summary: "Returns the keys of a request.", Flags: flags, Run: f.getKeys},
			{
				Name: "getkeysandflags", Syntax: "command [arg [arg ...]]", Summary: "Returns the keys of a request, and what it does to each.",
				Flags: flags, Run: f.getKeys,
			},
		},
	}}}
}

// named returns the commands with these names, nil for an unknown one; or all if there are no names.
func (f introspection) named(names [][]byte) []*command.Command {
	var commands []*command.Command
	for _, name := range names {
		commands = append(commands, f.table.Named(string(name)))
	}
	if len(names) == 0 {
		for _, c := range f.table.All() {
			if c.Parent == nil && f.table.Named(c.FullName) == c {
				commands = append(commands, c)
			}
		}
	}
	return commands
}

func (f introspection) info(c *command.Call) error {
	commands := f.named(c.Args[min(2, len(c.Args)):])
	c.Reply.Array(len(commands))
	for _, cmd := range commands {
		writeInfo(c.Reply, cmd)
	}
	return nil
}

func (f introspection) docs(c *command.Call) error {
	writeDocs(c.Reply, slices.DeleteFunc(f.named(c.Args[2:]), func(cmd *command.Command) bool { return cmd == nil }))
	return nil
}

func (f introspection) list(c *command.Call) error {
	var wanted func(cmd *command.Command) bool
	switch filtered := len(c.Args) == 5 && c.Is(2, "filterby"); {
	case len(c.Args) == 2:
		wanted = func(*command.Command) bool { return true }
	case filtered && c.Is(3, "module"):
		wanted = func(*command.Command) bool { return false }
	case filtered && c.Is(3, "aclcat"):
		wanted = func(cmd *command.Command) bool {
			return slices.Contains(cmd.Categories.Names(), strings.ToLower(string(c.Args[4])))
		}
	case filtered && c.Is(3, "pattern"):
		wanted = func(cmd *command.Command) bool { return glob.MatchFold(c.Args[4], []byte(cmd.FullName)) }
	default:
		return command.ErrSyntax
	}
	var names []string
	for _, top := range f.named(nil) {
		for _, cmd := range append([]*command.Command{top}, top.Children...) {
			if wanted(cmd) {
				names = append(names, cmd.FullName)
			}
		}
	}
	return c.Reply.Strings(names...)
}

func (f introspection) getKeys(c *command.Call) error {
	args := c.Args[2:]
	cmd := f.table.Lookup(args)
	switch {
	case cmd == nil:
		return resp.Error("ERR Invalid command specified")
	case !slices.ContainsFunc(cmd.Spec.Keys, func(k command.KeySpec) bool { return k.Flags&command.NotKey == 0 }):
		return resp.Error("ERR The command has no key arguments")
	case !cmd.Accepts(len(args)):
		return resp.Error("ERR Invalid number of arguments specified for command")
	}
	refs, ok := cmd.Keys(args, nil)
	if !ok {
		refs = nil
	}
	if len(refs) == 0 && !cmd.Is(command.NoMandatoryKeys) {
		return resp.Error("ERR Invalid arguments specified for command")
	}
	withFlags := c.Is(1, "getkeysandflags")
	c.Reply.Array(len(refs))
	for _, ref := range refs {
		if withFlags {
			c.Reply.Array(2)
		}
		c.Reply.Bulk(args[ref.Index])
		if withFlags {
			writeWords(c.Reply, "", ref.Flags.Names())
		}
	}
	return nil
}
