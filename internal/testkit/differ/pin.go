package differ

import (
	"slices"
	"strconv"
	"strings"
)

// pin makes a command's outcome repeatable, by changing its arguments in place and by
// naming requests to go before and after it. It reports false if the command is best left out.
func (g *generator) pin(args []string) (before, after step, ok bool) {
	g.stretchTimes(args)
	// MSETEX, unlike SET, stores keys whose deadline has passed.
	g.anyDue = g.anyDue || g.expires || args[0] == "MSETEX" && (has(args, "EXAT") || has(args, "PXAT"))
	if g.anyDue && oneOf(args[0], "RANDOMKEY SCAN") {
		return nil, nil, false // they delete the due keys that they happen to meet
	}
	if len(args) < 2 {
		return nil, nil, true
	}
	switch name, key := args[0], args[1]; {
	case name == "SPOP":
		return step{plain("SMEMBERS", key)}, step{plain("SCARD", key), plain("DEL", key)}, true
	case wholeOf[name] != nil:
		if len(args) > 2 && between(args[2], -1<<63, -100) {
			args[2] = "-100" // the reply would not end
		}
		return step{plain(slices.Insert(slices.Clone(wholeOf[name]), 1, key)...)}, nil, true
	case name == "XADD" && slices.Contains(args, "*"):
		if g.idBase == 0 {
			return nil, nil, false
		}
		return step{plain("XADD", key, strconv.Itoa(futureID), "f", "v")}, nil, true
	case name == "SORT" && has(args, "BY") && has(args, "ALPHA"):
		for _, destination := range following(args, "STORE") {
			after = append(after, plain("DEL", destination)) // nothing orders equal weights
		}
	case name == "XIDMPRECORD":
		return nil, nil, g.idBase != 0 // the record of an old entry is swept at any moment
	case strings.Contains(name, "LEX") || has(args, "BYLEX"):
		// A range of names means something only if all scores are equal.
		if name == "ZRANGESTORE" {
			key = args[min(2, len(args)-1)]
		}
		return step{plain("ZUNIONSTORE", key, "1", key, "WEIGHTS", "0")}, nil, true
	case strings.HasPrefix(name, "GEO") && len(args) > 2:
		before, after = pinSearch(args)
	}
	return before, after, !hitsRedisFault(args)
}

func pinSearch(args []string) (before, after step) {
	source, centres, stored := args[1], following(args, "FROMMEMBER"), following(args, "STOREDIST")
	switch {
	case strings.Contains(args[0], "BYMEMBER"):
		centres = args[2:3]
	case args[0] == "GEOSEARCHSTORE":
		if source = args[2]; has(args, "STOREDIST") {
			stored = args[1:2]
		}
	}
	if len(centres) > 0 {
		before = step{plain(append([]string{"GEOPOS", source}, centres...)...)} // for the judge to see a pole
	}
	// The last bits of a stored distance come from the platform's trigonometry.
	for _, key := range stored {
		after = append(after, request{[]string{"ZRANGE", key, "0", "-1", "WITHSCORES"}, []string{distances}}, encodingOf(key), plain("DEL", key))
	}
	return before, after
}

// wholeOf gives, for a random pick, the command that lists all that it may return.
var wholeOf = map[string][]string{
	"SRANDMEMBER": {"SMEMBERS"}, "HRANDFIELD": {"HGETALL"}, "ZRANDMEMBER": {"ZRANGE", "0", "-1", "WITHSCORES"},
}

// stretchTimes replaces each short relative time with one of many minutes that no other
// is near. Then nothing expires during an episode, and no comparison turns on a millisecond.
func (g *generator) stretchTimes(args []string) {
	for i := 2; i < len(args); i++ {
		scale := 0
		switch option := strings.ToUpper(args[i-1]); {
		case option == "EX", i == 2 && oneOf(args[0], "EXPIRE HEXPIRE SETEX"):
			scale = 1
		case oneOf(option, "PX IDLE CLAIM"), i == 2 && oneOf(args[0], "PEXPIRE HPEXPIRE PSETEX RESTORE"), i == 4 && oneOf(args[0], "XCLAIM XAUTOCLAIM"):
			scale = 1000
		}
		if scale > 0 && between(args[i], 0, 1<<34) {
			g.spans++
			args[i] = strconv.Itoa((g.IntN(100)*1000 + g.spans) * 1000 * scale)
		}
	}
}

// hitsRedisFault reports whether a command may meet one of the faults of Redis that
// goredis does not copy. docs/compatibility.md lists them.
func hitsRedisFault(args []string) bool {
	switch args[0] {
	case "SET":
		return has(args, "GET") && slices.ContainsFunc(slices.Concat(following(args, "IFDEQ"), following(args, "IFDNE")),
			func(digest string) bool { return len(digest) != 16 })
	case "LSET":
		return len(args) > 2 && len(args[2]) >= len("2147483648")
	case "XAUTOCLAIM":
		return slices.ContainsFunc(following(args, "COUNT"), func(count string) bool { return between(count, 1<<20, 1<<60) })
	}
	return false
}

// between reports whether arg is an integer strictly inside the bounds.
func between(arg string, low, high int64) bool {
	n, err := strconv.ParseInt(arg, 10, 64)
	return err == nil && low < n && n < high
}

func oneOf(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

func has(args []string, keyword string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, keyword) })
}

// following returns the argument after each use of a keyword.
func following(args []string, keyword string) (values []string) {
	for i := 1; i < len(args); i++ {
		if strings.EqualFold(args[i-1], keyword) {
			values = append(values, args[i])
		}
	}
	return values
}
