// Package scripts holds the commands that run and manage Lua scripts and functions.
package scripts

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/scripting"
)

const (
	errTooManyKeys  = resp.Error("ERR Number of keys can't be greater than number of args")
	errNegativeKeys = resp.Error("ERR Number of keys can't be negative")
)

type family struct{ engine *scripting.Engine }

// Family returns the commands.
func Family(engine *scripting.Engine) command.Family {
	f := family{engine}
	eval := runner("eval", "script", "Runs a Lua script.", f.eval, sourceFlags)
	evalSHA := runner("evalsha", "sha1", "Runs a cached Lua script, named by its digest.", f.evalSHA, f.digestFlags)
	fcall := runner("fcall", "function", "Runs a function.", f.fcall, f.functionFlags)
	return command.Family{Group: "scripting", Categories: command.ScriptingCategory, Specs: []*command.Spec{
		eval, readOnly(eval), evalSHA, readOnly(evalSHA), fcall, readOnly(fcall), f.script(), f.function(),
	}}
}

type flagAdjuster = func(args [][]byte, flags command.Flags) command.Flags

func runner(name, subject, summary string, run func(*command.Call) error, adjust flagAdjuster) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: subject + " numkeys [key [key ...]] [arg [arg ...]]", Summary: summary,
		Flags: command.NoScript | command.Stale | command.SkipMonitor | command.NoMandatoryKeys | command.MayReplicate | command.Long,
		Keys:  command.KeysCountedAt(2, command.Update|command.Access),
		Run:   run, AdjustFlags: adjust,
	}
}

func readOnly(writer *command.Spec) *command.Spec {
	spec := *writer
	spec.Name, spec.Summary = spec.Name+"_ro", spec.Summary+" It may not write."
	spec.Flags = spec.Flags&^command.MayReplicate | command.ReadOnly
	spec.Keys = command.KeysCountedAt(2, command.Read)
	return &spec
}

func keyCount(c *command.Call) (int, error) {
	count, err := c.Int(2)
	switch {
	case err != nil:
		return 0, err
	case count > int64(len(c.Args)-3):
		return 0, errTooManyKeys
	case count < 0:
		return 0, errNegativeKeys
	}
	return int(count), nil
}

// onAllShards returns the tips for a command that a cluster client sends everywhere.
func onAllShards(responsePolicy string) []string {
	return []string{"request_policy:all_shards", "response_policy:" + responsePolicy}
}

func (f family) kill(kind scripting.Kind, what string) *command.Spec {
	return &command.Spec{
		Name: "kill", Summary: "Ends the running " + what + ", unless it has written.",
		Flags: command.NoScript | command.AllowBusy, Tips: onAllShards("one_succeeded"),
		Run: func(c *command.Call) error {
			if err := f.engine.Kill(kind); err != nil {
				return err
			}
			return c.Reply.OK()
		},
	}
}

// hasFlushOption reports whether a FLUSH has no option or one that it knows.
// Either way the memory goes back through Go's collector.
func hasFlushOption(c *command.Call) bool {
	return len(c.Args) == 2 || len(c.Args) == 3 && (c.Is(2, "sync") || c.Is(2, "async"))
}

// AllowAllCommands returns the DEBUG subcommand that lets scripts call DEBUG and its like.
func AllowAllCommands(engine *scripting.Engine) *command.Spec {
	return &command.Spec{
		Name: "set-disable-deny-scripts", Syntax: "<0 | 1>", Summary: "Lets scripts call administrative commands.",
		Run: func(c *command.Call) error {
			engine.AllowAllCommands = !c.Is(2, "0")
			return c.Reply.OK()
		},
	}
}
