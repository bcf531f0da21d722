package admin

import (
	"strings"

	"goredis/internal/command"
	"goredis/internal/resp"
)

const noClusterSummary = "Is refused, as there is no cluster mode."

func refuseCluster(*command.Call) error {
	return resp.Error("ERR This instance has cluster support disabled")
}

// Standalone returns the commands for clusters and modules, which clients send to
// learn that the server has neither. Every subcommand is there for ACL rules to name.
func Standalone() []command.Family {
	const anyTime = command.Loading | command.Stale
	refused := func(name string, flags command.Flags) *command.Spec {
		return &command.Spec{
			Name: name, Summary: noClusterSummary, Flags: flags | command.Fast, Categories: command.ConnectionCategory, Run: refuseCluster,
		}
	}
	return []command.Family{
		{Group: "cluster", Specs: []*command.Spec{
			{Name: "cluster", Summary: noClusterSummary, Subcommands: clusterSubcommands()},
			refused("readonly", anyTime), refused("readwrite", anyTime), refused("asking", 0),
		}},
		{Group: group, Specs: []*command.Spec{{Name: "module", Summary: "Shows that there are no modules.", Subcommands: moduleSubcommands()}}},
	}
}

func clusterSubcommands() (specs []*command.Spec) {
	const (
		query   = command.Loading | command.Stale
		change  = command.Admin | command.Stale | command.NoAsyncLoading
		varying = "nondeterministic_output"
	)
	for _, like := range []struct {
		names string
		arity int
		flags command.Flags
		tips  string
	}{
		{"help myid", 2, query, ""},
		{"info links myshardid nodes shards slots", 2, query, varying},
		{"keyslot", 3, query, ""},
		{"slot-stats", -4, query, varying + " request_policy:all_shards"},
		{"count-failure-reports replicas slaves", 3, query | command.Admin, varying},
		{"countkeysinslot", 3, command.Stale, ""},
		{"getkeysinslot", 4, command.Stale, varying},
		{"flushslots saveconfig", 2, change, ""},
		{"bumpepoch", 2, change, varying},
		{"forget replicate set-config-epoch", 3, change, ""},
		{"failover", -2, change, ""},
		{"addslots delslots", -3, change, ""},
		{"syncslots", -3, change, varying},
		{"addslotsrange delslotsrange meet migration setslot", -4, change, ""},
		{"reset", -2, command.Admin | command.NoScript | command.Stale, ""},
	} {
		for name := range strings.FieldsSeq(like.names) {
			specs = append(specs, &command.Spec{
				Name: name, Summary: noClusterSummary, Arity: like.arity, Flags: like.flags, Tips: strings.Fields(like.tips), Run: refuseCluster,
			})
		}
	}
	return specs
}

func moduleSubcommands() []*command.Spec {
	refused := func(name, syntax string) *command.Spec {
		return &command.Spec{
			Name: name, Syntax: syntax, Summary: "Is refused, as modules are not supported.",
			Flags: command.Admin | command.NoScript | command.NoAsyncLoading, Redact: command.RedactFrom(3),
			Run: func(*command.Call) error {
				return resp.Error("ERR MODULE command not allowed. Modules are not supported.")
			},
		}
	}
	return []*command.Spec{
		&command.Help, refused("load", "path [arg [arg ...]]"), refused("loadex", "path [arg [arg ...]]"), refused("unload", "name"),
		{
			Name: "list", Summary: "Returns the loaded modules, which are none.",
			Flags: command.Admin | command.NoScript, Tips: []string{"nondeterministic_output_order"},
			Run: func(c *command.Call) error { return c.Reply.Array(0) },
		},
	}
}
