package command

import (
	"encoding/binary"
	"slices"
	"strings"
)

// index finds commands by name in any letter case, without copying the name.
// It is an open-addressed table that is kept three quarters empty.
type index struct {
	slots []named
	count int
}

type named struct {
	name    string
	word    uint64 // what [wordOf] gives for the name
	command *Command
}

// hashName looks at a few letters only, which is enough to part command names.
func hashName[T string | []byte](name T) int {
	n := len(name)
	letters := uint32(name[0]) | uint32(name[n/2])<<8 | uint32(name[n-1])<<16 | uint32(name[min(1, n-1)])<<24
	return int((letters | 0x20202020 + uint32(n)<<5) * 0x9e3779b1 >> 16)
}

// wordOf packs a name of 3 to 8 bytes into a number that, with the length, tells it
// from all others; and gives 0 for the rest. Most clients send upper case, which then
// matches in one comparison.
func wordOf(name []byte) uint64 {
	switch n := len(name); {
	case n == 3:
		return uint64(binary.LittleEndian.Uint16(name)) | uint64(name[2])<<16
	case 4 <= n && n <= 8:
		return uint64(binary.LittleEndian.Uint32(name)) | uint64(binary.LittleEndian.Uint32(name[n-4:]))<<32
	}
	return 0
}

func (x *index) find(name []byte) *Command {
	if len(name) == 0 || x.count == 0 {
		return nil
	}
	word := wordOf(name)
	for i := hashName(name); ; i++ {
		slot := &x.slots[i&(len(x.slots)-1)]
		if word != 0 && word == slot.word && len(name) == len(slot.name) || slot.command == nil || Is(name, slot.name) {
			return slot.command
		}
	}
}

func (x *index) add(name string, c *Command) {
	if 4*(x.count+1) > len(x.slots) {
		x.rebuild(max(16, 2*len(x.slots)), x.slots)
	}
	i := hashName(name)
	for x.slots[i&(len(x.slots)-1)].command != nil {
		i++
	}
	x.slots[i&(len(x.slots)-1)] = named{name, wordOf([]byte(strings.ToUpper(name))), c}
	x.count++
}

func (x *index) remove(c *Command) {
	x.rebuild(len(x.slots), slices.DeleteFunc(x.slots, func(slot named) bool { return slot.command == c }))
}

func (x *index) rebuild(size int, from []named) {
	*x = index{slots: make([]named, size)}
	for _, slot := range from {
		if slot.command != nil {
			x.add(slot.name, slot.command)
		}
	}
}
