package command

import "slices"

// index finds commands by name in any letter case, without copying the name.
// It is an open-addressed table that is kept three quarters empty.
type index struct {
	slots []named
	count int
}

type named struct {
	name    string
	command *Command
}

// hashName looks at a few letters only, which is enough to part command names.
func hashName[T string | []byte](name T) int {
	n := len(name)
	letters := uint32(name[0]) | uint32(name[n/2])<<8 | uint32(name[n-1])<<16 | uint32(name[min(1, n-1)])<<24
	return int((letters | 0x20202020 + uint32(n)<<5) * 0x9e3779b1 >> 16)
}

func (x *index) find(name []byte) *Command {
	if len(name) == 0 || x.count == 0 {
		return nil
	}
	for i := hashName(name); ; i++ {
		if slot := &x.slots[i&(len(x.slots)-1)]; slot.command == nil || Is(name, slot.name) {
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
	x.slots[i&(len(x.slots)-1)] = named{name, c}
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
