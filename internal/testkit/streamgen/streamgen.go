// Package streamgen makes seeded sequences of stream commands, for tests that
// compare two servers or a server with its own past.
package streamgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Key is the stream that the commands work on.
const Key = "s"

// Generator makes commands whose outcomes do not depend on the clock, though
// some replies show it.
type Generator struct {
	*rand.Rand
	top int // the time in the last ID added
}

// New returns the generator for a seed.
func New(seed int) *Generator { return &Generator{rand.New(rand.NewPCG(uint64(seed), 0)), 1} }

// Write returns a command that may change the stream.
func (g *Generator) Write() []string {
	if g.IntN(5) < 2 {
		g.top += g.IntN(3)
		fields := g.oneOf("a "+g.number(9000), "a v"+strings.Repeat("v", g.IntN(90)), "a 1 b 2")
		return g.words("XADD", Key, g.rarely(g.trim()), fmt.Sprint(g.top, "-*"), fields)
	}
	group, consumer, minIdle := g.group(), g.consumer(), g.oneOf("0", "10000000")
	return g.pick(
		g.words("XGROUP CREATE", Key, group, g.oneOf("0", "$", g.id()), "MKSTREAM", g.maybe("ENTRIESREAD "+g.number(30))),
		g.words("XGROUP", g.oneOf("SETID s "+group+" "+g.id(), "DELCONSUMER s "+group+" "+consumer, "DESTROY s h")),
		g.words("XREADGROUP GROUP", group, consumer, "STREAMS", Key, ">"),
		g.words("XREADGROUP GROUP", group, consumer, "COUNT", g.number(6), g.rarely("NOACK"), g.maybe("CLAIM "+minIdle), "STREAMS", Key, ">"),
		g.words("XACK", Key, group, g.id(), g.id()),
		g.words("XDEL", Key, g.id(), g.id()),
		g.words("XDELEX", Key, g.policy(), "IDS 2", g.id(), g.id()),
		g.words("XACKDEL", Key, group, g.policy(), "IDS 2", g.id(), g.id()),
		g.words("XNACK", Key, group, g.oneOf("SILENT", "FAIL", "FATAL"), "IDS 2", g.id(), g.id(), g.maybe("FORCE"), g.rarely("RETRYCOUNT 3")),
		g.words("XCLAIM", Key, group, consumer, minIdle, g.id(), g.id(), g.maybe("FORCE"), g.maybe("JUSTID"),
			g.maybe("TIME "+g.number(5)), g.rarely("LASTID "+g.id())),
		g.words("XAUTOCLAIM", Key, group, consumer, minIdle, g.id(), "COUNT", g.oneOf("1", "3"), g.maybe("JUSTID")),
		g.words("XTRIM", Key, g.trim()),
		g.words("XSETID", Key, g.id(), g.maybe("ENTRIESADDED "+g.number(200)), g.maybe("MAXDELETEDID "+g.id())),
	)
}

func (g *Generator) trim() string {
	threshold, strategy := g.number(60), "MAXLEN"
	if g.IntN(3) == 0 {
		threshold, strategy = fmt.Sprint(max(g.top-g.IntN(60), 0)), "MINID"
	}
	if g.IntN(2) == 0 {
		threshold = "~ " + threshold + g.maybe(" LIMIT "+g.number(12))
	}
	return strategy + " " + threshold + " " + g.policy()
}

// id is most often near the end of the stream.
func (g *Generator) id() string {
	return fmt.Sprint(max(g.top-g.IntN(1+g.IntN(40)), 0), "-", g.IntN(2))
}

func (g *Generator) group() string               { return g.oneOf("g", "h") }
func (g *Generator) consumer() string            { return g.oneOf("ann", "bob", "cat") }
func (g *Generator) policy() string              { return g.oneOf("", "KEEPREF", "DELREF", "ACKED") }
func (g *Generator) number(below int) string     { return fmt.Sprint(g.IntN(below)) }
func (g *Generator) oneOf(ways ...string) string { return ways[g.IntN(len(ways))] }
func (g *Generator) maybe(text string) string    { return g.oneOf(text, "") }
func (g *Generator) rarely(text string) string   { return g.maybe(g.maybe(g.maybe(text))) }

func (g *Generator) pick(commands ...[]string) []string { return commands[g.IntN(len(commands))] }
func (g *Generator) words(parts ...string) []string     { return strings.Fields(strings.Join(parts, " ")) }
