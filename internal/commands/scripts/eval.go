package scripts

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/scripting"
)

func sourceFlags(args [][]byte, flags command.Flags) command.Flags {
	return scripting.FlagsOfSource(args[1]).Adjust(flags)
}

func (f family) digestFlags(args [][]byte, flags command.Flags) command.Flags {
	return f.engine.Scripts.FlagsOf(args[1]).Adjust(flags)
}

func (f family) eval(c *command.Call) error {
	return f.runScript(c, f.engine.Scripts.Compile)
}

func (f family) evalSHA(c *command.Call) error {
	if len(c.Args[1]) != scripting.DigestLength {
		return scripting.ErrNoScript
	}
	return f.runScript(c, f.engine.Scripts.Find)
}

func (f family) runScript(c *command.Call, find func([]byte) (*scripting.Routine, error)) error {
	keys, err := keyCount(c)
	if err != nil {
		return err
	}
	script, err := find(c.Args[1])
	if err != nil {
		return err
	}
	return f.engine.Run(c, scripting.ScriptKind, script, keys)
}

func (f family) script() *command.Spec {
	onAllNodes := []string{"request_policy:all_nodes", "response_policy:all_succeeded"}
	return &command.Spec{Name: "script", Summary: "Manages Lua scripts.", Subcommands: []*command.Spec{
		{
			Name: "load", Syntax: "script", Summary: "Caches a script for EVALSHA, and returns its digest.",
			Flags: command.NoScript | command.Stale, Tips: onAllNodes, Run: f.loadScript,
		},
		{
			Name: "exists", Syntax: "sha1 [sha1 ...]", Summary: "Tells which digests name cached scripts.",
			Flags: command.NoScript, Tips: onAllShards("agg_logical_and"), Run: f.scriptsExist,
		},
		{
			Name: "flush", Syntax: "[ASYNC | SYNC]", Summary: "Empties the script cache.",
			Flags: command.NoScript, Tips: onAllNodes, Run: f.flushScripts,
		},
		{
			Name: "debug", Syntax: "<YES | SYNC | NO>", Summary: "Accepts only NO, as there is no debugger.",
			Flags: command.NoScript, Run: debugScripts,
		},
		f.kill(scripting.ScriptKind, "script"),
		&command.Help,
	}}
}

func (f family) loadScript(c *command.Call) error {
	script, err := f.engine.Scripts.Load(c.Args[2])
	if err != nil {
		return err
	}
	return c.Reply.BulkString(script.Name)
}

func (f family) scriptsExist(c *command.Call) error {
	c.Reply.Array(len(c.Args) - 2)
	for _, digest := range c.Args[2:] {
		c.Reply.Flag(f.engine.Scripts.Has(digest))
	}
	return nil
}

func (f family) flushScripts(c *command.Call) error {
	if !hasFlushOption(c) {
		return resp.Error("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
	}
	f.engine.FlushScripts()
	return c.Reply.OK()
}

func debugScripts(c *command.Call) error {
	switch {
	case c.Is(2, "no"):
		return c.Reply.OK()
	case c.Is(2, "yes") || c.Is(2, "sync"):
		return resp.Error("ERR the Lua debugger is not supported by goredis")
	}
	return resp.Error("ERR Use SCRIPT DEBUG YES/SYNC/NO")
}
