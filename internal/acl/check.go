package acl

import (
	"slices"

	"goredis/internal/command"
)

// Reason is why something was denied. Of several selectors' reasons, the greatest is reported.
type Reason int

// The reasons.
const (
	Allowed Reason = iota
	DeniedCommand
	DeniedKey
	DeniedChannel
	DeniedAuth
	DeniedCertificate
	reasonCount
)

// String returns the reason as ACL LOG shows it.
func (r Reason) String() string {
	return [...]string{"allowed", "command", "key", "channel", "auth", "tls-cert"}[r]
}

// verdict is a reason, and the index of the key or channel that it is about.
type verdict struct {
	reason Reason
	arg    int
}

// request is what selectors judge. It is reused, so that judging allocates nothing.
type request struct {
	cmd  *command.Command
	args [][]byte
	keys []command.KeyRef
}

func (r *request) set(cmd *command.Command, args [][]byte) *request {
	r.cmd, r.args = cmd, args
	// If the arguments do not fit, those keys that were found are still judged.
	r.keys, _ = cmd.Keys(args, r.keys[:0])
	return r
}

// channels returns the arguments that the request publishes or subscribes to.
func (r *request) channels() (names [][]byte, arePatterns bool) {
	switch r.cmd.FullName {
	case "publish", "spublish":
		return r.args[1:2], false
	case "subscribe", "ssubscribe":
		return r.args[1:], false
	case "psubscribe":
		return r.args[1:], true
	}
	return nil, false
}

// object returns the name of what was denied.
func (r *request) object(v verdict) []byte {
	if v.reason == DeniedCommand {
		return []byte(r.cmd.FullName)
	}
	return r.args[v.arg]
}

func needs(flags command.KeyFlags) (r rights) {
	if flags&command.Access != 0 {
		r |= reading
	}
	if flags&(command.KeyUpdate|command.KeyInsert|command.KeyDelete) != 0 {
		r |= writing
	}
	return r
}

func (s *Selector) judge(r *request) verdict {
	if !s.commands.allow(r.cmd, r.args) {
		return verdict{reason: DeniedCommand}
	}
	for _, key := range r.keys {
		if key.Flags&command.NotKey == 0 && !s.keys.match(r.args[key.Index], needs(key.Flags)) {
			return verdict{DeniedKey, key.Index}
		}
	}
	names, arePatterns := r.channels()
	for i, name := range names {
		if !s.allowsChannel(name, arePatterns) {
			return verdict{DeniedChannel, 1 + i}
		}
	}
	return verdict{}
}

func (s *Selector) allowsChannel(name []byte, isPattern bool) bool {
	if isPattern {
		return s.channels.include(name, both)
	}
	return s.channels.match(name, both)
}

func (u *User) judge(r *request) (worst verdict) {
	for i := range u.Selectors {
		v := u.Selectors[i].judge(r)
		if v.reason == Allowed {
			return v
		}
		if v.reason > worst.reason || v.reason == worst.reason && v.arg > worst.arg {
			worst = v
		}
	}
	return worst
}

func (u *User) allowsChannel(name []byte, isPattern bool) bool {
	return slices.ContainsFunc(u.Selectors, func(s Selector) bool { return s.allowsChannel(name, isPattern) })
}

// mayReadAnyKey reports whether a selector that allows the request also lets it read every key.
func (u *User) mayReadAnyKey(r *request) bool {
	return slices.ContainsFunc(u.Selectors, func(s Selector) bool {
		return s.keys.include([]byte("*"), reading) && s.judge(r).reason == Allowed
	})
}

// explain words a denial. Only a verbose one names the key or channel.
func (u *User) explain(r *request, v verdict, verbose bool) string {
	switch {
	case v.reason == DeniedCommand:
		return "User " + u.Name + " has no permissions to run the '" + r.cmd.FullName + "' command"
	case verbose:
		return "User " + u.Name + " has no permissions to access the '" + string(r.object(v)) + "' " + v.reason.String()
	}
	return "No permissions to access a " + v.reason.String()
}
