package tracking

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"goredis/internal/client"
	"goredis/internal/resp"
)

// audience is the clients that follow one prefix, and the keys under it that the current request has changed.
type audience struct {
	prefix  string
	clients map[*client.Client]struct{}
	changes []change
}

type change struct {
	key    []byte
	author *client.Client // nil for expiry and eviction
}

// broadcasts are the prefixes that clients follow in BCAST mode.
type broadcasts struct {
	byPrefix map[string]*audience
	lengths  map[int]int // how many prefixes have each length: a key is looked up once for each
	due      []*audience
}

func (b *broadcasts) join(c *client.Client, prefix string) {
	a := b.byPrefix[prefix]
	if a == nil {
		a = &audience{prefix: prefix, clients: map[*client.Client]struct{}{}}
		b.byPrefix[prefix] = a
		b.lengths[len(prefix)]++
	}
	a.clients[c] = struct{}{}
	c.Held += len(prefix)
}

func (b *broadcasts) leave(c *client.Client, prefix string) {
	a := b.byPrefix[prefix]
	c.Held -= len(prefix)
	if delete(a.clients, c); len(a.clients) > 0 {
		return
	}
	delete(b.byPrefix, prefix)
	if b.lengths[len(prefix)]--; b.lengths[len(prefix)] == 0 {
		delete(b.lengths, len(prefix))
	}
}

func (b *broadcasts) note(key []byte, author *client.Client) {
	for length := range b.lengths {
		if length > len(key) {
			continue
		}
		if a := b.byPrefix[string(key[:length])]; a != nil {
			if len(a.changes) == 0 {
				b.due = append(b.due, a)
			}
			a.changes = append(a.changes, change{bytes.Clone(key), author})
		}
	}
}

// broadcast sends one message for each prefix under which keys have changed.
func (t *Tracker) broadcast() {
	slices.SortFunc(t.due, func(a, b *audience) int { return cmp.Compare(a.prefix, b.prefix) })
	for _, a := range t.due {
		// Of several changes to a key, the last decides who its author is.
		slices.Reverse(a.changes)
		slices.SortStableFunc(a.changes, func(x, y change) int { return bytes.Compare(x.key, y.key) })
		changes := slices.CompactFunc(a.changes, func(x, y change) bool { return bytes.Equal(x.key, y.key) })
		for c := range a.clients {
			t.sendChanges(c, changes)
		}
		a.changes = nil
	}
	clear(t.due)
	t.due = t.due[:0]
}

func (t *Tracker) sendChanges(c *client.Client, changes []change) {
	if t.states.Of(c).NoLoop {
		changes = slices.DeleteFunc(slices.Clone(changes), func(x change) bool { return x.author == c })
	}
	if len(changes) == 0 {
		return
	}
	if w := t.beginMessage(c); w != nil {
		w.Array(len(changes))
		for _, x := range changes {
			w.Bulk(x.key)
		}
	}
}

// checkOverlap refuses prefixes that would give a client one key twice. Once they
// are sorted, a prefix of any other is a prefix of its neighbour.
func checkOverlap(existing, added []string) error {
	const rule = "Prefixes for a single client must not overlap."
	if slices.Contains(existing, "") { // which alone may overlap the others, as no PREFIX named it
		existing = []string{""}
	}
	all := slices.Sorted(slices.Values(slices.Concat(existing, added)))
	for i := 1; i < len(all); i++ {
		a, b := all[i-1], all[i]
		if !strings.HasPrefix(b, a) {
			continue
		}
		if slices.Contains(existing, a) || slices.Contains(added, b) && slices.Index(added, b) < slices.Index(added, a) {
			a, b = b, a
		}
		if slices.Contains(existing, b) {
			return resp.Errorf("ERR Prefix '%s' overlaps with an existing prefix '%s'. %s", a, b, rule)
		}
		return resp.Errorf("ERR Prefix '%s' overlaps with another provided prefix '%s'. %s", a, b, rule)
	}
	return nil
}
