package admin

import (
	"time"

	"goredis/internal/command"
	"goredis/internal/resp"
)

const errDebugOff = resp.Error(`ERR DEBUG command not allowed. If the enable-debug-command option is set to "local", ` +
	`you can run it from a local connection, otherwise you need to set this option in the configuration file, and then restart the server.`)

// Debug serves DEBUG. Each subsystem adds its own subcommands, which as in
// Redis are not in the command table.
type Debug struct {
	Access      Access
	subcommands command.Table
	specs       []*command.Spec
}

// NewDebug returns a DEBUG with the subcommands that need no subsystem.
func NewDebug() *Debug {
	d := new(Debug)
	d.Add(
		&command.Spec{
			Name: "help", Summary: command.Help.Summary,
			Run: func(c *command.Call) error { return c.ReplyHelp("debug", d.specs) },
		},
		&command.Spec{
			Name: "sleep", Syntax: "seconds", Summary: "Stops the whole server for a time.",
			Run: func(c *command.Call) error {
				seconds, err := c.Float(2)
				if err != nil {
					return err
				}
				time.Sleep(time.Duration(seconds * float64(time.Second)))
				return c.Reply.OK()
			},
		},
	)
	return d
}

// Add registers subcommands. Their arguments start at index 2.
func (d *Debug) Add(specs ...*command.Spec) {
	d.subcommands.Add(command.Family{Specs: specs})
	d.specs = append(d.specs, specs...)
}

// Family returns the command.
func (d *Debug) Family() command.Family {
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "debug", Syntax: "subcommand [arg [arg ...]]", Summary: "Reaches into the server, for tests. It is off by default.",
		Flags: command.Admin | command.NoScript | command.Loading | command.Stale,
		Run: func(c *command.Call) error {
			if !d.Access.Allows(c.Client) {
				return errDebugOff
			}
			sub := d.subcommands.Lookup(c.Args[1:])
			if sub == nil || !sub.Accepts(len(c.Args)-1) {
				return c.SubcommandSyntaxError()
			}
			c.Rewritten = true // what it changes is not for replicas
			return sub.Run(c)
		},
	}}}
}
