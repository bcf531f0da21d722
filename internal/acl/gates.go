package acl

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/resp"
)

// A client that has not authenticated can make the server hold only a small request.
const (
	maxStrangersArgs = 10
	maxStrangersBulk = 16 << 10
)

const (
	errNoAuth        = resp.Error("NOAUTH Authentication required.")
	errStrangersArgs = resp.Error("ERR Protocol error: unauthenticated multibulk length")
	errStrangersBulk = resp.Error("ERR Protocol error: unauthenticated bulk length")

	errProtected = resp.Error("DENIED Redis is running in protected mode because protected mode is enabled and no password " +
		"is set for the default user. Only clients on the server's own host are accepted. To let others in, set requirepass; " +
		"or, if nobody untrusted can reach this port, set protected-mode to no.")
)

// LimitStranger judges the sizes that a request has announced. An error ends the connection.
func LimitStranger(c *client.Client, args, bulk int) error {
	switch {
	case !c.Is(client.Unauthorized):
	case args > maxStrangersArgs:
		return errStrangersArgs
	case bulk > maxStrangersBulk:
		return errStrangersBulk
	}
	return nil
}

func requireAuthentication(r *dispatch.Request) error {
	if !r.Client.Is(client.Unauthorized) {
		return nil
	}
	// The limits must not depend on whether the request came in one piece.
	for _, arg := range r.Args {
		if err := LimitStranger(r.Client, len(r.Args), len(arg)); err != nil {
			r.Client.CloseAfterReply()
			return err
		}
	}
	if !r.Command.Is(command.NoAuth) {
		return errNoAuth
	}
	return nil
}

// Protect returns the refusal for a new client, if protected mode keeps it out.
func (g *Guard) Protect(c *client.Client) error {
	if g.options.protected && !g.NeedsPassword() && !c.IsLocal() {
		return errProtected
	}
	return nil
}

// judge returns a request's verdict, and the user that it is for unless it is allowed.
func (g *Guard) judge(r *dispatch.Request) (*User, verdict) {
	u := g.restrictions(r.Client)
	if u == nil {
		return nil, verdict{}
	}
	v := u.judge(g.request.set(r.Command, r.Args))
	if v.reason != Allowed && !r.Trial {
		g.record(r.Client, v.reason, u.Name, g.request.object(v))
	}
	g.request.args = nil // they may be large
	return u, v
}

func (g *Guard) enforce(r *dispatch.Request) error {
	if u, v := g.judge(r); v.reason != Allowed {
		return resp.Error("NOPERM " + u.explain(&g.request, v, false))
	}
	return nil
}

// recheck judges a queued request again when EXEC comes to it.
func (g *Guard) recheck(r *dispatch.Request) error {
	_, v := g.judge(r)
	if v.reason == Allowed {
		return nil
	}
	return resp.Error("NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call. " +
		"This command is no longer allowed for the following reason: no permission to " + [...]string{
		DeniedCommand: "execute the command or subcommand",
		DeniedKey:     "touch the specified keys",
		DeniedChannel: "access one of the channels used as arguments",
	}[v.reason])
}

// MayReadAnyKey reports whether a call may read keys that its arguments do not name.
func (g *Guard) MayReadAnyKey(c *command.Call) bool {
	u := g.restrictions(c.Client)
	return u == nil || u.mayReadAnyKey(new(request).set(c.Command, c.Args))
}

// Objection says why the user may not make a request that fits the arity, or returns "".
func (u *User) Objection(cmd *command.Command, args [][]byte) string {
	r := new(request).set(cmd, args)
	if v := u.judge(r); v.reason != Allowed {
		return u.explain(r, v, true)
	}
	return ""
}
