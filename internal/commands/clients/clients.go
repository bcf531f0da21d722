// Package clients has the subcommands of CLIENT that list, end, pause and track connections.
package clients

import (
	"time"

	"goredis/internal/blocking"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/commands/transactions"
	"goredis/internal/dispatch"
	"goredis/internal/network"
	"goredis/internal/pause"
	"goredis/internal/pubsub"
	"goredis/internal/resp"
	"goredis/internal/tracking"
)

// Service is what the subcommands need of the rest of the server.
type Service struct {
	Clients    *client.Registry
	Dispatcher *dispatch.Dispatcher
	Network    *network.Network
	Blocking   *blocking.Manager
	Hub        *pubsub.Hub
	Watches    *transactions.Watches
	Pauser     *pause.Pauser
	Tracker    *tracking.Tracker
	UserExists func(name string) bool
}

// Family returns the subcommands.
func (s *Service) Family() command.Family {
	const (
		anyone = command.NoScript | command.Loading | command.Stale
		admin  = anyone | command.Admin
		kinds  = "TYPE <NORMAL | MASTER | REPLICA | PUBSUB>"
	)
	varying := []string{"nondeterministic_output"}
	subcommands := []*command.Spec{
		{Name: "info", Summary: "Describes this connection.", Flags: anyone, Tips: varying, Run: s.info},
		{
			Name: "list", Syntax: "[" + kinds + " | ID client-id [client-id ...]]", Summary: "Describes connections, one to a line.",
			Flags: admin, Tips: varying, Run: s.list,
		},
		{
			Name: "kill", Arity: -3, Summary: "Closes the connections that pass every filter.", Flags: admin, Run: s.kill,
			Syntax: "<ip:port | [ID client-id] [" + kinds + "] [USER username] [ADDR ip:port] [LADDR ip:port] [SKIPME <YES | NO>] [MAXAGE seconds]>",
		},
		{Name: "unblock", Syntax: "client-id [TIMEOUT | ERROR]", Summary: "Ends a connection's blocking command.", Flags: admin, Run: s.unblock},
		{Name: "pause", Syntax: "milliseconds [WRITE | ALL]", Summary: "Holds every request back, or every write, for a time.", Flags: admin, Run: s.pause},
		{Name: "unpause", Summary: "Ends CLIENT PAUSE.", Flags: admin, Run: s.unpause},
		{Name: "reply", Syntax: "<ON | OFF | SKIP>", Summary: "Stops or resumes replies, or drops the next.", Flags: anyone, Run: setReplies},
		{Name: "no-evict", Syntax: "<ON | OFF>", Summary: "Shields the connection from maxmemory-clients.", Flags: admin, Run: toggle(client.NoEvict)},
		{Name: "no-touch", Syntax: "<ON | OFF>", Summary: "Keeps the connection's commands from counting as use of a key.", Flags: anyone, Run: toggle(client.NoTouch)},
		{
			Name: "tracking", Syntax: "<ON | OFF> [REDIRECT client-id] [PREFIX prefix [PREFIX prefix ...]] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]",
			Summary: "Asks to be told when keys that the client may have cached change.", Flags: anyone, Run: s.tracking,
		},
		{Name: "caching", Syntax: "<YES | NO>", Summary: "Says whether the keys of the next command are tracked.", Flags: anyone, Run: s.caching},
		{Name: "getredir", Summary: "Returns the ID of the connection that gets this one's invalidations.", Flags: anyone, Run: s.redirection},
		{Name: "trackinginfo", Summary: "Describes how the connection is tracked.", Flags: anyone, Run: s.trackingInfo},
	}
	return command.Family{
		Group: "connection", Categories: command.ConnectionCategory,
		Specs: []*command.Spec{{Name: "client", Subcommands: subcommands}},
	}
}

func toggle(flag client.Flags) func(c *command.Call) error {
	return func(c *command.Call) error {
		if !c.Is(2, "on") && !c.Is(2, "off") {
			return command.ErrSyntax
		}
		c.Client.Mark(flag, c.Is(2, "on"))
		return c.Reply.OK()
	}
}

func setReplies(c *command.Call) error {
	cl := c.Client
	switch {
	case c.Is(2, "on"):
		cl.Mark(client.Silent|client.SkipsReply, false)
	case c.Is(2, "off"):
		cl.Mark(client.Silent, true)
	case c.Is(2, "skip"):
		cl.Mark(client.SkipsReply, !cl.Is(client.Silent))
	default:
		return command.ErrSyntax
	}
	switch {
	case cl.Is(client.InTransaction): // EXEC has promised an element
		return c.Reply.OK()
	case c.Is(2, "on"): // the call's own writer may be the muted one
		return cl.Reply.OK()
	}
	return nil
}

func (s *Service) unblock(c *command.Call) error {
	if len(c.Args) > 4 {
		return c.SubcommandSyntaxError()
	}
	if len(c.Args) == 4 && !c.Is(3, "timeout") && !c.Is(3, "error") {
		return resp.Error("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	id, err := c.Int(2)
	if err != nil {
		return err
	}
	target := s.Clients.ByID(id)
	if target == nil || !c.Is(3, "error") {
		return c.Reply.Flag(target != nil && s.Blocking.TimeOut(target))
	}
	return c.Reply.Flag(s.Blocking.Answer(target, func(w *resp.Writer) {
		s.Dispatcher.WriteError(w, resp.Error("UNBLOCKED client unblocked via CLIENT UNBLOCK"))
	}))
}

func (s *Service) pause(c *command.Call) error {
	scope := pause.Everything
	switch {
	case len(c.Args) > 4:
		return c.SubcommandSyntaxError()
	case c.Is(3, "write"):
		scope = pause.Writes
	case len(c.Args) == 4 && !c.Is(3, "all"):
		return resp.Error("ERR CLIENT PAUSE mode must be WRITE or ALL")
	}
	until, err := c.TimeoutMillis(2)
	if err != nil {
		return err
	}
	if until != 0 {
		millis := min(until-c.DB.Now(), pause.Forever.Milliseconds())
		s.Pauser.Begin(pause.ByCommand, scope, time.Duration(millis)*time.Millisecond)
	}
	return c.Reply.OK()
}

func (s *Service) unpause(c *command.Call) error {
	s.Pauser.End(pause.ByCommand)
	return c.Reply.OK()
}
