// Package differ is a differential fuzzer: it sends the same seeded commands to
// goredis and to Redis, and shrinks any difference to a short transcript.
//
// An episode is made from its seed alone, without looking at replies. So it can
// be sent as one pipeline, and any subset of its steps is an episode too. The
// commands come from the syntax in each [command.Spec] (grammar.go, values.go).
// Where Redis leaves an outcome open, the command is either pinned down (pin.go)
// or its reply is compared loosely (judge.go).
package differ

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"goredis/internal/command"
	"goredis/internal/words"
)

const stepsPerEpisode = 400

// A request is one command as sent.
type request struct {
	args []string
	// meant is the command whose reply comes back: args, unless a script calls it.
	meant []string
}

func plain(args ...string) request { return request{args, args} }

// A step is a few requests that are repeatable only together.
type step []request

// Episode is a sequence of steps on an empty server.
type Episode struct {
	Seed  int
	steps []step
	// unlogged is set if thresholds change, keys fall due or data is reloaded midway. The log may then replay to other bytes.
	unlogged bool
}

func (e Episode) with(steps []step) Episode {
	e.steps = steps
	return e
}

func (e Episode) requests() []request { return slices.Concat(e.steps...) }

// Transcript returns the episode in the syntax of tests/transcripts.
func (e Episode) Transcript() string {
	text := fmt.Sprintf("# Seed %d\n", e.Seed)
	for _, r := range e.requests() {
		text += "> " + words.Join(r.args...) + "\n"
	}
	return text
}

// Grammar holds the commands to draw from.
type Grammar struct {
	byGroup map[string][]rule
	types   []string // the groups that have a type of value
}

type rule struct {
	*command.Command
	terms []command.Term
}

const anyType = "generic"

// NewGrammar takes the commands that work on data from a server's table.
func NewGrammar(table []*command.Command) *Grammar {
	g := &Grammar{byGroup: map[string][]rule{}}
	for _, c := range table {
		group := c.Group
		if slices.Contains(strings.Fields("select swapdb dbsize flushdb ping echo watch unwatch"), c.FullName) {
			group = anyType
		}
		isLeftOut := func(name string) bool {
			return oneOf(name, "inspect help pfselftest migrate wait waitaof restore-asking")
		}
		if _, typed := keyPrefixes[group]; (typed || group == anyType) && c.Children == nil && !slices.ContainsFunc(strings.Split(c.FullName, "|"), isLeftOut) {
			g.byGroup[group] = append(g.byGroup[group], slices.Repeat([]rule{{c, command.ParseSyntax(c.Spec.Syntax)}}, weight(c))...)
		}
	}
	g.types = slices.Sorted(maps.Keys(keyPrefixes))
	return g
}

// weight favours the commands that build values up, so that the others have something to work on.
func weight(c *command.Command) int {
	switch c.FullName {
	case "xadd", "zadd":
		return 10
	case "set", "rpush", "lpush", "sadd", "hset", "geoadd", "pfadd", "setbit", "xreadgroup", "xgroup|create":
		return 4
	}
	return 1
}

// A generator makes one episode. Its choices hold throughout, so that commands meet each other's data.
type generator struct {
	*rand.Rand
	grammar  *Grammar
	groups   []string
	spread   int // how many different members there are
	mixed    int // the percentage of members that are not small integers
	idBase   int // where the times in stream IDs start
	lastID   int
	unlogged bool
	expires  bool // keys and fields fall due
	anyDue   bool // a key may be due by now
	spans    int  // how many relative times have been given out

	// These describe the command being made.
	rule    rule
	repeats int
	args    []string
}

// Episode returns the episode for a seed.
func (grammar *Grammar) Episode(seed int) Episode {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), grammar: grammar}
	g.spread, g.mixed, g.idBase = pick(g, 4, 12, 40, 1000), pick(g, 0, 5, 50, 90), pick(g, 0, futureID)
	for range 1 + g.IntN(3) {
		g.groups = append(g.groups, pick(g, grammar.types...))
	}
	steps := g.settings()
	if g.percent(15) {
		steps = append(steps, step{plain("CONFIG", "SET", "notify-keyspace-events", pick(g, "KEAmnocSTIV", "Kg$lz", "Eshtxn"))})
	}
	g.expires = g.percent(20)
	g.unlogged = g.expires
	if g.percent(50) {
		steps = append(steps, step{plain("HELLO", "3")})
	}
	for range stepsPerEpisode {
		steps = append(steps, g.step())
	}
	steps = append(steps, g.survey()...)
	steps = append(steps, step{plain("DEBUG", "RELOAD")})
	return Episode{seed, append(steps, g.survey()...), g.unlogged}
}

// thresholds gives each setting's default, then 0, then small values.
var thresholds = [][]string{
	{"list-max-listpack-size", "-2", "0", "1", "2", "4", "7", "-1"},
	{"list-compress-depth", "0", "0", "1", "2"},
	{"hash-max-listpack-entries", "512", "0", "3", "8"},
	{"hash-max-listpack-value", "64", "0", "3", "20"},
	{"set-max-intset-entries", "512", "0", "3", "8"},
	{"set-max-listpack-entries", "128", "0", "3", "8"},
	{"set-max-listpack-value", "64", "0", "3", "20"},
	{"zset-max-listpack-entries", "128", "0", "3", "8"},
	{"zset-max-listpack-value", "64", "0", "3", "20"},
	{"stream-node-max-entries", "100", "0", "1", "3", "10"},
	{"stream-node-max-bytes", "4096", "0", "100"},
	{"hll-sparse-max-bytes", "3000", "0", "30", "100"},
}

func (g *generator) settings() (steps []step) {
	style := g.IntN(4)
	for _, setting := range thresholds {
		value := pick(g, setting[1:]...)
		if style < 2 {
			value = setting[1+style]
		}
		steps = append(steps, step{plain("CONFIG", "SET", setting[0], value)})
	}
	return steps
}

func (g *generator) step() step {
	const copyByDump = "return redis.pcall('RESTORE', KEYS[2], 0, redis.call('DUMP', KEYS[1]) or '', 'REPLACE')"
	switch n := g.IntN(1000); {
	case n < 1:
		g.unlogged = true
		return step{plain("DEBUG", "RELOAD")}
	case n < 3:
		setting := pick(g, thresholds...)
		g.unlogged = true
		return step{plain("CONFIG", "SET", setting[0], pick(g, setting[1:]...))}
	case n < 8:
		to := g.anyKey()
		return step{plain("EVAL", copyByDump, "2", g.anyKey(), to), encodingOf(to)}
	case n < 20:
		return step{plain("DEBUG", "DIGEST")}
	case n >= 970 && g.expires:
		return g.expiry()
	case n < 40:
		s := step{plain("MULTI")}
		for range g.IntN(4) {
			s = append(s, g.command(true)...)
		}
		return append(s, plain(pick(g, "EXEC", "EXEC", "EXEC", "DISCARD")))
	}
	if group := pick(g, g.groups...); group == "stream" && g.percent(12) {
		// Left to chance, a group would seldom exist and have entries pending.
		key := g.keyOf(group)
		return step{
			plain("XGROUP", "CREATE", key, "g", "0", "MKSTREAM"),
			plain("XADD", key, g.nextID(), "f", g.member()), plain("XADD", key, g.nextID(), "f", g.member()),
			plain("XREADGROUP", "GROUP", "g", g.value("consumer"), "COUNT", g.upTo(3), "STREAMS", key, ">"),
		}
	}
	return g.command(false)
}

// expiry makes a key or a field due. With background expiry off, they stay until a command meets them.
func (g *generator) expiry() step {
	key := g.anyKey()
	doom := plain("PEXPIRE", key, "1")
	if strings.HasPrefix(key, "hash") && g.percent(80) {
		doom = plain("HPEXPIRE", key, "1", "FIELDS", "1", g.member()) // nothing orders equal deadlines in a hash table
	}
	// The time stands still in a transaction, so the deadline is in the future when it is set.
	return step{plain("MULTI"), doom, plain("EXEC"), plain("DEBUG", "SLEEP", "0.002")}
}

// command returns a random command, among those that pin it down and those that look at its keys.
func (g *generator) command(inTransaction bool) step {
	group := pick(g, g.groups...)
	if g.percent(12) {
		group = anyType
	}
	args := g.sentence(pick(g, g.grammar.byGroup[group]...))
	before, after, ok := g.pin(args)
	if !ok {
		return nil
	}
	main := step{plain(args...)}
	switch {
	case g.percent(3):
		main[0].args = append([]string{"EVAL", "return redis.pcall(unpack(ARGV))", "0"}, args...)
	case g.rule.Is(command.Blocking) && !inTransaction:
		main = step{plain("MULTI"), main[0], plain("EXEC")} // where it answers at once
	}
	if g.rule.Is(command.Write) {
		for _, key := range g.keysIn(args) {
			after = append(after, encodingOf(key))
		}
	}
	return slices.Concat(before, main, after)
}

func encodingOf(key string) request { return plain("OBJECT", "ENCODING", key) }

func (g *generator) keysIn(args []string) []string {
	keys := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return !isKey(arg) })
	slices.Sort(keys)
	return slices.Compact(keys)
}

// survey reads the data, and what DEBUG DIGEST leaves out of it.
func (g *generator) survey() []step {
	steps := []step{{plain("DEBUG", "DIGEST")}}
	for _, group := range g.groups {
		for _, key := range keysOf(group) {
			steps = append(steps, step{encodingOf(key)}, step{plain("PEXPIRETIME", key)})
			switch group {
			case "stream":
				steps = append(steps, step{plain("XINFO", "STREAM", key, "FULL", "COUNT", "0")})
			case "hash":
				steps = append(steps, step{plain("HPEXPIRETIME", key, "FIELDS", "6", "0", "1", "2", "m0", "m1", "m2")})
			}
		}
	}
	return steps
}

func (g *generator) percent(n int) bool { return g.IntN(100) < n }

func pick[T any](g *generator, ways ...T) T { return ways[g.IntN(len(ways))] }
