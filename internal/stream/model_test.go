package stream

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// model is a stream in plain Go values.
type model struct {
	entries   []modelEntry
	groups    map[string]*modelGroup
	producers map[string][]modelReceipt
	turns     int
}

type modelEntry struct {
	id   ID
	text string
}

type modelReceipt struct {
	iid string
	id  ID
}

type modelPending struct {
	owner          string // "" if released
	at, deliveries int64
	turn           int
}

type modelGroup struct {
	lastID  ID
	seenAt  map[string]int64
	pending map[ID]modelPending
}

func compareIDs(a, b ID) int { return cmp.Or(cmp.Compare(a.Ms, b.Ms), cmp.Compare(a.Seq, b.Seq)) }

func (g *modelGroup) byID() []ID { return slices.SortedFunc(maps.Keys(g.pending), compareIDs) }

func (g *modelGroup) queue() []ID {
	return slices.SortedFunc(maps.Keys(g.pending), func(a, b ID) int {
		x, y := g.pending[a], g.pending[b]
		return cmp.Or(min(len(x.owner), 1)-min(len(y.owner), 1), cmp.Compare(x.at, y.at), x.turn-y.turn)
	})
}

// mayDelete applies a policy to the groups, and reports whether it lets id go.
func (m *model) mayDelete(id ID, policy RefPolicy) bool {
	for _, g := range m.groups {
		_, pending := g.pending[id]
		if policy == OnlyAcked && (pending || g.lastID.Less(id)) {
			return false
		}
		if policy == DeleteRefs {
			delete(g.pending, id)
		}
	}
	return true
}

// lines describes the model as [viewLines] does a stream.
func (m *model) lines() (lines []string) {
	add := func(args ...any) { lines = append(lines, fmt.Sprintln(args...)) }
	for _, e := range m.entries {
		add("entry", e.id, e.text)
	}
	for _, name := range slices.Sorted(maps.Keys(m.groups)) {
		g := m.groups[name]
		add("group", name, g.lastID)
		ids := g.byID()
		for _, id := range ids {
			p := g.pending[id]
			add("pending", id, p.owner, p.at, p.deliveries)
		}
		for _, consumer := range slices.Sorted(maps.Keys(g.seenAt)) {
			add("consumer", consumer, g.seenAt[consumer])
			for _, id := range ids {
				if g.pending[id].owner == consumer {
					add("owns", id)
				}
			}
		}
		for _, id := range g.queue() {
			if g.pending[id].owner == "" {
				add("released", id)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.producers)) {
		for _, r := range m.producers[name] {
			add("receipt", name, r.iid, r.id)
		}
	}
	return lines
}

func entryText(e *Entry) string {
	var words []string
	for field, value := range e.Pairs() {
		words = append(words, field.String(), value.String())
	}
	return strings.Join(words, " ")
}

// viewLines describes a view, calling pause wherever the stream may change.
func viewLines(v *View, pause func()) (lines []string) {
	add := func(args ...any) { lines = append(lines, fmt.Sprintln(args...)) }
	for master, lp := range v.Nodes() {
		alone := New(v.live.heap, nil)
		if err := alone.RestoreNode(master, lp); err != nil {
			add(err)
		}
		for e := range alone.All() {
			add("entry", e.ID, entryText(e))
		}
		alone.Free()
		pause()
	}
	for g := range v.Groups() {
		add("group", string(g.Name), g.LastID)
		pause()
		for p := range g.AllPending() {
			add("pending", p.ID, string(p.Owner.Name()), p.DeliveredAt, p.Deliveries)
			pause()
		}
		for c := range g.AllConsumers() {
			add("consumer", string(c.Name), c.SeenAt)
			pause()
			for p := range c.AllPending() {
				add("owns", p.ID)
				pause()
			}
		}
		for p := range g.AllReleased() {
			add("released", p.ID)
			pause()
		}
	}
	for p := range v.Producers() {
		for iid, id := range p.All() {
			add("receipt", string(p.Name()), string(iid), id)
		}
		pause()
	}
	return lines
}
