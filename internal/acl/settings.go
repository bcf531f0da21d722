package acl

import (
	"errors"
	"math"

	"goredis/internal/client"
	"goredis/internal/config"
)

type options struct {
	password  string // requirepass
	file      string
	channels  string
	protected bool
	declared  map[string][]string // the rules of the "user" lines
}

// Declare registers the guard's settings.
func (g *Guard) Declare(r *config.Registry) {
	g.options, g.Log.maxLen = options{channels: "resetchannels", protected: true, declared: map[string][]string{}}, 128
	o := &g.options
	r.String("requirepass", &o.password).Secret().OnChange(func() error { return g.SetUser(client.DefaultUser, o.passwordRules()...) })
	r.String("aclfile", &o.file).Immutable()
	r.Enum("acl-pubsub-default", &o.channels, "allchannels", "resetchannels")
	r.Int("acllog-max-len", &g.Log.maxLen, 0, math.MaxInt)
	r.Bool("protected-mode", &o.protected)
	r.Directive("user", g.declareUser).RewriteAs(g.userLines)
}

func (o *options) passwordRules() []string {
	if o.password == "" {
		return []string{"nopass"}
	}
	return []string{"resetpass", ">" + o.password}
}

// declareUser only checks the line, as its meaning depends on settings that may follow.
func (g *Guard) declareUser(words []string) error {
	if len(words) == 0 {
		return errors.New("wrong number of arguments")
	}
	if _, known := g.options.declared[words[0]]; known {
		return errors.New("Duplicate user found. A user can only be defined once in config files")
	}
	g.options.declared[words[0]] = words[1:]
	l := language{table: g.dispatcher.Table}
	_, err := l.amend(l.newUser(words[0]), words[1:])
	return discreet(err)
}

// userLines leaves out a default user that requirepass describes, so that editing that still works.
func (g *Guard) userLines() (lines [][]string) {
	for _, u := range g.Users() {
		if line := u.String(); g.options.file == "" && line != g.impliedDefault().String() {
			lines = append(lines, fields(line)[1:])
		}
	}
	return lines
}

// impliedDefault returns the default user of a server that does not declare one.
func (g *Guard) impliedDefault() *User {
	l := g.language()
	u, _ := l.amend(l.newUser(client.DefaultUser), append(g.options.passwordRules(), "on", "~*", "&*", "+@all")) // these are valid
	return u
}

// Start creates the users that the settings ask for. resolve makes a path absolute.
func (g *Guard) Start(resolve func(path string) string) error {
	if g.options.file != "" {
		if len(g.options.declared) > 0 {
			return errors.New("users are declared both by aclfile and by user lines: keep one of the two")
		}
		g.path = resolve(g.options.file)
		return g.Load()
	}
	g.install(g.impliedDefault())
	for name, rules := range g.options.declared {
		if err := g.SetUser(name, append([]string{"reset"}, rules...)...); err != nil {
			return errors.New("user " + name + ": " + discreet(err).Error())
		}
	}
	g.options.declared = nil // they hold passwords
	return nil
}
