// Package replicas has the commands of replication: those for people, and those that servers send each other.
package replicas

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/replication"
	"goredis/internal/resp"
)

const (
	errWaitOnReplica = resp.Error("ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 " +
		"if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.")
	errWaitAOFOnReplica = resp.Error("ERR WAITAOF cannot be used with replica instances. " +
		"Please also note that writes to replicas are just local and are not propagated.")
	errFailoverTimeout = resp.Error("ERR FAILOVER timeout must be greater than 0")

	administrative = command.Admin | command.NoScript
)

type family struct{ *replication.Manager }

// Families returns the commands.
func Families(m *replication.Manager) []command.Family {
	f := family{m}
	replicaOf := func(name, summary string) *command.Spec {
		return &command.Spec{
			Name: name, Syntax: "<host port | NO ONE>", Arity: 3, Summary: summary,
			Flags: administrative | command.Stale | command.NoAsyncLoading, Run: f.replicaOf,
		}
	}
	waitTips := []string{"request_policy:all_shards", "response_policy:agg_min"}
	return []command.Family{
		{Group: "server", Specs: append(f.protocol(),
			replicaOf("replicaof", "Makes the server a replica of another, or a master again."),
			replicaOf("slaveof", "Is the older name of REPLICAOF."),
			&command.Spec{
				Name: "role", Summary: "Returns the server's role in replication, its offset, and its master or replicas.",
				Flags:      command.NoScript | command.Loading | command.Stale | command.Fast,
				Categories: command.AdminCategory | command.DangerousCategory,
				Run:        func(c *command.Call) error { return m.WriteRole(c.Reply) },
			},
			&command.Spec{
				Name: "failover", Syntax: "[TO host port [FORCE]] [ABORT] [TIMEOUT milliseconds]",
				Summary: "Swaps roles with a replica, losing no write.", Flags: administrative | command.Stale, Run: f.failover,
			},
		)},
		{Group: "generic", Categories: command.ConnectionCategory, Specs: []*command.Spec{
			{
				Name: "wait", Syntax: "numreplicas timeout", Summary: "Waits until replicas have this connection's writes.",
				Flags: command.Blocking, Tips: waitTips, Run: f.wait,
			},
			{
				Name: "waitaof", Syntax: "numlocal numreplicas timeout",
				Summary: "Waits until this connection's writes are synced to append-only files, here or on replicas.",
				Flags:   command.Blocking, Tips: waitTips, Run: f.waitAOF,
			},
		}},
	}
}

// DebugSpecs returns the subcommands of DEBUG.
func DebugSpecs(m *replication.Manager) []*command.Spec {
	return []*command.Spec{
		{
			Name: "change-repl-id", Summary: "Takes a new replication ID, so that the next sync is a full one.",
			Run: func(c *command.Call) error {
				m.ChangeID()
				return c.Reply.OK()
			},
		},
		{
			Name: "replicate", Syntax: "command [arg [arg ...]]", Summary: "Sends replicas a command without running it.",
			Run: func(c *command.Call) error {
				c.DB.Store.Effects.AddFor(effects.Replicas, effects.AnyDB).Bytes(c.Args[2:]...)
				return c.Reply.OK()
			},
		},
	}
}

func (f family) replicaOf(c *command.Call) (err error) {
	var master replication.Address
	if !c.Is(1, "no") || !c.Is(2, "one") {
		if master, err = replication.ParseMaster(string(c.Args[1]), string(c.Args[2])); err != nil {
			return resp.Errorf("ERR %s", err)
		}
	}
	changed, err := f.ReplicaOf(master)
	switch {
	case err != nil:
		return err
	case !changed && f.IsReplica():
		return c.Reply.Status("OK Already connected to specified master")
	}
	return c.Reply.OK()
}

func (f family) failover(c *command.Call) error {
	var err error
	if len(c.Args) == 2 && c.Is(1, "abort") {
		err = f.AbortFailover()
	} else if plan, parseErr := parseFailover(c); parseErr != nil {
		err = parseErr
	} else {
		err = f.StartFailover(plan)
	}
	if err != nil {
		return err
	}
	return c.Reply.OK()
}

func parseFailover(c *command.Call) (plan replication.Failover, err error) {
	for i := 1; i < len(c.Args) && err == nil; i++ {
		var n int64
		switch left := len(c.Args) - i - 1; {
		case c.Is(i, "timeout") && left >= 1 && plan.Deadline == 0:
			if n, err = c.Int(i + 1); err == nil && n <= 0 {
				err = errFailoverTimeout
			}
			plan.Deadline = c.DB.Now() + min(n, math.MaxInt64/2)
			i++
		case c.Is(i, "to") && left >= 2 && plan.Target == replication.Address{}:
			n, err = c.Int(i + 2)
			plan.Target = replication.Address{Host: string(c.Args[i+1]), Port: int(n)}
			i += 2
		case c.Is(i, "force") && !plan.Force:
			plan.Force = true
		default:
			err = command.ErrSyntax
		}
	}
	return plan, err
}

func (f family) wait(c *command.Call) error {
	if f.IsReplica() {
		return errWaitOnReplica
	}
	replicas, err := c.Int(1)
	if err != nil {
		return err
	}
	return f.waitFor(c, replication.Goal{Replicas: replicas})
}

func (f family) waitAOF(c *command.Call) error {
	local, err := c.IntBetween(1, 0, 1, nil)
	if err != nil {
		return err
	}
	replicas, err := c.Count(2)
	if err != nil {
		return err
	}
	if f.IsReplica() {
		return errWaitAOFOnReplica
	}
	return f.waitFor(c, replication.Goal{Replicas: int64(replicas), OnDisk: true, Local: local == 1})
}

func (f family) waitFor(c *command.Call, goal replication.Goal) error {
	deadline, err := c.TimeoutMillis(len(c.Args) - 1)
	if err != nil {
		return err
	}
	return f.Wait(c, goal, deadline)
}
