package differ

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// keyPrefixes names the keys of each group of commands. A few commands get another group's.
var keyPrefixes = map[string]string{
	"string": "str", "bitmap": "bits", "hyperloglog": "hll", "list": "list", "set": "set",
	"hash": "hash", "sorted-set": "zset", "geo": "geo", "stream": "stream",
}

func keysOf(group string) []string {
	prefix := keyPrefixes[group]
	return []string{prefix + ":0", prefix + ":1", prefix + ":2"}
}

func isKey(arg string) bool {
	return len(arg) > 3 && arg[len(arg)-2] == ':' && 'a' <= arg[0] && arg[0] <= 'z'
}

func (g *generator) anyKey() string { return g.keyOf(pick(g, g.groups...)) }

func (g *generator) keyOf(group string) string { return keysOf(group)[pick(g, 0, 0, 0, 1, 1, 2)] }

// oddValues sit on the edges of what some parser or encoding accepts.
var oddValues = slices.Concat([]string{"", " ", " 1", "1 ", "a\r\nb", "\xff\xfe"}, strings.Fields(`
	0 -0 +0 00 01 +1 1 -1 2 -2 127 128 255 256 4095 4096 -4096 -4097 32767 32768 -32768 -32769 8388607 8388608
	2147483647 2147483648 -2147483648 -2147483649 4294967295 4294967296 9007199254740993
	70368744177663 70368744177664 9223372036854775 9223372036854776 4611686018427387904 -4611686018427387905
	9223372036854775806 9223372036854775807 9223372036854775808 -9223372036854775807 -9223372036854775808 -9223372036854775809
	18446744073709551615 18446744073709551616
	0.0 -0.0 1.0 .5 5. 1.5 0.1 1e3 1E-3 1e17 1e22 1e308 1e309 -1e308 5e-324 1e-400 1e4932 1e5000 0x10 0x1p3 1_0 1e 1e+
	inf +inf -inf Infinity nan -nan ( [ (1 [a ((1 (inf (-inf - + * $ > ~ = # #1 #-1 x
	0-0 0-1 1-* *-1 1- -1-1 1-1-1 (0-0 (- 18446744073709551615-18446744073709551615 18446744073709551615-* 5-18446744073709551615`))

func (g *generator) oddValue() string { return pick(g, oddValues...) }

// value returns an argument for a word of the syntax.
func (g *generator) value(word string) string {
	switch word {
	case "key", "key1", "key2", "newkey", "source", "destination", "destkey", "sourcekey", "src", "dst":
		if g.rule.Group == "sorted-set" && slices.Contains(g.groups, "set") && g.percent(20) {
			return g.keyOf("set")
		}
		if _, typed := keyPrefixes[g.rule.Group]; typed && g.percent(95) {
			return g.keyOf(g.rule.Group)
		}
		return g.anyKey()
	case "member", "member1", "member2", "element", "field", "pivot", "message", "serialized-value":
		return g.member()
	case "numkeys", "numfields", "numids":
		return strconv.Itoa(g.repeats)
	case "group":
		return pick(g, "g", "g", "g", "h")
	case "consumer", "pid", "iid":
		return pick(g, "ann", "bob", "cat")
	case "pattern":
		return pick(g, "*", "m*", "?", "*1", "[a-m]*", "[^1]", `\m?`, "#", "nosort", "str:*", "hash:*->0", "hash:*->m1", "*:[01]")
	}
	if g.IntN(30*g.repeats) == 0 {
		return g.oddValue()
	}
	switch g.rule.Group {
	case "stream":
		return g.streamValue(word)
	case "geo":
		return g.geoValue(word)
	case "sorted-set":
		return g.sortedSetValue(word)
	case "bitmap":
		return g.bitmapValue(word)
	}
	return g.commonValue(word)
}

func (g *generator) commonValue(word string) string {
	switch word {
	case "value":
		return g.member()
	case "seconds", "milliseconds", "ttl":
		return pick(g, "1", "1", "1", "1", "1", "1", "0", "-1") // pin stretches the positive ones
	case "unix-time-seconds":
		return pick(g, "1", "4000000000", "4000000001", "4000000002", "5000000000")
	case "unix-time-milliseconds":
		return pick(g, "1", "4000000000000", "4000000000499", "4000000000500", "4000000001000")
	case "timeout", "cursor":
		return "0"
	case "db", "destination-db", "index1", "index2":
		return pick(g, "0", "1")
	case "increment", "float", "lowerbound", "upperbound":
		return pick(g, g.signed(), g.signed(), g.float())
	case "start", "stop", "end", "index", "rank", "decrement", "integer":
		if g.rule.FullName == "select" {
			return pick(g, "0", "0", "0", "1")
		}
		return g.signed()
	case "count":
		return pick(g, g.upTo(4), g.upTo(12), g.upTo(12), g.signed())
	case "type":
		return pick(g, "string", "list", "set", "hash", "ZSET", "stream", "none")
	case "digest":
		return pick(g, "2d06800538d394c2", "1982E3A7BB241055", "65cd25028f98f158") // of "", "0" and "1"
	case "subcommand":
		return pick(g, "GETREG", "DECODE", "ENCODING", "ENCODING", "TODENSE")
	}
	return g.upTo(12)
}

func (g *generator) member() string {
	n := g.IntN(g.spread)
	switch kind := g.IntN(100); {
	case !g.percent(g.mixed):
		return strconv.Itoa(n)
	case kind < 85:
		return "m" + strconv.Itoa(n)
	case kind < 95:
		return g.oddValue()
	case g.percent(97):
		return strings.Repeat("w", pick(g, 19, 20, 21, 30, 33, 36, 39, 44, 45, 63, 64, 65, 126, 300))
	}
	return strings.Repeat("long", pick(g, 1023, 1024, 2100))
}

func (g *generator) upTo(n int) string { return strconv.Itoa(g.IntN(n + 1)) }

func (g *generator) signed() string {
	reach := pick(g, 2, 5, 12, 150)
	return strconv.Itoa(g.IntN(2*reach+1) - reach)
}

func (g *generator) float() string {
	return strconv.FormatFloat(g.NormFloat64()*pick(g, 1e-6, 1, 1, 1, 1e3, 1e18), pick[byte](g, 'f', 'g'), pick(g, 1, 3, -1), 64)
}

func (g *generator) score() string {
	return pick(g, g.upTo(5), g.upTo(5), g.signed(), g.signed(), g.float(), pick(g, "inf", "-inf", "-0", "0.5", "0.1"))
}

func (g *generator) sortedSetValue(word string) string {
	name := g.rule.FullName
	switch word {
	case "score", "increment", "weight":
		return g.score()
	case "min", "max", "start", "stop":
		// In ZRANGE and ZRANGESTORE the option that says what a bound is comes later, so both follow the repeat count.
		general := name == "zrange" || name == "zrangestore"
		switch {
		case strings.Contains(name, "lex") || general && g.repeats == 2:
			return pick(g, "-", "+", "["+g.member(), "["+g.member(), "("+g.member())
		case strings.Contains(name, "score") || name == "zcount" || general && g.repeats > 2:
			return pick(g, "", "", "(") + g.score()
		}
		return g.signed()
	}
	return g.commonValue(word)
}

func (g *generator) bitmapValue(word string) string {
	field := strings.HasPrefix(g.rule.FullName, "bitfield")
	switch {
	case word == "encoding":
		return pick(g, "i", "u") + pick(g, "1", "4", "8", "13", "32", "63", g.upTo(64), "64")
	case word == "offset" && field && g.percent(30):
		return "#" + g.upTo(9)
	case word == "offset":
		return g.upTo(pick(g, 16, 100, 100, 3000))
	case field:
		return pick(g, g.signed(), strconv.FormatInt(int64(g.Uint64())>>g.IntN(64), 10))
	case word == "value" || word == "bit":
		return g.upTo(1)
	}
	return g.commonValue(word)
}

func (g *generator) geoValue(word string) string {
	near := func(centres ...float64) string {
		return strconv.FormatFloat(centres[g.spread%len(centres)]+g.NormFloat64()*pick(g, 0.001, 0.1, 1), 'f', 6, 64)
	}
	switch word {
	case "longitude":
		return near(13, 0, 178)
	case "latitude":
		return near(38, 0, -66)
	case "radius", "width", "height":
		return g.upTo(pick(g, 10, 300, 300))
	}
	return g.commonValue(word)
}

// futureID is a time so far off that an automatic ID after it does not depend on the clock.
const futureID = 9_000_000_000_000

func (g *generator) streamValue(word string) string {
	name := g.rule.FullName
	switch word {
	case "id", "last-id", "max-deleted-id", "lastid", "stream-id":
		switch {
		case name == "xadd":
			return g.nextID()
		case name == "xreadgroup" && g.percent(75):
			return ">"
		case (name == "xread" || name == "xgroup|create") && g.percent(40):
			return pick(g, "0", "0", "$", "+")
		}
		return g.streamID()
	case "start", "end":
		return pick(g, map[string]string{"start": "-", "end": "+"}[word], pick(g, "", "", "(")+g.streamID())
	case "threshold":
		if slices.ContainsFunc(g.args, func(arg string) bool { return strings.EqualFold(arg, "MINID") }) {
			return g.streamID()
		}
		return g.upTo(pick(g, 5, 40, 40))
	case "min-idle-time", "ms":
		return pick(g, "0", "0", "1") // pin stretches the positive ones
	case "entries-added", "entries-read":
		return g.upTo(60)
	}
	return g.commonValue(word)
}

func (g *generator) nextID() string {
	g.lastID += g.IntN(2)
	return strconv.Itoa(g.idBase+g.lastID) + pick(g, "-*", "-*", "-*", "-*", "", "-1")
}

// streamID is most often that of a recent entry.
func (g *generator) streamID() string {
	return fmt.Sprint(g.idBase+max(g.lastID-g.IntN(1+g.IntN(16)), 0), pick(g, "-0", "-0", "-1", ""))
}
