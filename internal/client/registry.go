package client

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"goredis/internal/hook"
)

// Registry is the set of connected clients.
type Registry struct {
	// Opened hears of a new client before its first request. It may close it.
	Opened hook.List[func(*Client)]
	// Reset hears that a client must be put back as it was when new: by RESET, and before Closed.
	Reset hook.List[func(*Client)]
	// Closed hears that a client is gone.
	Closed hook.List[func(*Client)]

	byID   map[int64]*Client
	lastID int64
	slots  int
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry { return &Registry{byID: map[int64]*Client{}} }

// Add gives a client its ID and registers it.
func (r *Registry) Add(c *Client) {
	r.lastID++
	c.ID = r.lastID
	r.byID[c.ID] = c
	run(&r.Opened, c)
}

// Remove unlinks a client from everything.
func (r *Registry) Remove(c *Client) {
	c.Flags |= Closing | Closed
	delete(r.byID, c.ID)
	r.ResetClient(c)
	run(&r.Closed, c)
}

// ResetClient has every subsystem forget the client's state.
func (r *Registry) ResetClient(c *Client) { run(&r.Reset, c) }

func run(list *hook.List[func(*Client)], c *Client) {
	for f := range list.All() {
		f(c)
	}
}

// Len returns the number of clients.
func (r *Registry) Len() int { return len(r.byID) }

// ByID returns a client, or nil.
func (r *Registry) ByID(id int64) *Client { return r.byID[id] }

// Each iterates over the clients, in no order.
func (r *Registry) Each() iter.Seq[*Client] { return maps.Values(r.byID) }

// All returns the clients, oldest first.
func (r *Registry) All() []*Client {
	return slices.SortedFunc(maps.Values(r.byID), func(a, b *Client) int { return cmp.Compare(a.ID, b.ID) })
}

// Slot is a place in every client for one subsystem's own state.
type Slot[T any] struct{ index int }

// NewSlot reserves a slot.
func (r *Registry) NewSlot[T any]() Slot[T] {
	r.slots++
	return Slot[T]{r.slots - 1}
}

// Peek returns the client's state, or nil if it has none yet.
func (s Slot[T]) Peek(c *Client) *T {
	if s.index >= len(c.slots) {
		return nil
	}
	state, _ := c.slots[s.index].(*T)
	return state
}

// Of returns the client's state, which starts as the zero T.
func (s Slot[T]) Of(c *Client) *T {
	state := s.Peek(c)
	if state == nil {
		state = new(T)
		c.slots = append(c.slots, make([]any, max(0, s.index+1-len(c.slots)))...)
		c.slots[s.index] = state
	}
	return state
}
