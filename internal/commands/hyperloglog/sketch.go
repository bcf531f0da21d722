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

// openToChange is [open] for a command that may write, and returns the entry anew. As in
// Redis, a short sketch that was loaded or SET turns raw even if the command then changes nothing.
func openToChange(c *command.Call, key []byte, e keyspace.Entry) (keyspace.Entry, hll.Sketch, error) {
	sketch, err := open(c, e)
	if sketch != nil && !(object.String{Object: e.Value()}).IsDynamic() {
		sketch = c.DB.MakeDynamic(c.DB.Writable(e)).Bytes(nil)
		e = c.DB.Inspect(key)
	}
	return e, sketch, err
}

// inPlace returns the entry's sketch for changes to its first n bytes that keep its size.
func inPlace(c *command.Call, e keyspace.Entry, n int) hll.Sketch {
	s := c.DB.MakeDynamic(c.DB.Writable(e))
	s.Modify(0, n)
	return s.Bytes(nil)
}

// An edit is a change to a key's sketch. A dense one is changed in place. A sparse
// one may be resized, or turn out corrupt halfway, so a draft in the call's scratch is.
type edit struct {
	sketch  hll.Sketch
	entry   keyspace.Entry // for a draft, the key's entry, absent or not
	drafted bool
}

// begin starts an edit, of an empty sketch if the key is missing.
func begin(c *command.Call, key []byte) (edit, error) {
	e, sketch, err := openToChange(c, key, c.DB.FindToReplace(key))
	switch {
	case err != nil:
		return edit{}, err
	case sketch != nil && sketch.IsDense():
		return edit{sketch: inPlace(c, e, hll.DenseSize)}, nil
	}
	c.Scratch = slices.Grow(c.Scratch[:0], hll.DenseSize)
	if sketch == nil {
		return edit{hll.New(c.Scratch), e, true}, nil
	}
	return edit{append(c.Scratch, sketch...), e, true}, nil
}

// creates reports whether finishing will add the key.
func (e *edit) creates() bool { return e.drafted && !e.entry.Exists() }

// finish gives a draft to its key.
func (e *edit) finish(c *command.Call, key []byte) {
	switch {
	case e.creates():
		c.DB.Update(key, e.entry, object.DynamicCell(e.sketch), keyspace.NoDeadline)
	case e.drafted:
		c.DB.Update(key, e.entry, object.DynamicCell(e.sketch), e.entry.Deadline())
	}
}

func sparseMax(c *command.Call) int { return c.DB.Env().Limits.HLLSparseMaxBytes }
