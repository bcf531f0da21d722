package connection

import (
	"bytes"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/version"
)

const (
	errBadName        = resp.Error("ERR Client names cannot contain spaces, newlines or special characters.")
	errHelloNeedsAuth = resp.Error("NOAUTH HELLO must be called with the client already authenticated, otherwise the " +
		"HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time")
)

// Handshake is what HELLO and RESET need of the rest of the server.
type Handshake struct {
	Clients *client.Registry
	// Authenticate logs the call's client in.
	Authenticate func(c *command.Call, user, password []byte) error
	// IsReplica says whether the server follows a master.
	IsReplica bool
}

func (h *Handshake) hello() *command.Spec {
	return &command.Spec{
		Name: "hello", Syntax: "[protover [AUTH username password] [SETNAME clientname]]",
		Summary: "Chooses the protocol, and describes the server.", Flags: anyTime, Run: h.runHello,
		Redact: command.RedactAfter(2, map[string]int{"auth": 2}),
	}
}

func (h *Handshake) runHello(c *command.Call) error {
	protocol := int64(2)
	if c.Reply.RESP3 {
		protocol = 3
	}
	if len(c.Args) > 1 {
		var err error
		if protocol, err = c.Int(1); err != nil {
			return resp.Error("ERR Protocol version is not an integer or out of range")
		}
		if protocol != 2 && protocol != 3 {
			return resp.Error("NOPROTO unsupported protocol version")
		}
	}
	var login [][]byte
	name := c.Client.Name
	for i := 2; i < len(c.Args); i += 2 {
		switch left := len(c.Args) - i - 1; {
		case left >= 2 && c.Is(i, "auth"):
			login = c.Args[i+1 : i+3]
			i++
		case left >= 1 && c.Is(i, "setname"):
			if name = string(c.Args[i+1]); !isOneWord(c.Args[i+1]) {
				return errBadName
			}
		default:
			return resp.Errorf("ERR Syntax error in HELLO option '%s'", c.Args[i])
		}
	}
	if login != nil && h.Authenticate != nil {
		if err := h.Authenticate(c, login[0], login[1]); err != nil {
			return err
		}
	}
	if c.Client.Is(client.Unauthorized) {
		return errHelloNeedsAuth
	}
	c.Client.Name, c.Client.Reply.RESP3 = name, protocol == 3
	return h.describe(c, protocol)
}

func (h *Handshake) describe(c *command.Call, protocol int64) error {
	role := "master"
	if h.IsReplica {
		role = "replica"
	}
	w := c.Reply
	w.Map(7)
	for _, text := range []string{"server", "redis", "version", version.Redis, "proto"} {
		w.BulkString(text)
	}
	w.Int64(protocol)
	w.BulkString("id")
	w.Int64(c.Client.ID)
	for _, text := range []string{"mode", "standalone", "role", role, "modules"} {
		w.BulkString(text)
	}
	return w.Array(0)
}

// isOneWord reports whether text can stand in a line of CLIENT LIST.
func isOneWord(text []byte) bool {
	return !bytes.ContainsFunc(text, func(r rune) bool { return r < '!' || r > '~' })
}

const clientFlags = command.NoScript | command.Loading | command.Stale

var everyNode = []string{"request_policy:all_nodes", "response_policy:all_succeeded"}

var clientCommand = command.Spec{
	Name: "client", Summary: "Inspects and changes connections.",
	Subcommands: []*command.Spec{
		&command.Help,
		{
			Name: "id", Summary: "Returns the connection's number.", Flags: clientFlags,
			Run: func(c *command.Call) error { return c.Reply.Int64(c.Client.ID) },
		},
		{
			Name: "getname", Summary: "Returns the connection's name.", Flags: clientFlags,
			Run: func(c *command.Call) error {
				if c.Client.Name == "" {
					return c.Reply.Null()
				}
				return c.Reply.BulkString(c.Client.Name)
			},
		},
		{
			Name: "setname", Syntax: "connection-name", Summary: "Names the connection.", Flags: clientFlags, Tips: everyNode,
			Run: func(c *command.Call) error {
				if !isOneWord(c.Args[2]) {
					return errBadName
				}
				c.Client.Name = string(c.Args[2])
				return c.Reply.OK()
			},
		},
		{
			Name: "setinfo", Syntax: "<LIB-NAME libname | LIB-VER libver>", Summary: "Records which library the connection uses.",
			Flags: clientFlags, Tips: everyNode, Run: setInfo,
		},
	},
}

func setInfo(c *command.Call) error {
	attribute := &c.Client.LibName
	if c.Is(2, "lib-ver") {
		attribute = &c.Client.LibVersion
	} else if !c.Is(2, "lib-name") {
		return resp.Errorf("ERR Unrecognized option '%s'", c.Args[2])
	}
	if !isOneWord(c.Args[3]) {
		return resp.Errorf("ERR %s cannot contain spaces, newlines or special characters.", c.Args[2])
	}
	*attribute = string(c.Args[3])
	return c.Reply.OK()
}
