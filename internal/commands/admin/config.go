package admin

import (
	"goredis/internal/command"
	"goredis/internal/config"
	"goredis/internal/info"
	"goredis/internal/resp"
)

// Config serves CONFIG.
type Config struct {
	Settings *config.Registry
	Info     *info.Registry
	// Protected says who may change the settings that choose files.
	Protected Access
}

// Family returns the command.
func (f *Config) Family() command.Family {
	const flags = command.Admin | command.NoScript | command.Loading | command.Stale
	everyNode := []string{"request_policy:all_nodes", "response_policy:all_succeeded"}
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "config", Summary: "Reads and changes settings.",
		Subcommands: []*command.Spec{
			&command.Help,
			{Name: "get", Syntax: "parameter [parameter ...]", Summary: "Returns the settings that match the patterns.", Flags: flags, Run: f.get},
			{
				Name: "set", Syntax: "parameter value [parameter value ...]", Summary: "Changes all of the settings, or none.",
				Flags: flags, Tips: everyNode, Run: f.set, Redact: f.redact,
			},
			{Name: "rewrite", Summary: "Writes the settings in force into the config file.", Flags: flags, Tips: everyNode, Run: f.rewrite},
			{Name: "resetstat", Summary: "Zeroes the counters of INFO.", Flags: flags, Tips: everyNode, Run: f.resetStat},
		},
	}}}
}

func (f *Config) get(c *command.Call) error {
	pairs := f.Settings.Get(c.Words(2)...)
	c.Reply.Map(len(pairs) / 2)
	for _, text := range pairs {
		c.Reply.BulkString(text)
	}
	return nil
}

func (f *Config) set(c *command.Call) error {
	if len(c.Args)%2 != 0 {
		return command.ErrSyntax
	}
	set := f.Settings.Set
	if f.Protected.Allows(c.Client) {
		set = f.Settings.SetTrusted
	}
	if err := set(c.Words(2)...); err != nil {
		return resp.Error("ERR " + err.Error())
	}
	return c.Reply.OK()
}

func (f *Config) redact(args [][]byte) {
	for i := 3; i < len(args); i += 2 {
		if f.Settings.IsSecret(string(args[i-1])) {
			command.Hide(args[i : i+1])
		}
	}
}

func (f *Config) rewrite(c *command.Call) error {
	if err := f.Settings.Rewrite(); err != nil {
		return err
	}
	return c.Reply.OK()
}

func (f *Config) resetStat(c *command.Call) error {
	f.Info.Reset()
	return c.Reply.OK()
}
