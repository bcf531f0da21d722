package object

import (
	"fmt"
	"iter"

	"goredis/internal/explain"
	"goredis/internal/number"
)

// whySamples is how many elements of a big value are searched for the one that converted it.
const whySamples = 1024

// Why says how the value of a key of keyLen bytes came by its encoding. Values
// keep no history, so it reasons from what they hold and from today's limits.
func (o Object) Why(keyLen int) explain.Why {
	switch o.Type() {
	case StringType:
		return String{o}.why(keyLen)
	case ListType:
		return List{o}.why()
	case SetType:
		return Set{o}.why()
	case SortedSetType:
		return SortedSet{o}.why()
	case HashType:
		return Hash{o}.why()
	}
	return Stream{o}.why()
}

func (s String) why(keyLen int) explain.Why {
	const edited = "APPEND, SETRANGE or SETBIT moves it to an sds."
	room := explain.NewGauge("bytes of key and value", keyLen+s.Len(), "", embstrRoom)
	switch s.tag() {
	case tagInt:
		return explain.Why{
			Form: "int", Next: edited,
			Reason: "The text is a 64-bit integer in its plainest spelling, so the number is kept and not its digits.",
		}
	case tagInline:
		return explain.Why{
			Form: "inline raw", Next: "A longer value gets an sds of its own. " + edited,
			Reason: fmt.Sprintf("Key and value were over %d bytes, Redis's bound for embstr. "+
				"goredis still keeps a value this short inside the key's entry.", embstrRoom),
			Gauges: []explain.Gauge{explain.NewGauge("bytes", s.Len(), "", maxInline)},
		}
	case tagSDS:
		why := explain.Why{
			Form: "raw sds", Next: "When it outgrows its block, it moves to one with room to spare.",
			Reason: "It was changed in place or made by a command that does so, and only an sds can grow.",
			Gauges: []explain.Gauge{explain.NewGauge("bytes of its block", s.Len(), "", s.dynamic().Cap())},
		}
		if s.Len() > maxInline {
			why.Reason = fmt.Sprintf("It is over %d bytes, too long for the key's entry, so it has a block of its own.", maxInline)
		}
		return why
	}
	return explain.Why{
		Form: "embstr", Next: "A longer value is raw. " + edited, Gauges: []explain.Gauge{room},
		Reason: "Key and value are short enough to share one allocation, so one cache miss reads both.",
	}
}

func (l List) why() explain.Why {
	const setting = "list-max-listpack-size"
	v, packed := l.Listpack()
	if !packed {
		fill := l.Quicklist().Fill()
		bound := fmt.Sprintf("%d bytes", fill.MaxBytes())
		if fill >= 0 {
			bound = fmt.Sprintf("%d elements or %s", max(fill, 1), bound)
		}
		return explain.Why{
			Form: "quicklist", Next: "It becomes a listpack again when one node is left, at most half full.",
			Reason: fmt.Sprintf("It outgrew one listpack of %s (%s was %d), so it is a chain of them.", bound, setting, fill),
		}
	}
	fill := l.env.Limits.listFill()
	gauges := []explain.Gauge{explain.NewGauge("bytes", v.Size(), setting, fill.MaxBytes())}
	if fill >= 0 {
		gauges = []explain.Gauge{
			explain.NewGauge("elements", v.Len(), setting, max(int(fill), 1)),
			explain.NewGauge("bytes", v.Size(), "", fill.MaxBytes()),
		}
	}
	return whyCompact("listpack", "quicklist", gauges...)
}

func (s Set) why() explain.Why {
	limits := s.env.Limits
	integers := explain.NewGauge("integers", s.Len(), "set-max-intset-entries", limits.SetMaxIntsetEntries)
	if s.tag() == tagIntset {
		bits := 8 * s.ints().Width()
		return explain.Why{
			Form: fmt.Sprintf("%d-bit intset", bits), Gauges: []explain.Gauge{integers},
			Reason: fmt.Sprintf("Every member is an integer, and the widest that it has held needs %d bits.", bits),
			Next:   "Past the limit it becomes a hashtable. A member that is not an integer also ends the intset.",
		}
	}
	allIntegers := true
	longest := longestOf(s.Object, s.All(), func(member []byte) int {
		_, ok := number.ParseInt(member)
		allIntegers = allIntegers && ok
		return len(member)
	})
	gauges := []explain.Gauge{
		explain.NewGauge("members", s.Len(), "set-max-listpack-entries", limits.SetMaxListpackEntries),
		explain.NewGauge("bytes in a member", longest, "set-max-listpack-value", limits.SetMaxListpackValue),
	}
	if s.tag() == tagSetListpack {
		why := whyCompact("listpack", "hashtable", gauges...)
		why.Reason = "It has held a member that is not an integer, which rules out an intset. " + why.Reason
		if allIntegers && integers.Exceeded() {
			why.Reason = "It has too many integers for an intset, but few enough for a listpack."
		}
		return why
	}
	if allIntegers {
		gauges = append([]explain.Gauge{integers}, gauges...)
	}
	return whyConverted("hashtable", gauges...)
}

func (z SortedSet) why() explain.Why {
	members := func(yield func([]byte) bool) { z.All()(func(member []byte, _ float64) bool { return yield(member) }) }
	longest := longestOf(z.Object, members, func(member []byte) int { return len(member) })
	gauges := []explain.Gauge{
		explain.NewGauge("members", z.Len(), "zset-max-listpack-entries", z.env.Limits.ZsetMaxListpackEntries),
		explain.NewGauge("bytes in a member", longest, "zset-max-listpack-value", z.env.Limits.ZsetMaxListpackValue),
	}
	if z.isPacked() {
		return whyCompact("listpack", "skiplist", gauges...)
	}
	return whyConverted("skiplist", gauges...)
}

func (h Hash) why() explain.Why {
	longest := longestOf(h.Object, h.All(), func(f Field) int { return max(len(f.Name), len(f.Value)) })
	gauges := []explain.Gauge{
		explain.NewGauge("fields", h.Len(), "hash-max-listpack-entries", h.env.Limits.HashMaxListpackEntries),
		explain.NewGauge("bytes in a name or value", longest, "hash-max-listpack-value", h.env.Limits.HashMaxListpackValue),
	}
	if !h.isPacked() {
		return whyConverted("hashtable", gauges...)
	}
	why := whyCompact(h.Encoding(), "hashtable", gauges...)
	if h.IsTimed() {
		why.Reason = "A field has had a deadline, so every field has a third entry for one. " + why.Reason
	}
	return why
}

func (s Stream) why() explain.Why {
	why := explain.Why{
		Form: "stream", Next: "When the last node is full, the next entry starts a new one.",
		Reason: "A stream has one encoding: listpacks of entries, found by their first ID in a radix tree.",
	}
	entries, bytes := s.Log().TailSize()
	limits := s.NodeLimits()
	for _, g := range []explain.Gauge{
		explain.NewGauge("entries in the last node", entries, "stream-node-max-entries", limits.NodeMaxEntries),
		explain.NewGauge("bytes in the last node", bytes, "stream-node-max-bytes", limits.NodeMaxBytes),
	} {
		if g.Limit != 0 {
			why.Gauges = append(why.Gauges, g)
		}
	}
	return why
}

// longestOf measures all the elements of a listpack, or a sample of a table's.
func longestOf[T any](o Object, elements iter.Seq[T], length func(T) int) int {
	_, sampled := o.MemberDict()
	longest, seen := 0, 0
	for element := range elements {
		longest = max(longest, length(element))
		if seen++; sampled && seen == whySamples {
			break
		}
	}
	return longest
}

func whyCompact(form, next string, gauges ...explain.Gauge) explain.Why {
	why := explain.Why{
		Form: form, Gauges: gauges, Next: "Past a limit it becomes a " + next + ".",
		Reason: "It is small enough for one block, where a scan is quick and no element pays for a link.",
	}
	for _, g := range gauges {
		if g.Exceeded() {
			why.Reason = "It is past a limit, but limits are applied only as elements are written."
		}
	}
	return why
}

func whyConverted(form string, gauges ...explain.Gauge) explain.Why {
	why := explain.Why{
		Form: form, Next: "It does not convert back when it shrinks, until it is saved and loaded.",
		Reason: "It was once past a limit, or a command made it expecting to be.",
	}
	for _, g := range gauges {
		if g.Exceeded() {
			why.Reason = fmt.Sprintf("It has %d %s, and %s allows %d.", g.Used, g.Measure, g.Setting, g.Limit)
			why.Gauges = []explain.Gauge{g}
			break
		}
	}
	return why
}
