package lua

import "strings"

// String is a Lua string. Strings are not interned, and one is hashed only
// when it is first used as a key, so a large value just passing through a
// script is never read.
type String struct {
	text string
	hash uint32 // 0 until needed
}

// Name returns a string that is ready for use as a key.
func Name(text string) *String {
	s := &String{text: text}
	s.hashed()
	return s
}

// Value returns s as a value.
func (s *String) Value() Value { return Value{ref: s} }

func (s *String) hashed() uint32 {
	if s.hash == 0 {
		s.hash = hashText(s.text)
	}
	return s.hash
}

// hashText is the hash of Redis's Lua, which decides the order of a table's keys.
func hashText(text string) uint32 {
	h := uint32(len(text))
	for i := len(text) - 1; i >= 0; i-- {
		h ^= h<<5 + h>>2 + uint32(text[i])
	}
	return h
}

// Short strings are carved from shared blocks, which replaces two allocations
// a string with one for every few dozen. The blocks are small because one live
// string keeps its whole block alive.
const (
	maxShortString   = 128
	headersPerBlock  = 32
	textBytesInBlock = 1024
)

type stringBlocks struct {
	headers []String
	text    strings.Builder
}

func (b *stringBlocks) header(text string) Value {
	if len(b.headers) == 0 {
		b.headers = make([]String, headersPerBlock)
	}
	s := &b.headers[0]
	b.headers = b.headers[1:]
	s.text, s.hash = text, 0
	return Value{ref: s}
}

// reserve makes room for n bytes of text and returns where they will start.
func (b *stringBlocks) reserve(n int) int {
	if b.text.Cap()-b.text.Len() < n {
		b.text = strings.Builder{}
		b.text.Grow(textBytesInBlock)
	}
	return b.text.Len()
}

// Text returns text as a value.
func (s *State) Text(text string) Value {
	if len(text) > maxShortString {
		s.chargeBytes(len(text))
		return Value{ref: &String{text: text}}
	}
	// The copy stops a short piece from keeping a long string alive.
	start := s.blocks.reserve(len(text))
	s.blocks.text.WriteString(text)
	return s.blocks.header(s.blocks.text.String()[start:])
}

// Bytes returns a copy of b as a string value.
func (s *State) Bytes(b []byte) Value {
	if len(b) > maxShortString {
		s.chargeBytes(len(b))
		return Value{ref: &String{text: string(b)}}
	}
	start := s.blocks.reserve(len(b))
	s.blocks.text.Write(b)
	return s.blocks.header(s.blocks.text.String()[start:])
}
