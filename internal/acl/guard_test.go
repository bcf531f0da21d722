package acl

import (
	"testing"

	"goredis/internal/client"
	"goredis/internal/config"
	"goredis/internal/dispatch"
	"goredis/internal/pubsub"
)

func startGuard(t *testing.T, flags ...string) (*Guard, *client.Registry) {
	t.Helper()
	clients, settings := client.NewRegistry(), config.New()
	g := New(&dispatch.Dispatcher{Table: testLanguage().table}, clients, pubsub.NewHub(clients))
	g.Declare(settings)
	if err := settings.Load(flags); err != nil {
		t.Fatal(err)
	}
	if err := g.Start(nil); err != nil {
		t.Fatal(err)
	}
	return g, clients
}

func TestGatesAreOnOnlyWhileAClientCanBeRefused(t *testing.T) {
	g, clients := startGuard(t, "--requirepass", "secret", "--user", "ann", "on", "+get")
	expect := func(when string, on bool) {
		t.Helper()
		if g.dispatcher.Gates.Any() != on {
			t.Errorf("%s: the gates should be on: %v", when, on)
		}
	}
	c := &client.Client{User: client.DefaultUser}
	clients.Add(c)
	expect("before AUTH", true)
	g.bind(c, g.accounts[client.DefaultUser], true)
	expect("after AUTH", false)
	if err := g.SetUser(client.DefaultUser, "-del"); err != nil {
		t.Fatal(err)
	}
	expect("once its user is restricted", true)
	clients.Remove(c)
	expect("after it has left", false)
}

func TestProtectedMode(t *testing.T) {
	for _, test := range []struct {
		addr    string
		flags   []string
		refused bool
	}{
		{"127.0.0.1:5", nil, false},
		{"[::1]:5", nil, false},
		{"192.0.2.1:5", nil, true},
		{"[2001:db8::1]:5", nil, true},
		{"192.0.2.1:5", []string{"--user", "ann", "on", ">secret"}, true},
		{"192.0.2.1:5", []string{"--requirepass", "secret"}, false},
		{"192.0.2.1:5", []string{"--user", "default", "off"}, false},
		{"192.0.2.1:5", []string{"--protected-mode", "no"}, false},
	} {
		g, _ := startGuard(t, test.flags...)
		if err := g.Protect(&client.Client{Addr: test.addr}); (err != nil) != test.refused {
			t.Errorf("%+v: %v", test, err)
		}
	}
}
