// Package explain is the vocabulary in which encodings describe themselves.
// One description serves tests, examples, INSPECT and the lab.
package explain

import (
	"fmt"
	"strconv"

	"goredis/zmalloc"
)

// MaxFieldBytes is the most bytes that a [Field] shows.
const MaxFieldBytes = 64

// DefaultCount is the number of parts on a page that does not say.
const DefaultCount = 32

// Page selects some of a structure's parts: entries, buckets, nodes or bytes.
// The zero Page is the first.
type Page struct {
	From  int
	Count int
}

// Bounds returns the half-open range of the page among total parts, and the
// value for [View.Next].
func (p Page) Bounds(total int) (from, to, next int) {
	count := p.Count
	if count <= 0 {
		count = DefaultCount
	}
	from = min(max(p.From, 0), total)
	to = from + min(count, total-from)
	if to < total {
		next = to
	}
	return from, to, next
}

// View describes a structure or one of its parts. It holds copies, so it
// outlives the structure.
type View struct {
	Kind     string  `json:"kind"`            // "listpack", "entry", "bucket"
	Label    string  `json:"label,omitempty"` // tells it from its siblings; printable text
	Facts    []Fact  `json:"facts,omitempty"`
	Fields   []Field `json:"fields,omitempty"`
	Children []View  `json:"children,omitempty"`
	Grid     []byte  `json:"grid,omitempty"` // small numbers, too many to list, to draw as a map
	Next     int     `json:"next,omitempty"` // where the next page starts, or 0 on the last
}

// Fact is a named property, in printable text.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Field is a run of real bytes and what they mean.
type Field struct {
	Offset  int    `json:"offset"`
	Size    int    `json:"size"`
	Bytes   []byte `json:"bytes"`   // the first MaxFieldBytes of them
	Name    string `json:"name"`    // "count", "encoding", "data", "backlen"
	Meaning string `json:"meaning"` // printable text
}

// AddFact appends a fact. A user's bytes go through [Text] first.
func (v *View) AddFact(name string, value any) {
	v.Facts = append(v.Facts, Fact{name, fmt.Sprint(value)})
}

// AddField appends a field with a copy of b.
func (v *View) AddField(offset int, b []byte, name, meaning string) {
	shown := append([]byte{}, b[:min(len(b), MaxFieldBytes)]...)
	v.Fields = append(v.Fields, Field{offset, len(b), shown, name, meaning})
}

// Fact returns the value of the named fact, or "".
func (v View) Fact(name string) string {
	for _, f := range v.Facts {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

// Text quotes a user's bytes, cut to a readable length, so that they are safe to print.
func Text(b []byte) string {
	if len(b) > MaxFieldBytes {
		return strconv.Quote(string(b[:MaxFieldBytes])) + "..."
	}
	return strconv.Quote(string(b))
}

// Memory divides a structure's bytes by purpose.
type Memory struct {
	Payload int `json:"payload"` // the user's data, as stored
	Headers int `json:"headers"` // lengths, links and tables
	Slack   int `json:"slack"`   // spare capacity and rounding to size classes
}

// Block accounts for one allocation of size bytes, payload of which are the user's.
func Block(size, payload int) Memory {
	return Memory{Payload: payload, Headers: size - payload, Slack: zmalloc.UsableSize(size) - size}
}

// Total returns all the bytes.
func (m Memory) Total() int { return m.Payload + m.Headers + m.Slack }

// Plus returns the sum of two accounts.
func (m Memory) Plus(other Memory) Memory {
	return Memory{m.Payload + other.Payload, m.Headers + other.Headers, m.Slack + other.Slack}
}

// Scaled extends an account of sampled parts to all total of them.
func (m Memory) Scaled(sampled, total int) Memory {
	if sampled == 0 || sampled == total {
		return m
	}
	return Memory{m.Payload * total / sampled, m.Headers * total / sampled, m.Slack * total / sampled}
}
