package hyperloglog

import (
	"slices"

	"goredis/hll"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errNotSketch = resp.Error("WRONGTYPE Key is not a valid HyperLogLog string value.")
	errCorrupt   = resp.Error("INVALIDOBJ Corrupted HLL object detected")
)

// open returns the entry's sketch for reading, or nil if there is no entry.
func open(c *command.Call, e keyspace.Entry) (hll.Sketch, error) {
	s, found, err := e.AsString()
	if !found {
		return nil, err
	}
	sketch, err := hll.Open(c.Text(s))
	if err != nil {
		return nil, errNotSketch
	}
	return sketch, nil
}

// inPlace returns the entry's sketch for changes to its first n bytes that keep its size.
func inPlace(c *command.Call, e keyspace.Entry, n int) hll.Sketch {
	s := c.DB.MakeDynamic(c.DB.Writable(e))
	s.Modify(0, n)
	return s.Bytes(nil)
}

// draft returns a copy of a sketch, or a new one for nil, in the call's scratch.
// A change that may resize a sketch, or find it corrupt halfway, is made there.
func draft(c *command.Call, sketch hll.Sketch) hll.Sketch {
	c.Scratch = slices.Grow(c.Scratch[:0], hll.DenseSize)
	if sketch == nil {
		return hll.New(c.Scratch)
	}
	return append(c.Scratch, sketch...)
}

// save gives a draft to a key, whose entry is e.
func save(c *command.Call, key []byte, e keyspace.Entry, sketch hll.Sketch) {
	at := keyspace.NoDeadline
	if e.Exists() {
		at = e.Deadline()
	}
	c.DB.Update(key, e, object.DynamicCell(sketch), at)
}

// changedQuietly reports a change to a sketch's bytes that leaves its elements alone.
func changedQuietly(c *command.Call, key []byte) { c.DB.Changed(key, 0, "") }

func sparseMax(c *command.Call) int { return c.DB.Env().Limits.HLLSparseMaxBytes }
