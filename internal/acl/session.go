package acl

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
)

const errWrongPassword = resp.Error("WRONGPASS invalid username-password pair or user is disabled.")

// session is who a client is. A stand-in, such as a master's link, has none.
type session struct {
	account       *account
	authenticated bool
	restricted    bool
}

func (g *Guard) open(c *client.Client) {
	if c.User != "" {
		name := c.CertifiedName
		g.bindDefault(c)
		if a := g.accounts[name]; a != nil && a.enabled {
			g.bind(c, a, true)
		} else if name != "" {
			g.record(c, DeniedCertificate, name, []byte(name))
		}
	}
}

func (g *Guard) reset(c *client.Client) {
	if c.User != "" && !c.Is(client.Closed) {
		g.bindDefault(c)
	}
}

func (g *Guard) bindDefault(c *client.Client) {
	a := g.accounts[client.DefaultUser]
	g.bind(c, a, a.isOpen())
}

// isOpen reports whether a client is this user without saying so.
func (u *User) isOpen() bool { return u.enabled && u.anyPassword }

// bind makes a client an account's, or brings it up to date with the account's rules.
func (g *Guard) bind(c *client.Client, a *account, authenticated bool) {
	g.unbind(c)
	s := g.sessions.Of(c)
	*s = session{a, authenticated, !a.Selectors[0].allowsEverything()}
	a.clients[c], c.User = struct{}{}, a.Name
	c.Mark(client.Unauthorized, !authenticated && !a.isOpen())
	g.count(c, s, +1)
}

func (g *Guard) unbind(c *client.Client) {
	if s := g.sessions.Peek(c); s != nil && s.account != nil {
		g.count(c, s, -1)
		delete(s.account.clients, c)
		*s = session{}
	}
}

func (g *Guard) count(c *client.Client, s *session, change int) {
	if c.Is(client.Unauthorized) {
		g.unauthorized += change
		g.authGate.Set(g.unauthorized > 0)
	}
	if s.restricted {
		g.restricted += change
		g.aclGate.Set(g.restricted > 0)
		if g.dispatcher.Recheck = nil; g.restricted > 0 {
			g.dispatcher.Recheck = g.recheck
		}
	}
}

// restrictions returns the user whose rules can stop a client, or nil.
func (g *Guard) restrictions(c *client.Client) *User {
	if s := g.sessions.Peek(c); s != nil && s.restricted && !c.Is(client.Master) {
		return s.account.User
	}
	return nil
}

// Authenticate logs a call's client in. After a failure it stays who it was.
func (g *Guard) Authenticate(c *command.Call, name, password []byte) error {
	a := g.accounts[string(name)]
	if a == nil || !a.accepts(password) {
		g.record(c.Client, DeniedAuth, string(name), c.Args[0])
		return errWrongPassword
	}
	g.bind(c.Client, a, true)
	return nil
}
