package zsets

import (
	"goredis/internal/resp"
	"goredis/object"
)

// layout is how a reply presents members.
type layout uint8

const (
	membersOnly  layout = iota
	flatScores          // member, score, member, score
	pairedScores        // [member, score], [member, score]
)

// layoutFor returns the usual layout, in which only RESP3 pairs scores up.
func layoutFor(w *resp.Writer, withScores bool) layout {
	switch {
	case !withScores:
		return membersOnly
	case w.RESP3:
		return pairedScores
	}
	return flatScores
}

// begin starts an array for so many members.
func (l layout) begin(w *resp.Writer, members int) {
	if l == flatScores {
		members *= 2
	}
	w.Array(members)
}

func (l layout) write(w *resp.Writer, member []byte, score float64) {
	l.writeMember(w, member)
	if l != membersOnly {
		w.Double(score)
	}
}

func (l layout) writeMember(w *resp.Writer, member []byte) {
	if l == pairedScores {
		w.Array(2)
	}
	w.Bulk(member)
}

// writeArray writes the members at some ranks as an array.
func (l layout) writeArray(w *resp.Writer, z object.SortedSet, r object.Ranks) {
	l.begin(w, r.Len())
	l.writeRange(w, z, r)
}

func (l layout) writeRange(w *resp.Writer, z object.SortedSet, r object.Ranks) {
	const bulkOverhead = 2 * len("$20\r\n-9223372036854775808\r\n")
	switch encoded, packed := z.Listpack(); {
	case r.Len() == 0:
	case !packed:
		for member, score := range z.Range(r) {
			l.write(w, member, score)
		}
	case l == membersOnly || l == flatScores && !w.RESP3:
		w.Bulks(len(encoded)+r.Len()*bulkOverhead, func(dst []byte) []byte { return z.AppendBulks(dst, r, l == flatScores) })
	default:
		z.EachPrinted(r, func(member, score []byte) {
			l.writeMember(w, member)
			w.DoubleText(score)
		})
	}
}
