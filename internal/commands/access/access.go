// Package access holds AUTH and ACL.
package access

import (
	"crypto/rand"
	"encoding/hex"

	"goredis/internal/acl"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
)

const (
	forAnyone = command.NoScript | command.Loading | command.Stale
	forAdmins = forAnyone | command.Admin

	errNoPassword = resp.Error("ERR AUTH <password> called without any password configured for the default user. " +
		"Are you sure your configuration is correct?")
	errPasswordBits = resp.Error("ERR ACL GENPASS argument must be the number of bits for the output password, a positive number up to 4096")
)

type family struct {
	guard *acl.Guard
	table *command.Table
}

// Families returns the commands.
func Families(guard *acl.Guard, table *command.Table) []command.Family {
	f := family{guard, table}
	return []command.Family{
		{Group: "connection", Categories: command.ConnectionCategory, Specs: []*command.Spec{{
			Name: "auth", Syntax: "[username] password", Summary: "Logs the connection in.",
			Flags: forAnyone | command.Fast | command.NoAuth | command.AllowBusy, Redact: command.RedactFrom(1), Run: f.auth,
		}}},
		{Group: "server", Specs: []*command.Spec{{Name: "acl", Summary: "Manages users and their permissions.", Subcommands: f.subcommands()}}},
	}
}

func (f family) subcommands() []*command.Spec {
	everyNode, secret := []string{"request_policy:all_nodes", "response_policy:all_succeeded"}, command.RedactFrom(2)
	return []*command.Spec{
		&command.Help,
		{Name: "cat", Syntax: "[category]", Summary: "Returns the categories, or the commands in one.", Flags: forAnyone, Run: f.categories},
		{
			Name: "deluser", Syntax: "username [username ...]", Summary: "Removes users and closes their connections.",
			Flags: forAdmins, Tips: everyNode, Redact: secret, Run: f.deleteUsers,
		},
		{
			Name: "dryrun", Syntax: "username command [arg [arg ...]]", Summary: "Tells whether a user may make a request, without running it.",
			Flags: forAdmins, Redact: command.RedactFrom(4), Run: f.dryRun,
		},
		{Name: "genpass", Syntax: "[bits]", Summary: "Returns a random password, of 256 bits by default.", Flags: forAnyone, Run: generatePassword},
		{Name: "getuser", Syntax: "username", Summary: "Returns a user's rules, part by part.", Flags: forAdmins, Redact: secret, Run: f.getUser},
		{Name: "list", Summary: "Returns each user as a line of an ACL file.", Flags: forAdmins, Run: f.eachUser((*acl.User).String)},
		{Name: "load", Summary: "Replaces the users with those of the ACL file.", Flags: forAdmins, Run: okUnless(f.guard.Load)},
		{Name: "log", Syntax: "[count | RESET]", Summary: "Returns or forgets the latest denials.", Flags: forAdmins, Run: f.log},
		{Name: "save", Summary: "Writes the users to the ACL file.", Flags: forAdmins, Tips: everyNode, Run: okUnless(f.guard.Save)},
		{
			Name: "setuser", Syntax: "username [rule [rule ...]]", Summary: "Applies rules to a user, who is created if need be.",
			Flags: forAdmins, Tips: everyNode, Redact: secret, Run: f.setUser,
		},
		{Name: "users", Summary: "Returns the users' names.", Flags: forAdmins, Run: f.eachUser(func(u *acl.User) string { return u.Name })},
		{
			Name: "whoami", Summary: "Returns the connection's user.", Flags: forAnyone,
			Run: func(c *command.Call) error { return c.Reply.BulkString(c.Client.User) },
		},
	}
}

func (f family) auth(c *command.Call) error {
	name := c.Args[1]
	switch {
	case len(c.Args) > 3:
		return command.ErrSyntax
	case len(c.Args) == 2 && !f.guard.NeedsPassword():
		return errNoPassword
	case len(c.Args) == 2:
		name = []byte(client.DefaultUser)
	}
	return replyOK(c, f.guard.Authenticate(c, name, c.Args[len(c.Args)-1]))
}

func okUnless(act func() error) func(c *command.Call) error {
	return func(c *command.Call) error { return replyOK(c, act()) }
}

func replyOK(c *command.Call, err error) error {
	if err != nil {
		return err
	}
	return c.Reply.OK()
}

func (f family) categories(c *command.Call) error {
	switch {
	case len(c.Args) == 2:
		return c.Reply.Strings(command.AllCategories.Names()...)
	case len(c.Args) > 3:
		return c.SubcommandSyntaxError()
	}
	members, known := acl.InCategory(f.table, string(c.Args[2]))
	if !known {
		return resp.Errorf("ERR Unknown category '%.128s'", c.Args[2])
	}
	c.Reply.Array(len(members))
	for _, cmd := range members {
		c.Reply.BulkString(cmd.FullName)
	}
	return nil
}

func generatePassword(c *command.Call) (err error) {
	bits := int64(256)
	if len(c.Args) > 3 {
		return c.SubcommandSyntaxError()
	}
	if len(c.Args) == 3 {
		if bits, err = c.Int(2); err != nil {
			return err
		}
	}
	if bits < 1 || bits > 4096 {
		return errPasswordBits
	}
	random := make([]byte, (bits+7)/8)
	_, _ = rand.Read(random) // it never fails
	return c.Reply.BulkString(hex.EncodeToString(random)[:(bits+3)/4])
}
