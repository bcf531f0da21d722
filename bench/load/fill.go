package load

import (
	"errors"

	"goredis/internal/wire"
)

// Send takes one command of a dataset.
type Send func(args ...string)

// Fill pipelines the commands that fill sends to the server at addr, in order. None may fail.
func Fill(addr string, fill func(Send)) error {
	conn, err := wire.Dial(addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	const chunkBytes = 32 << 10 // small, so that the server's buffers add little to its memory
	var (
		chunk          []byte
		queued, unread int
	)
	// The server works on one chunk while the next is built.
	flush := func() {
		for ; unread > 0 && err == nil; unread-- {
			var reply wire.Value
			if reply, err = conn.Receive(); reply.IsError() {
				err = errors.New(reply.Text)
			}
		}
		if err == nil {
			err = conn.Send(chunk)
		}
		chunk, queued, unread = chunk[:0], 0, queued
	}
	fill(func(args ...string) {
		chunk, queued = wire.AppendCommand(chunk, args...), queued+1
		if len(chunk) >= chunkBytes {
			flush()
		}
	})
	flush()
	flush()
	return err
}
