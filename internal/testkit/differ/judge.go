package differ

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"goredis/internal/wire"
)

// distances stands for the command whose reply has scores that STOREDIST computed.
const distances = "(distances)"

// slackSeconds is how far apart the two servers may run the same command.
const slackSeconds = 120

// A judge compares the replies of one episode, in order.
type judge struct {
	queued [][]string
	// shuffled is set once a hash table has been seen, as its order passes to whatever is made from it.
	shuffled bool
	// missesOpen is set if the step's key misses are not to be compared: SORT meets them
	// in a hash table's order, and a failing command may stop at another key.
	missesOpen bool
	stored     bool // the step has stored a set
	polar      bool // the step searches around a member at the edge of the map, where Redis misses some
	reloaded   bool // some value has been saved and loaded
	// parted is set once the servers may rightly hold different data.
	parted   bool
	previous wire.Value // our last reply
	topic    string     // the command being judged
}

// agree reports whether two replies differ only in what Redis leaves open.
func (j *judge) agree(args []string, ours, theirs wire.Value) bool {
	name := args[0]
	j.topic = name
	if keptEmptyNode(name, ours, theirs) || strings.HasPrefix(name, "GEO") && j.polar && !equal(ours, theirs) {
		j.parted = true
		return true
	}
	switch {
	case theirs.Kind == '+' && theirs.Text == "QUEUED":
		j.queued = append(j.queued, args)
		return equal(ours, theirs)
	case name == "MULTI":
		j.queued = nil
	case name == "EXEC" && len(theirs.Items) == len(j.queued) && len(ours.Items) == len(j.queued) && len(j.queued) > 0:
		for i, inner := range j.queued {
			if !j.agree(inner, ours.Items[i], theirs.Items[i]) {
				return false
			}
		}
		return true
	case theirs.Text == "OK" && (name == "EVAL" || name == "DEBUG" && args[1] == "RELOAD"):
		j.reloaded = true
	case name == "GEOPOS":
		j.polar = slices.ContainsFunc(theirs.Items, func(place wire.Value) bool {
			return len(place.Items) == 2 && strings.HasPrefix(strings.TrimPrefix(place.Items[1].Text, "-"), "85.")
		})
	case name == "OBJECT" && theirs.Text == "hashtable":
		j.shuffled = true
	}
	// Redis keeps a part of what these commands did before they failed.
	j.parted = j.parted || oneOf(name, "PFADD PFMERGE") && strings.Contains(theirs.Text, "INVALIDOBJ") ||
		name == "XADD" && strings.Contains(theirs.Text, "exhausted") && (has(args, "IDMP") || has(args, "IDMPAUTO"))
	j.missesOpen = j.missesOpen || theirs.IsError() || oneOf(name, "SORT SORT_RO")
	j.stored = j.stored || oneOf(name, "SUNIONSTORE SDIFFSTORE SINTERSTORE")
	agreed := equal(ours, theirs) || !theirs.IsError() && ours.Kind == theirs.Kind && j.agreeLoosely(args, ours, theirs)
	j.previous = ours
	return agreed
}

// keptEmptyNode reports whether Redis shows a stream node with only deleted entries, or cannot load one that it saved.
func keptEmptyNode(name string, ours, theirs wire.Value) bool {
	const nodesAt = 3
	if name == "XINFO" && min(len(ours.Items), len(theirs.Items)) > nodesAt && theirs.Items[nodesAt-1].Text == "radix-tree-keys" {
		return ours.Items[nodesAt].Int() < theirs.Items[nodesAt].Int()
	}
	return ours.Text == "OK" && (name == "DEBUG" && strings.Contains(theirs.Text, "load the RDB") || name == "EVAL" && theirs.Text == "ERR Bad data format")
}

// agreeOnEvents compares the notifications of the step whose replies have just been judged.
func (j *judge) agreeOnEvents(ours, theirs []wire.Value) bool {
	if j.missesOpen {
		ours, theirs = slices.DeleteFunc(ours, isEvent("keymiss")), slices.DeleteFunc(theirs, isEvent("keymiss"))
	}
	agreed := slices.EqualFunc(ours, theirs, equal)
	if !agreed && j.missesOpen {
		// The same holds for the due keys that it meets, and so deletes.
		j.parted = slices.ContainsFunc(slices.Concat(ours, theirs), isEvent("expired"))
	}
	j.missesOpen, j.stored, j.polar = false, false, false
	return agreed || j.parted
}

func isEvent(name string) func(wire.Value) bool {
	return func(event wire.Value) bool {
		return strings.HasSuffix(event.Items[0].Text, ":"+name) || event.Items[1].Text == name
	}
}

func (j *judge) agreeLoosely(args []string, ours, theirs wire.Value) bool {
	switch name := args[0]; name {
	case "HELLO":
		return true
	case "DUMP", "RANDOMKEY":
		return ours.Null == theirs.Null
	case "OBJECT":
		return j.agreeOnObject(args[1], ours, theirs)
	case "KEYS", "SUNION", "SDIFF":
		return sameInAnyOrder(ours, theirs, 1)
	case "SMEMBERS", "SINTER", "HKEYS", "HVALS":
		return j.shuffled && sameInAnyOrder(ours, theirs, 1)
	case "HGETALL":
		return j.shuffled && sameInAnyOrder(ours, theirs, 2)
	case "SCAN", "SSCAN", "HSCAN", "ZSCAN":
		return j.agreeOnScan(args, ours, theirs)
	case "SPOP", "SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER":
		whole := leaves(j.previous)
		return alike(ours, theirs, func(a, _ wire.Value) bool { return slices.Contains(whole, a.Text) })
	case "SORT", "SORT_RO":
		// Without weights the order is a set's own, and with ALPHA nothing orders equal weights.
		return has(args, "BY") && (j.shuffled || has(args, "ALPHA")) && len(ours.Items) == len(theirs.Items)
	case "TTL", "EXPIRETIME", "HTTL", "HEXPIRETIME":
		return alike(ours, theirs, func(a, b wire.Value) bool { return near(a, b, slackSeconds) })
	case "PTTL", "PEXPIRETIME", "HPTTL", "HPEXPIRETIME":
		return alike(ours, theirs, nearInMilliseconds)
	case "XINFO", "XPENDING", "XREADGROUP":
		if agreeOnStream(ours, theirs) {
			return true
		}
		// Loading orders pending entries by their time of delivery, which turns on a millisecond.
		j.parted = j.reloaded && has(args, "CLAIM")
		return j.parted
	case distances:
		return alike(ours, theirs, func(a, b wire.Value) bool {
			x, errX := strconv.ParseFloat(a.Text, 64)
			y, errY := strconv.ParseFloat(b.Text, 64)
			return errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*math.Abs(y)
		})
	}
	return false
}

func (j *judge) agreeOnObject(property string, ours, theirs wire.Value) bool {
	switch {
	case property == "IDLETIME":
		return near(ours, theirs, slackSeconds)
	case property == "REFCOUNT":
		return ours.Text == "1" // Redis also counts a queued request that holds the value
	case j.reloaded && theirs.Text == "listpackex":
		// A hash that has no deadlines left is saved in a form that older servers read.
		j.parted = ours.Text == "hashtable"
		return j.parted || ours.Text == "listpack"
	}
	// Whether a stored set outgrew an intset before its first string came depends on a hash table's order.
	j.parted = j.shuffled && j.stored && oneOf(ours.Text, "listpack hashtable") && oneOf(theirs.Text, "listpack hashtable")
	return j.parted
}

// agreeOnScan can compare only scans that both servers finish in one call.
func (j *judge) agreeOnScan(args []string, ours, theirs wire.Value) bool {
	if len(ours.Items) != 2 || !j.shuffled && oneOf(args[0], "SSCAN HSCAN") {
		return false
	}
	cursor, width := args[min(2, len(args)-1)], 1
	if args[0] == "SCAN" {
		cursor = args[1]
	} else if args[0] != "SSCAN" && !has(args, "NOVALUES") {
		width = 2
	}
	whole := cursor == "0" && ours.Items[0].Text == "0" && theirs.Items[0].Text == "0"
	return !whole || sameInAnyOrder(ours.Items[1], theirs.Items[1], width)
}

// agreeOnStream allows for the clock in times since 1970, and in idle times. Those are
// named so, or are third in the four parts of a pending or claimed entry.
func agreeOnStream(ours, theirs wire.Value) bool {
	if ours.Kind != theirs.Kind || len(ours.Items) != len(theirs.Items) {
		return false
	}
	for i, item := range ours.Items {
		idle := i == 2 && len(ours.Items) == 4 || i > 0 && oneOf(ours.Items[i-1].Text, "idle inactive")
		if !(idle && nearInMilliseconds(item, theirs.Items[i]) || agreeOnStream(item, theirs.Items[i])) {
			return false
		}
	}
	return ours.Null == theirs.Null && (ours.Text == theirs.Text || ours.Int() > 1e12 && nearInMilliseconds(ours, theirs))
}

func nearInMilliseconds(a, b wire.Value) bool { return near(a, b, slackSeconds*1000) }

// near reports whether two times are close. Negative ones are codes, not times.
func near(a, b wire.Value, slack int) bool {
	x, y := a.Int(), b.Int()
	return a.Kind == ':' && b.Kind == ':' && min(x, y) >= 0 && max(x, y)-min(x, y) <= slack
}

func equal(a, b wire.Value) bool {
	return alike(a, b, func(_, _ wire.Value) bool { return false })
}

// alike reports whether two values have one shape, and scalars that are equal or else tolerated.
func alike(a, b wire.Value, tolerated func(a, b wire.Value) bool) bool {
	return a.Kind == b.Kind && a.Null == b.Null && (a.Text == b.Text || tolerated(a, b)) &&
		slices.EqualFunc(a.Items, b.Items, func(a, b wire.Value) bool { return alike(a, b, tolerated) })
}

func sameInAnyOrder(a, b wire.Value, width int) bool {
	sorted := func(v wire.Value) [][]string {
		return slices.SortedFunc(slices.Chunk(v.Strings(), width), func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	}
	return slices.EqualFunc(sorted(a), sorted(b), slices.Equal)
}

func leaves(v wire.Value) []string {
	texts := []string{v.Text}
	for _, item := range v.Items {
		texts = append(texts, leaves(item)...)
	}
	return texts
}
