package command

import "strings"

// Help is the HELP subcommand of any container. It lists its siblings' syntax and summaries.
var Help = Spec{
	Name: "help", Summary: "Lists the subcommands.", Flags: Loading | Stale,
	Run: func(c *Call) error {
		parent := c.Command.Parent
		specs := make([]*Spec, len(parent.Children))
		for i, child := range parent.Children {
			specs[i] = child.Spec
		}
		return c.ReplyHelp(parent.FullName, specs)
	},
}

// ReplyHelp lists the subcommands of the named command.
func (c *Call) ReplyHelp(name string, subcommands []*Spec) error {
	c.Reply.Array(1 + 2*len(subcommands))
	c.Reply.Status(strings.ToUpper(name) + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:")
	for _, spec := range subcommands {
		c.Reply.Status(strings.TrimSpace(strings.ToUpper(spec.Name) + " " + spec.Syntax))
		c.Reply.Status("    " + spec.Summary)
	}
	return nil
}
