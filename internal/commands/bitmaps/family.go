// Package bitmaps has the commands that treat a string as bits.
package bitmaps

import "goredis/internal/command"

// Family returns the bitmap commands.
func Family() command.Family {
	return command.Family{Group: "bitmap", Categories: command.BitmapCategory, Specs: []*command.Spec{
		&getbit, &setbit, &bitcount, &bitpos, &bitop, &bitfield, &bitfieldRO,
	}}
}
