// Package load drives a server with prebuilt requests and checks each reply.
//
// A general client costs more per request than a fast server does, and then
// measures itself. This one builds all its bytes beforehand, runs on one
// thread, and allocates nothing while the clock runs.
package load

import (
	"slices"

	"goredis/internal/wire"
)

// Expect says what a good reply looks like, so that an error or a miss cannot
// pass for speed. No reply may hold an error or a null at any depth.
type Expect struct {
	kind  byte
	least int32
}

// Status expects a simple string.
func Status() Expect { return Expect{kind: '+'} }

// Integer expects an integer that is at least the given one.
func Integer(least int) Expect { return Expect{':', int32(least)} }

// Bulk expects a string of at least the given length.
func Bulk(least int) Expect { return Expect{'$', int32(least)} }

// Array expects at least the given number of elements.
func Array(least int) Expect { return Expect{'*', int32(least)} }

// Batch is the requests that a client sends at once, before it awaits their replies.
type Batch struct {
	requests   []byte
	replies    []Expect
	operations int
}

// Add appends a command.
func (b *Batch) Add(reply Expect, args ...string) {
	b.requests = wire.AppendCommand(b.requests, args...)
	b.replies = append(b.replies, reply)
}

// Script is each client's batches, which it sends in turn, over and over.
type Script [][]Batch

// A script is long enough to reach far more keys than the CPU's caches hold.
const (
	scriptOperations = 1 << 20
	scriptBytes      = 128 << 20
)

// Build makes a script of up to limit operations, in batches of depth. An
// operation is one or more commands, which add appends; index counts a client's operations.
func Build(clients, depth, limit int, add func(b *Batch, client, index int)) Script {
	script := make(Script, clients)
	var scratch Batch
	for index, bytes := 0, 0; index == 0 || index*clients < min(limit, scriptOperations) && bytes < scriptBytes; index += depth {
		for client := range script {
			scratch.requests, scratch.replies = scratch.requests[:0], scratch.replies[:0]
			for i := range depth {
				add(&scratch, client, index+i)
			}
			script[client] = append(script[client], Batch{slices.Clone(scratch.requests), slices.Clone(scratch.replies), depth})
			bytes += len(scratch.requests)
		}
	}
	return script
}
