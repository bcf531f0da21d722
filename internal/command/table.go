package command

import (
	"cmp"
	"slices"
	"strings"

	"goredis/internal/resp"
)

// Command is a [Spec] in one server's table, with what follows from it.
type Command struct {
	Run        func(c *Call) error
	Flags      Flags
	Arity      int
	FirstKey   int // with LastKey and KeyStep, the keys at fixed places; 0 if none
	LastKey    int
	KeyStep    int
	FullName   string // "config|get" for a subcommand
	Spec       *Spec
	ID         int // its place in [Table.All]
	Group      string
	Categories Categories
	Parent     *Command
	Children   []*Command
	Stats      Stats

	children index
}

// Is reports whether the command has any of the flags.
func (c *Command) Is(flags Flags) bool { return c.Flags&flags != 0 }

// Accepts reports whether n arguments, the name included, fit the arity.
func (c *Command) Accepts(n int) bool { return n == c.Arity || c.Arity < 0 && n >= -c.Arity }

// Keys appends the keys of a request that fits the arity. It reports false if
// the arguments do not say where they are.
func (c *Command) Keys(args [][]byte, refs []KeyRef) ([]KeyRef, bool) {
	if c.Spec.FindKeys != nil {
		return c.Spec.FindKeys(args, refs), true
	}
	return c.Spec.Keys.Find(args, refs)
}

// Table is a server's commands.
type Table struct {
	all     []*Command
	index   index
	renamed index // by their declared names
}

// Add puts families in the table. A command that is already there gains the new one's subcommands.
func (t *Table) Add(families ...Family) {
	for _, family := range families {
		for _, spec := range family.Specs {
			c := t.index.find([]byte(spec.Name))
			if c == nil {
				c = t.build(spec, family, nil)
				t.index.add(spec.Name, c)
			} else if len(spec.Subcommands) == 0 {
				panic("command: declared twice: " + spec.Name)
			}
			for _, sub := range spec.Subcommands {
				t.addChild(c, sub, family)
			}
		}
	}
}

func (t *Table) addChild(parent *Command, spec *Spec, family Family) {
	child := t.build(spec, family, parent)
	parent.Children = append(parent.Children, child)
	slices.SortFunc(parent.Children, func(a, b *Command) int { return cmp.Compare(a.FullName, b.FullName) })
	parent.children.add(spec.Name, child)
}

func (t *Table) build(spec *Spec, family Family, parent *Command) *Command {
	c := &Command{
		Run: spec.Run, Flags: spec.Flags, Arity: spec.Arity, FullName: spec.Name,
		Spec: spec, ID: len(t.all), Group: family.Group, Parent: parent,
	}
	names, categories := 1, spec.Categories|family.Categories
	if parent != nil {
		names, c.FullName = 2, parent.FullName+"|"+spec.Name
	}
	if len(spec.Subcommands) > 0 && spec.Run == nil {
		c.Arity, categories = -2, spec.Categories
	}
	if c.Arity == 0 {
		c.Arity = arityOf(spec.Syntax, names)
	}
	var movable bool
	if c.FirstKey, c.LastKey, c.KeyStep, movable = spec.Keys.fixedRange(); movable {
		c.Flags |= MovableKeys
	}
	c.Categories = categories.withImplied(c.Flags)
	t.all = append(t.all, c)
	return c
}

// All returns every command and subcommand.
func (t *Table) All() []*Command { return t.all }

// Lookup returns the command or subcommand that a request names, or nil.
func (t *Table) Lookup(args [][]byte) *Command { return t.index.find(args[0]).resolve(args) }

// LookupEffect is [Table.Lookup] for a replayed effect, which may use the declared
// name of a command that has been renamed.
func (t *Table) LookupEffect(args [][]byte) *Command {
	if c := t.Lookup(args); c != nil {
		return c
	}
	return t.renamed.find(args[0]).resolve(args)
}

// resolve goes on to the subcommand, if c has any. c may be nil.
func (c *Command) resolve(args [][]byte) *Command {
	if c != nil && c.Children != nil && len(args) > 1 {
		return c.children.find(args[1])
	}
	return c
}

// Named returns the command with a name such as "get" or "config|get", or nil.
func (t *Table) Named(name string) *Command {
	parent, sub, isSub := strings.Cut(name, "|")
	c := t.index.find([]byte(parent))
	if c != nil && isSub {
		return c.children.find([]byte(sub))
	}
	return c
}

// Rename makes a command answer to another name, or to none if that is empty.
// It reports false if there is no such command or the name is taken.
func (t *Table) Rename(name, newName string) bool {
	c := t.index.find([]byte(name))
	if c == nil || t.index.find([]byte(newName)) != nil {
		return false
	}
	t.index.remove(c)
	t.renamed.add(c.FullName, c)
	if newName != "" {
		t.index.add(strings.ToLower(newName), c)
	}
	return true
}

// Unknown returns the error for a request that [Table.Lookup] found no command for.
func (t *Table) Unknown(args [][]byte) error {
	const shown = 128
	clip := func(b []byte, n int) string {
		text, _, _ := strings.Cut(string(b[:min(len(b), n)]), "\x00")
		return text
	}
	if t.index.find(args[0]) != nil {
		return resp.Error("ERR unknown subcommand '" + clip(args[1], shown) + "'. Try " + strings.ToUpper(string(args[0])) + " HELP.")
	}
	text, rest := "ERR unknown command '"+clip(args[0], shown)+"'", ""
	for _, arg := range args[1:] {
		if len(rest) >= shown {
			break
		}
		rest += "'" + clip(arg, shown-len(rest)) + "' "
	}
	if len(args) > 1 {
		text += ", with args beginning with: " + rest
	}
	return resp.Error(text)
}
