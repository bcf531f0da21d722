// Package connection has the commands with which a client sets its connection up.
package connection

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
)

// anyTime are the flags of a command that works in every state of the server.
const anyTime = command.NoScript | command.Loading | command.Stale | command.Fast | command.NoAuth | command.AllowBusy

// Family returns the commands.
func Family(h *Handshake) command.Family {
	return command.Family{
		Group: "connection", Categories: command.ConnectionCategory,
		Specs: []*command.Spec{&ping, &echo, &selectDB, &quit, h.reset(), h.hello(), &clientCommand},
	}
}

var ping = command.Spec{
	Name: "ping", Syntax: "[message]", Summary: "Answers PONG, or with the message.",
	Flags: command.Fast | command.WhileSubscribed,
	Tips:  []string{"request_policy:all_shards", "response_policy:all_succeeded"},
	Run: func(c *command.Call) error {
		switch {
		case len(c.Args) > 2:
			return c.Command.ArityError()
		case c.Client.Is(client.Subscribed) && !c.Reply.RESP3:
			c.Reply.Array(2)
			c.Reply.BulkString("pong")
			if len(c.Args) == 1 {
				return c.Reply.BulkString("")
			}
		case len(c.Args) == 1:
			return c.Reply.Status("PONG")
		}
		return c.Reply.Bulk(c.Args[1])
	},
}

var echo = command.Spec{
	Name: "echo", Syntax: "message", Summary: "Answers with the message.",
	Flags: command.Loading | command.Stale | command.Fast,
	Run:   func(c *command.Call) error { return c.Reply.Bulk(c.Args[1]) },
}

var selectDB = command.Spec{
	Name: "select", Syntax: "index", Summary: "Changes the connection's database.",
	Flags: command.Loading | command.Stale | command.Fast,
	Run: func(c *command.Call) error {
		db, err := c.Database(1, nil)
		if err != nil {
			return err
		}
		c.Client.DB = db
		return c.Reply.OK()
	},
}

var quit = command.Spec{
	Name: "quit", Arity: -1, Summary: "Hangs up once the replies so far are sent.",
	Flags: anyTime | command.NotQueued | command.WhileSubscribed,
	Run: func(c *command.Call) error {
		c.Client.CloseAfterReply()
		return c.Reply.OK()
	},
}

func (h *Handshake) reset() *command.Spec {
	return &command.Spec{
		Name: "reset", Summary: "Puts the connection back as it was when new.",
		Flags: anyTime | command.NotQueued | command.WhileSubscribed,
		Run: func(c *command.Call) error {
			cl := c.Client
			if cl.Is(client.Master | client.Replica) {
				return resp.Error("ERR can only reset normal client connections")
			}
			h.Clients.ResetClient(cl)
			cl.DB, cl.Name, cl.Reply.RESP3 = c.DB.Store.DBs[0], "", false
			cl.Mark(client.Silent|client.SkipsReply|client.NoTouch|client.NoEvict, false)
			return cl.Reply.Status("RESET")
		},
	}
}
