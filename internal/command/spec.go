// Package command defines what a command is: the [Spec] that declares it and
// the [Call] that its handler gets.
package command

import (
	"strings"

	"goredis/object"
)

// Spec declares a command. It drives dispatch, arity, key positions, ACL,
// COMMAND INFO and DOCS, and the reference page.
type Spec struct {
	Name string // in lower case; for a subcommand, without its parent's
	// Syntax lists the arguments after the name: lower case for a value, upper case
	// for a keyword, [optional], <one | of>, and "..." for repetition.
	Syntax  string
	Summary string
	// Arity counts the name too; -n means at least n. If 0, it follows from Syntax.
	Arity int
	Flags Flags
	// Categories are the ACL categories besides the family's and those that Flags imply.
	Categories Categories
	Tips       []string
	Keys       Keys
	// FindKeys, if set, finds the keys where Keys alone cannot, or refines their flags.
	FindKeys func(args [][]byte, refs []KeyRef) []KeyRef
	// AdjustFlags, if set, fits the flags to one request, as a script's own declaration does.
	AdjustFlags func(args [][]byte, flags Flags) Flags
	// Redact, if set, hides the secrets in a copy of a request. See [Command.Shown].
	Redact      func(args [][]byte)
	Subcommands []*Spec

	// Foresee, if set, tells the forecast what a request waiting in a pipeline will
	// read inside its first key's value. The value may be of any type, and of the
	// arguments only their number has been checked.
	Foresee func(f *object.Forecast, value object.Object, args [][]byte)

	// Run writes a reply, or returns an error having written and changed nothing.
	Run func(c *Call) error
}

// Family is a group of commands.
type Family struct {
	Group      string     // as COMMAND DOCS names it
	Categories Categories // what all its commands have
	Specs      []*Spec
}

// Flags describe a command to dispatch and to clients.
type Flags uint32

// The flags that COMMAND INFO shows, in its order.
const (
	Write Flags = 1 << iota
	ReadOnly
	DenyOOM
	Admin
	PubSub
	NoScript
	Blocking
	Loading
	Stale
	SkipMonitor
	SkipSlowlog
	Asking
	Fast
	NoAuth
	NoMandatoryKeys
	NoAsyncLoading
	NoMulti
	MovableKeys // derived from Keys
	AllowBusy

	// MayReplicate marks a command that is not a write but can have effects.
	MayReplicate
	// NotQueued marks a command that runs at once inside MULTI.
	NotQueued
	// WhileSubscribed marks a command that a subscribed RESP2 client may send.
	WhileSubscribed
	// WhileReplica marks a command that a replica may send its master.
	WhileReplica
	// Long marks a command that may call Dispatcher.Yield, or run one that does.
	Long
	// LooseEffects marks a command whose effects need no MULTI around them.
	LooseEffects
	// Lends marks a command that changes nothing, and may reply with [resp.Writer.LentBulk].
	Lends
)

const flagNames = "write readonly denyoom admin pubsub noscript blocking loading stale skip_monitor skip_slowlog " +
	"asking fast no_auth no_mandatory_keys no_async_loading no_multi movablekeys allow_busy"

// Names returns the flags as COMMAND INFO shows them.
func (f Flags) Names() []string { return namesOf(uint32(f), flagNames) }

// Categories is a set of ACL categories.
type Categories uint32

// The categories, in Redis's order.
const (
	KeyspaceCategory Categories = 1 << iota
	ReadCategory
	WriteCategory
	SetCategory
	SortedSetCategory
	ListCategory
	HashCategory
	StringCategory
	ArrayCategory
	BitmapCategory
	HyperLogLogCategory
	GeoCategory
	StreamCategory
	PubSubCategory
	AdminCategory
	FastCategory
	SlowCategory
	BlockingCategory
	DangerousCategory
	ConnectionCategory
	TransactionCategory
	ScriptingCategory

	AllCategories = ScriptingCategory<<1 - 1
)

const categoryNames = "keyspace read write set sortedset list hash string array bitmap hyperloglog geo stream " +
	"pubsub admin fast slow blocking dangerous connection transaction scripting"

// Names returns the categories' names, without the @.
func (c Categories) Names() []string { return namesOf(uint32(c), categoryNames) }

func namesOf(set uint32, all string) []string {
	var names []string
	for bit, name := range strings.Fields(all) {
		if set&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// withImplied adds the categories that follow from a command's flags.
func (c Categories) withImplied(flags Flags) Categories {
	for flag, implied := range map[Flags]Categories{
		Write: WriteCategory, Admin: AdminCategory | DangerousCategory, PubSub: PubSubCategory,
		Fast: FastCategory, Blocking: BlockingCategory,
	} {
		if flags&flag != 0 {
			c |= implied
		}
	}
	if flags&ReadOnly != 0 && c&ScriptingCategory == 0 {
		c |= ReadCategory
	}
	if c&FastCategory == 0 {
		c |= SlowCategory
	}
	return c
}

// Adjust returns the flags by which gates judge a request that fits the arity.
func (s *Spec) Adjust(args [][]byte, flags Flags) Flags {
	if s.AdjustFlags == nil {
		return flags
	}
	return s.AdjustFlags(args, flags)
}
