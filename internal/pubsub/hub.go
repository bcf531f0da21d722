// Package pubsub delivers messages to the subscribers of channels and patterns,
// and publishes keyspace events.
package pubsub

import (
	"bytes"
	"iter"
	"maps"
	"slices"

	"goredis/internal/client"
	"goredis/internal/glob"
	"goredis/internal/resp"
)

// Kind is a namespace of subscriptions.
type Kind int

// The kinds.
const (
	Channel Kind = iota
	Pattern
	ShardChannel
	kindCount
)

const maxKeptMessage = 64 << 10

type topic struct {
	name        []byte
	subscribers []*client.Client
}

// topicBytes estimates a topic's memory: its name, the map's copy of that, and the records around them.
func topicBytes(name []byte) int { return 2*len(name) + 128 }

// subscriptions are a client's topics, each with the client's place among its subscribers.
type subscriptions [kindCount]map[*topic]int

// Hub holds the subscriptions.
type Hub struct {
	// OnActive is told when the first client subscribes, and when the last one leaves.
	OnActive func(active bool)

	topics   [kindCount]map[string]*topic
	patterns []*topic // in a slice as well, since every message is tried on each
	clients  client.Slot[subscriptions]
	count    int
	bytes    int // of all the topics
	message  []byte
}

// NewHub returns a hub with no subscribers.
func NewHub(clients *client.Registry) *Hub {
	h := &Hub{clients: clients.NewSlot[subscriptions]()}
	for kind := range h.topics {
		h.topics[kind] = map[string]*topic{}
	}
	clients.Reset.Add(func(c *client.Client) {
		for kind := range kindCount {
			for _, name := range h.Subscriptions(c, kind) {
				h.Unsubscribe(c, kind, name)
			}
		}
	})
	return h
}

// BytesWith estimates the memory of all the topics, were these names among them.
func (h *Hub) BytesWith(kind Kind, names [][]byte) int {
	total := h.bytes
	for _, name := range names {
		if h.topics[kind][string(name)] == nil {
			total += topicBytes(name)
		}
	}
	return total
}

// Subscribe adds a subscription, if the client does not have it.
func (h *Hub) Subscribe(c *client.Client, kind Kind, name []byte) {
	own, t := h.clients.Of(c), h.topics[kind][string(name)]
	if t == nil {
		t = &topic{name: append([]byte{}, name...)}
		h.topics[kind][string(name)] = t
		h.bytes += topicBytes(name)
		if kind == Pattern {
			h.patterns = append(h.patterns, t)
		}
	} else if _, subscribed := own[kind][t]; subscribed {
		return
	}
	if own[kind] == nil {
		own[kind] = map[*topic]int{}
	}
	own[kind][t] = len(t.subscribers)
	t.subscribers = append(t.subscribers, c)
	c.Held += len(name)
	h.mark(c, true)
}

// Unsubscribe removes a subscription, if the client has it.
func (h *Hub) Unsubscribe(c *client.Client, kind Kind, name []byte) {
	own, t := h.clients.Of(c), h.topics[kind][string(name)]
	place, subscribed := own[kind][t]
	if !subscribed {
		return
	}
	last := len(t.subscribers) - 1
	t.subscribers[place] = t.subscribers[last]
	h.clients.Of(t.subscribers[place])[kind][t] = place
	t.subscribers[last], t.subscribers = nil, t.subscribers[:last]
	delete(own[kind], t)
	c.Held -= len(name)
	if last == 0 {
		delete(h.topics[kind], string(name))
		h.bytes -= topicBytes(name)
		if kind == Pattern {
			h.sweepPatterns()
		}
	}
	h.mark(c, len(own[Channel])+len(own[Pattern])+len(own[ShardChannel]) > 0)
}

// sweepPatterns drops abandoned patterns once they are the greater part.
func (h *Hub) sweepPatterns() {
	if len(h.patterns) > 2*len(h.topics[Pattern]) {
		h.patterns = slices.DeleteFunc(h.patterns, func(t *topic) bool { return len(t.subscribers) == 0 })
	}
}

func (h *Hub) mark(c *client.Client, subscribed bool) {
	if c.Is(client.Subscribed) == subscribed {
		return
	}
	c.Mark(client.Subscribed, subscribed)
	if subscribed {
		h.count++
	} else {
		h.count--
	}
	h.OnActive(h.count > 0)
}

// Clients returns the number of clients that have a subscription.
func (h *Hub) Clients() int { return h.count }

// Count returns how many subscriptions of a kind a client has.
func (h *Hub) Count(c *client.Client, kind Kind) int {
	if !c.Is(client.Subscribed) {
		return 0
	}
	return len(h.clients.Of(c)[kind])
}

// Subscriptions returns the names of a client's subscriptions of a kind, in order.
func (h *Hub) Subscriptions(c *client.Client, kind Kind) [][]byte {
	var names [][]byte
	if c.Is(client.Subscribed) {
		for t := range h.clients.Of(c)[kind] {
			names = append(names, t.name)
		}
	}
	slices.SortFunc(names, bytes.Compare)
	return names
}

// Topics returns the number of names of a kind that have subscribers.
func (h *Hub) Topics(kind Kind) int { return len(h.topics[kind]) }

// Names iterates over the names of a kind that have subscribers.
func (h *Hub) Names(kind Kind) iter.Seq[string] { return maps.Keys(h.topics[kind]) }

// Subscribers returns the number of clients subscribed to a name.
func (h *Hub) Subscribers(kind Kind, name []byte) int {
	if t := h.topics[kind][string(name)]; t != nil {
		return len(t.subscribers)
	}
	return 0
}

// Publish sends a message to a Channel, and so to the patterns that match, or
// to a ShardChannel. It returns the number of deliveries.
func (h *Hub) Publish(kind Kind, channel, message []byte) int {
	count := 0
	if t := h.topics[kind][string(channel)]; t != nil {
		head := "3\r\n$7\r\nmessage\r\n"
		if kind == ShardChannel {
			head = "3\r\n$8\r\nsmessage\r\n"
		}
		count += h.deliver(t, append(append(h.message[:0], 0), head...), channel, message)
	}
	for _, t := range h.patterns {
		if kind == Channel && len(t.subscribers) > 0 && glob.Match(t.name, channel) {
			head := append(append(h.message[:0], 0), "4\r\n$8\r\npmessage\r\n"...)
			count += h.deliver(t, resp.AppendBulk(head, t.name), channel, message)
		}
	}
	return count
}

// deliver encodes a message once. The protocols differ only in its first byte.
func (h *Hub) deliver(t *topic, head, channel, message []byte) int {
	encoded := resp.AppendBulk(resp.AppendBulk(head, channel), message)
	for _, c := range t.subscribers {
		encoded[0] = byte(resp.Array)
		if c.Reply.RESP3 {
			encoded[0] = byte(resp.Push)
		}
		c.Out().Raw(encoded)
	}
	if cap(encoded) <= maxKeptMessage {
		h.message = encoded
	}
	return len(t.subscribers)
}
