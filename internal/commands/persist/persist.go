// Package persist has the commands that save data, and those that move a key's
// value between servers.
package persist

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/digest"
	"goredis/internal/persistence"
	"goredis/internal/resp"
)

// Family returns SAVE, BGSAVE, LASTSAVE and BGREWRITEAOF.
func Family(m *persistence.Manager) command.Family {
	const flags = command.Admin | command.NoScript | command.NoAsyncLoading
	return command.Family{Group: "server", Specs: []*command.Spec{{
		Name: "save", Summary: "Writes a dump, while every client waits.", Flags: flags | command.NoMulti,
		Run: func(c *command.Call) error {
			if m.Saving() {
				return persistence.ErrSaving
			}
			if m.Save() != nil {
				return resp.Error("ERR") // the log says why
			}
			return c.Reply.OK()
		},
	}, {
		Name: "bgsave", Syntax: "[SCHEDULE]", Summary: "Starts writing a dump in the background.", Flags: flags,
		Run: func(c *command.Call) error {
			schedule := c.Is(1, "schedule")
			if len(c.Args) > 2 || len(c.Args) == 2 && !schedule {
				return command.ErrSyntax
			}
			started, err := m.BackgroundSave(schedule, c.Client.Is(client.CannotBlock))
			return replyStarted(c, "Background saving", started, err)
		},
	}, {
		Name: "bgrewriteaof", Summary: "Starts replacing the append-only file with a snapshot, in the background.", Flags: flags,
		Run: func(c *command.Call) error {
			started, err := m.Rewrite(c.Client.Is(client.CannotBlock))
			return replyStarted(c, "Background append only file rewriting", started, err)
		},
	}, {
		Name: "lastsave", Summary: "Returns the Unix time of the last dump.",
		Flags:      command.Loading | command.Stale | command.Fast,
		Categories: command.AdminCategory | command.DangerousCategory, Tips: []string{"nondeterministic_output"},
		Run: func(c *command.Call) error { return c.Reply.Int64(m.LastSave().Unix()) },
	}}}
}

func replyStarted(c *command.Call, job string, started bool, err error) error {
	switch {
	case err != nil:
		return err
	case started:
		return c.Reply.Status(job + " started")
	}
	return c.Reply.Status(job + " scheduled")
}

// Transfer serves DUMP, RESTORE and MIGRATE.
type Transfer struct{ migrator }

// NewTransfer returns a Transfer whose payloads are compressed while compress reports true.
func NewTransfer(compress func() bool) *Transfer {
	return &Transfer{migrator{&dumper{compress: compress}, map[string]*target{}}}
}

// Families returns the commands.
func (t *Transfer) Families() []command.Family {
	return []command.Family{
		{Group: "generic", Categories: command.KeyspaceCategory, Specs: []*command.Spec{
			t.dumper.spec(), restoreSpec("restore", "Creates a key from what DUMP returned.", 0), t.migrator.spec(),
		}},
		{Group: "server", Categories: command.KeyspaceCategory, Specs: []*command.Spec{
			restoreSpec("restore-asking", "RESTORE, as a Redis Cluster node sends it.", command.Asking),
		}},
	}
}

// Connections returns the number of connections that MIGRATE keeps open.
func (t *Transfer) Connections() int { return len(t.targets) }

// CloseIdle closes the connections that MIGRATE has not used lately.
func (t *Transfer) CloseIdle() { t.disconnectIdle(targetMaxIdle) }

// Close closes all of MIGRATE's connections.
func (t *Transfer) Close() error {
	t.disconnectIdle(0)
	return nil
}

// DebugSpecs returns the subcommands of DEBUG that concern saved data.
func DebugSpecs(m *persistence.Manager) []*command.Spec {
	return []*command.Spec{{
		Name: "reload", Syntax: "[NOSAVE] [NOFLUSH] [MERGE]", Summary: "Saves a dump and loads it back.",
		Run: func(c *command.Call) error {
			var options persistence.ReloadOptions
			for i := 2; i < len(c.Args); i++ {
				switch {
				case c.Is(i, "nosave"):
					options.NoSave = true
				case c.Is(i, "noflush"):
					options.NoFlush = true
				case c.Is(i, "merge"):
					options.Merge = true
				default:
					return resp.Error("ERR DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.")
				}
			}
			if err := m.Reload(options); err != nil {
				return resp.Errorf("ERR Error trying to load the RDB dump: %v", err)
			}
			return c.Reply.OK()
		},
	}, {
		Name: "loadaof", Summary: "Replaces the data with what the append-only file holds.",
		Run: func(c *command.Call) error {
			if err := m.ReloadLog(); err != nil {
				return resp.Errorf("ERR Error trying to load the AOF files: %v", err)
			}
			return c.Reply.OK()
		},
	}, {
		Name: "digest", Summary: "Returns a fingerprint of all the data, equal to Redis's for equal data.",
		Run: func(c *command.Call) error { return c.Reply.Status(digest.OfStore(c.DB.Store).String()) },
	}, {
		Name: "digest-value", Syntax: "[key [key ...]]", Summary: "Returns a fingerprint of each key's value.",
		Run: func(c *command.Call) error {
			c.Reply.Array(len(c.Args) - 2)
			for _, key := range c.Args[2:] {
				c.Reply.Status(digest.OfValue(c.DB.Inspect(key)).String())
			}
			return nil
		},
	}}
}
