// Package strings has the commands on strings and counters.
package strings

import "goredis/internal/command"

// Family returns the string commands.
func Family() command.Family {
	return command.Family{Group: "string", Categories: command.StringCategory, Specs: []*command.Spec{
		&get, &getdel, &getex, &mget,
		&set, &setnx, &getset, &mset, &msetnx, &msetex,
		setFor("setex", command.EX, "seconds"), setFor("psetex", command.PX, "milliseconds"),
		&digest, &delex,
		&incr, &decr, &incrby, &decrby, &incrbyfloat, &increx,
		&strlen, &appendTo, &setrange, readRange("getrange"), readRange("substr"),
		&lcsOf,
	}}
}
