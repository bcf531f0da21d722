package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"goredis/bench/load"
)

// A shape is the size of a dataset.
type shape struct {
	keys     int
	items    int  // elements in each key, or 0 for strings
	bytes    int  // of a value, or 0 where the row has none
	integers bool // members are numbers
	prefix   string
}

func (s shape) String() string {
	if s.keys == 1 && s.items == 0 {
		return fmt.Sprint(s.bytes, " B")
	}
	text := count(s.keys) + " keys"
	if s.keys == 1 {
		text = "one key"
	}
	if s.items > 0 {
		text += " of " + count(s.items)
	}
	if s.integers {
		text += " integers"
	}
	if s.bytes > 0 {
		text += fmt.Sprintf(", %d B", s.bytes)
	}
	return text
}

// count abbreviates a number that is round.
func count(n int) string {
	switch {
	case n >= 1e6 && n%1e5 == 0:
		return fmt.Sprint(float64(n)/1e6, "M")
	case n >= 1e4 && n%1e3 == 0:
		return fmt.Sprint(n/1e3, "k")
	}
	return strconv.Itoa(n)
}

// numbered returns the prefix and n in at least the given number of digits.
func numbered(prefix string, n, digits int) string {
	text := strconv.Itoa(n)
	return prefix + strings.Repeat("0", max(digits-len(text), 0)) + text
}

func (s shape) key(n int) string { return numbered(s.prefix, n, 8) }

// member names an element in 8 bytes.
func (s shape) member(n int) string {
	if s.integers {
		return strconv.Itoa(n)
	}
	return numbered("m", n, 7)
}

// value returns a string of the shape's length that is not a number and depends on n.
func (s shape) value(n int) string {
	text := numbered("v", n, s.bytes-1)
	return text[:max(s.bytes, 1)]
}

// fillStrings sets each key, with any further arguments of SET.
func (s shape) fillStrings(send load.Send, options ...string) {
	args := append([]string{"SET", "", ""}, options...)
	for k := range s.keys {
		args[1], args[2] = s.key(k), s.value(k)
		send(args...)
	}
}

// fillCollections gives each key its items through a command that takes many.
func (s shape) fillCollections(send load.Send, command string, item func(k, i int) []string) {
	const itemsPerCommand = 100
	for k := range s.keys {
		for from := 0; from < s.items; from += itemsPerCommand {
			args := []string{command, s.key(k)}
			for i := from; i < min(from+itemsPerCommand, s.items); i++ {
				args = append(args, item(k, i)...)
			}
			send(args...)
		}
	}
}

// scatter maps a key and an item to a number below limit that looks random, and is the same each time.
func scatter(k, i, limit int) int {
	var source rand.PCG
	source.Seed(uint64(k), uint64(i))
	return int(source.Uint64() % uint64(limit))
}

// An op builds one operation of a row, from random picks that are the same in every run.
type op struct {
	*load.Batch
	shape
	random                 *rand.Rand
	client, clients, index int
}

func (o *op) anyKey() string    { return o.key(o.random.IntN(o.keys)) }
func (o *op) anyItem() int      { return o.random.IntN(o.items) }
func (o *op) anyMember() string { return o.member(o.anyItem()) }
func (o *op) anyValue() string  { return o.value(o.random.IntN(o.keys)) }

// own returns a name that no other client uses, for rows in which they would collide.
func (o *op) own(name string) string { return numbered(name, o.client, 3) }

// newMember returns a member that is in no key, and that only this client adds.
func (o *op) newMember() string { return o.member(2*o.items + o.client) }

// script builds the requests of a row.
func (s shape) script(clients, depth, limit int, add func(*op)) load.Script {
	o := &op{shape: s, random: rand.New(rand.NewPCG(1, 2)), clients: clients}
	return load.Build(clients, depth, limit, func(batch *load.Batch, client, index int) {
		o.Batch, o.client, o.index = batch, client, index
		add(o)
	})
}
