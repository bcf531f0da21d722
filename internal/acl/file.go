package acl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"goredis/internal/client"
	"goredis/internal/config"
)

var errNoFile = errors.New("This Redis instance is not configured to use an ACL file. You may want to specify users via the " +
	"ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) in order to store " +
	"users in the Redis configuration.")

// Load replaces the users with those of the ACL file, unless that has an error.
func (g *Guard) Load() error {
	if g.path == "" {
		return errNoFile
	}
	lines, err := config.ReadLines(g.path)
	if err != nil {
		return fmt.Errorf("Error loading ACLs, opening file '%s': %w", g.options.file, errors.Unwrap(err))
	}
	users := map[string]*User{}
	for i, line := range lines {
		if err := g.language().readUser(line, i+1, users); err != nil {
			return fmt.Errorf("%s:%d: %w. WARNING: ACL errors detected, no change to the previously active ACL rules was performed",
				g.options.file, i+1, err)
		}
	}
	users[client.DefaultUser] = cmp.Or(users[client.DefaultUser], g.impliedDefault())
	for name := range g.accounts {
		if users[name] == nil {
			g.remove(name)
		}
	}
	for _, u := range users {
		g.install(u)
	}
	return nil
}

func (l language) readUser(line string, number int, users map[string]*User) (err error) {
	words := fields(line)
	switch {
	case len(words) == 0 || words[0][0] == '#':
		return nil
	case len(words) < 2 || words[0] != "user":
		return errors.New("the line should start with user keyword followed by the username")
	case users[words[1]] != nil:
		return fmt.Errorf("Duplicate user '%s' found on line %d", words[1], number)
	}
	users[words[1]], err = l.amend(l.newUser(words[1]), words[2:])
	return discreet(err)
}

// Save writes the users to the ACL file.
func (g *Guard) Save() error {
	if g.path == "" {
		return errNoFile
	}
	var text strings.Builder
	for _, u := range g.Users() {
		text.WriteString(u.String() + "\n")
	}
	if err := config.ReplaceFile(g.path, text.String()); err != nil {
		return fmt.Errorf("There was an error trying to save the ACLs: %w", err)
	}
	return nil
}
