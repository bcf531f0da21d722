// Package inspect answers questions about how a key is stored, and draws the
// answers as text.
//
// A [Report] is put together from the encodings' own Explain methods, which read
// the live structure. Making one changes nothing, and costs about as much as the
// page that it shows, whatever the size of the value.
package inspect

import (
	"strconv"
	"strings"

	"goredis/hll"
	"goredis/internal/bitmap"
	"goredis/internal/explain"
	"goredis/internal/geohash"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/object"
)

const (
	// MaxCount is the most parts on a page.
	MaxCount = 1024

	nodesBeforeTarget = 11

	errNoMember = resp.Error("ERR no such member")
	errNoNode   = resp.Error("ERR no such node: only a quicklist or a stream has nodes, counted from 0")
	errNoSearch = resp.Error("ERR only a skiplist or a stream has a search to trace")
	errBadID    = resp.Error("ERR a stream is searched for an ID, such as 1700000000000-0")
)

// Topic is what a query asks about. Each is a subcommand of INSPECT.
type Topic string

// The topics.
const (
	Key    Topic = "key" // why, memory and layout
	Why    Topic = "why"
	Memory Topic = "memory"
	Layout Topic = "layout"
	Node   Topic = "node"
	Bits   Topic = "bits"
	Geo    Topic = "geo"
	Search Topic = "search"
	DB     Topic = "db"
)

// HasTarget reports whether the topic takes a node's number, a member or an ID after the key.
func (t Topic) HasTarget() bool { return t == Node || t == Geo || t == Search }

// Query is a question about a key.
type Query struct {
	Topic   Topic
	Target  string // see [Topic.HasTarget]
	Page    explain.Page
	Samples int
}

// Report is an answer, with the sections that the query asked for. All its text is printable.
type Report struct {
	Key      string          `json:"key"` // quoted
	Type     string          `json:"type"`
	Encoding string          `json:"encoding"`
	Why      *explain.Why    `json:"why,omitempty"`
	Memory   *explain.Memory `json:"memory,omitempty"`
	Layout   *explain.View   `json:"layout,omitempty"`
	Search   *explain.View   `json:"search,omitempty"`
}

// Describe answers a query about an entry that exists.
func Describe(e keyspace.Entry, limits *object.Limits, q Query) (Report, error) {
	value := e.Value()
	r := Report{Key: explain.Text(e.Key()), Type: value.Type().String(), Encoding: value.Encoding()}
	if q.Topic != Memory && q.Topic != Layout {
		why := whyOf(e, limits)
		r.Why = &why
	}
	if q.Topic != Why && q.Topic != Layout {
		memory := e.Footprint(q.Samples)
		r.Memory = &memory
	}
	if q.Topic == Why || q.Topic == Memory {
		return r, nil
	}
	if q.Topic == Search {
		search, err := trace(value, q.Target)
		if err != nil {
			return r, err
		}
		r.Search = &search
		if q.Page.From == 0 { // unless told otherwise, show where the search ended
			q.Page.From = max(0, atoi(search.Fact("rank"))-nodesBeforeTarget)
		}
	}
	layout, err := layoutOf(value, q)
	r.Layout = &layout
	return r, err
}

// DescribeDB describes a database's own dict. It names keys, and shows nothing of their values.
func DescribeDB(db *keyspace.DB, page explain.Page) Report {
	layout := db.Dict().Explain(page, nil)
	why := explain.Why{
		Form: "hashtable", Reason: "A database is a dict from keys to values, at every size.",
		Next: "With more keys than buckets the table doubles, and at one key to eight buckets it shrinks.",
	}
	if d := db.Dict(); d.Rehashing() {
		why.Next = "It is being resized: chains are moving from table 0 to table 1."
	} else {
		why.Gauges = []explain.Gauge{explain.NewGauge("keys", d.Len(), "", d.Buckets())}
	}
	return Report{Key: "db" + strconv.Itoa(db.Index), Type: "database", Encoding: "hashtable", Why: &why, Layout: &layout}
}

func sketchOf(value object.Object) (hll.Sketch, bool) {
	if value.Type() != object.StringType {
		return nil, false
	}
	sketch, err := hll.Open(object.String{Object: value}.Bytes(nil))
	return sketch, err == nil
}

func whyOf(e keyspace.Entry, limits *object.Limits) explain.Why {
	sketch, ok := sketchOf(e.Value())
	if !ok {
		return e.Value().Why(len(e.Key()))
	}
	why := explain.Why{Form: sketch.Encoding() + " HyperLogLog"}
	if sketch.IsDense() {
		why.Reason = "Its runs outgrew hll-sparse-max-bytes, a register passed 32, or it was merged with a dense one. " +
			"Now every register has 6 bits of its own."
		why.Next = "It stays this size, however much is added."
		return why
	}
	why.Reason = "Most of its 16,384 registers are zero, so runs of equal registers are stored in their place."
	why.Next = "Past the limit, or when a register passes 32, it becomes dense."
	why.Gauges = []explain.Gauge{explain.NewGauge("bytes", len(sketch), "hll-sparse-max-bytes", limits.HLLSparseMaxBytes)}
	return why
}

func layoutOf(value object.Object, q Query) (explain.View, error) {
	switch q.Topic {
	case Node:
		return nodeOf(value, q)
	case Bits:
		if value.Type() != object.StringType {
			return explain.View{}, keyspace.ErrWrongType
		}
		return bitmap.Explain(object.String{Object: value}.Bytes(nil), q.Page), nil
	case Geo:
		score, err := scoreOf(value, q.Target)
		if err != nil {
			return explain.View{}, err
		}
		view := geohash.Explain(score, q.Page)
		view.AddFact("member", explain.Text([]byte(q.Target)))
		return view, nil
	}
	if sketch, ok := sketchOf(value); ok {
		return sketch.Explain(q.Page), nil
	}
	return value.Explain(q.Page), nil
}

func nodeOf(value object.Object, q Query) (view explain.View, err error) {
	n, err := strconv.Atoi(q.Target)
	found := false
	switch {
	case err != nil:
	case value.Encoding() == "quicklist":
		view, found = object.List{Object: value}.Quicklist().ExplainNode(n, q.Page)
	case value.Type() == object.StreamType:
		view, found = object.Stream{Object: value}.Log().ExplainNode(n, q.Page)
	}
	if !found {
		return view, errNoNode
	}
	return view, nil
}

func scoreOf(value object.Object, member string) (float64, error) {
	if value.Type() != object.SortedSetType {
		return 0, keyspace.ErrWrongType
	}
	score, found := object.SortedSet{Object: value}.Score([]byte(member))
	if !found {
		return 0, errNoMember
	}
	return score, nil
}

func trace(value object.Object, target string) (explain.View, error) {
	if value.Type() == object.StreamType {
		ms, seq, _ := strings.Cut(target, "-")
		var id stream.ID
		var errMs, errSeq error
		id.Ms, errMs = strconv.ParseUint(ms, 10, 64)
		id.Seq, errSeq = strconv.ParseUint("0"+seq, 10, 64)
		if errMs != nil || errSeq != nil {
			return explain.View{}, errBadID
		}
		return object.Stream{Object: value}.Log().Trace(id), nil
	}
	if value.Encoding() != "skiplist" {
		return explain.View{}, errNoSearch
	}
	if _, err := scoreOf(value, target); err != nil {
		return explain.View{}, err
	}
	view := explain.View{Kind: "search", Label: explain.Text([]byte(target))}
	rank := 0
	for _, s := range (object.SortedSet{Object: value}).Trace([]byte(target)) {
		step := explain.View{Kind: "down", Label: s.Member}
		if s.Forward {
			step.Kind, rank = "forward", s.To+1
		}
		step.AddFact("level", s.Level)
		step.AddFact("from", s.From)
		step.AddFact("to", s.To)
		step.AddFact("score", string(number.AppendFloat(nil, s.Score)))
		view.Children = append(view.Children, step)
	}
	view.AddFact("rank", rank)
	return view, nil
}
