package intset

import (
	"encoding/binary"
	"errors"
	"fmt"

	"goredis/zmalloc"
)

// ErrCorrupt is wrapped by every error that describes a malformed intset.
var ErrCorrupt = errors.New("corrupt intset")

// Adopt validates foreign bytes and copies them to the heap.
func Adopt(heap *zmalloc.Heap, foreign []byte) (Intset, error) {
	if err := checkHeader(foreign); err != nil {
		return Intset{}, err
	}
	s := copyOf(heap, foreign)
	if err := s.Validate(); err != nil {
		s.Free()
		return Intset{}, err
	}
	return s, nil
}

// Validate checks the header and the members' order (intsetValidateIntegrity, deep).
func (s Intset) Validate() error {
	if err := checkHeader(s.Bytes()); err != nil {
		return err
	}
	for i := 1; i < s.Len(); i++ {
		if s.Get(i-1) >= s.Get(i) {
			return fmt.Errorf("%w: member %d is out of order", ErrCorrupt, i)
		}
	}
	return nil
}

func checkHeader(encoded []byte) error {
	if len(encoded) < HeaderSize {
		return fmt.Errorf("%w: only %d bytes", ErrCorrupt, len(encoded))
	}
	width := int(binary.LittleEndian.Uint32(encoded))
	count := int(binary.LittleEndian.Uint32(encoded[countOffset:]))
	if width != 2 && width != 4 && width != 8 {
		return fmt.Errorf("%w: a width of %d", ErrCorrupt, width)
	}
	if HeaderSize+width*count != len(encoded) {
		return fmt.Errorf("%w: %d members do not fill %d bytes", ErrCorrupt, count, len(encoded))
	}
	return nil
}
