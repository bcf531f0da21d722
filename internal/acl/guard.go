package acl

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"goredis/internal/client"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/pubsub"
)

// Guard holds a server's users, and holds its clients to their rules.
type Guard struct {
	Log Log
	// Describe returns a client's line of CLIENT LIST, for the log.
	Describe func(c *client.Client) string

	options  options
	path     string // of the ACL file, if there is one
	accounts map[string]*account
	sessions client.Slot[session]
	request  request

	dispatcher *dispatch.Dispatcher
	hub        *pubsub.Hub

	// The numbers of clients for which the gates are on.
	unauthorized, restricted int
	authGate, aclGate        hook.Switch
}

// account is a user as it now stands, and its clients.
type account struct {
	*User
	clients map[*client.Client]struct{}
}

// New returns a guard that has no users until [Guard.Start].
func New(d *dispatch.Dispatcher, clients *client.Registry, hub *pubsub.Hub) *Guard {
	g := &Guard{accounts: map[string]*account{}, sessions: clients.NewSlot[session](), dispatcher: d, hub: hub}
	g.Describe = func(c *client.Client) string { return "addr=" + c.Addr + " user=" + c.User }
	g.authGate = d.Gates.Place(dispatch.AuthRank, requireAuthentication).Set(false)
	g.aclGate = d.Gates.Place(dispatch.ACLRank, g.enforce).Set(false)
	clients.Opened.Add(g.open)
	clients.Reset.Add(g.reset)
	clients.Closed.Add(g.unbind)
	return g
}

func (g *Guard) language() language {
	return language{g.dispatcher.Table, g.options.channels == "allchannels"}
}

// User returns the user with a name, or nil.
func (g *Guard) User(name string) *User {
	if a := g.accounts[name]; a != nil {
		return a.User
	}
	return nil
}

// Exists reports whether there is a user with a name.
func (g *Guard) Exists(name string) bool { return g.accounts[name] != nil }

// Users returns the users in order of name.
func (g *Guard) Users() []*User {
	var users []*User
	for _, name := range slices.Sorted(maps.Keys(g.accounts)) {
		users = append(users, g.User(name))
	}
	return users
}

// NeedsPassword reports whether the default user has to give one.
func (g *Guard) NeedsPassword() bool { return !g.User(client.DefaultUser).anyPassword }

// SetUser applies rules to a user, who need not exist yet: all of them, or none.
func (g *Guard) SetUser(name string, rules ...string) error {
	l := g.language()
	u, err := l.amend(cmp.Or(g.User(name), l.newUser(name)), rules)
	if err == nil {
		g.install(u)
	}
	return err
}

// install puts a user in force, and drops its clients that listen to channels it may not.
func (g *Guard) install(u *User) {
	a := g.accounts[u.Name]
	if a == nil {
		a = &account{clients: map[*client.Client]struct{}{}}
		g.accounts[u.Name] = a
	}
	a.User = u
	for _, c := range slices.Collect(maps.Keys(a.clients)) {
		g.bind(c, a, g.sessions.Of(c).authenticated)
		if !g.mayKeepListening(c, u) {
			dismiss(c)
		}
	}
}

func (g *Guard) mayKeepListening(c *client.Client, u *User) bool {
	for _, kind := range [...]pubsub.Kind{pubsub.Channel, pubsub.Pattern, pubsub.ShardChannel} {
		for _, name := range g.hub.Subscriptions(c, kind) {
			if !u.allowsChannel(name, kind == pubsub.Pattern) {
				return false
			}
		}
	}
	return true
}

// DeleteUsers removes users and closes their clients. It returns how many there were.
func (g *Guard) DeleteUsers(names ...string) (deleted int, err error) {
	if slices.Contains(names, client.DefaultUser) {
		return 0, errors.New("The 'default' user cannot be removed")
	}
	for _, name := range names {
		if g.Exists(name) {
			g.remove(name)
			deleted++
		}
	}
	return deleted, nil
}

// remove leaves the clients with the user's last rules, for the rest of a transaction.
func (g *Guard) remove(name string) {
	for c := range g.accounts[name].clients {
		dismiss(c)
	}
	delete(g.accounts, name)
}

// dismiss closes a client. One that brought this on itself still gets its reply.
func dismiss(c *client.Client) {
	if c.Is(client.Running) {
		c.CloseAfterReply()
	} else {
		c.Kill()
	}
}
