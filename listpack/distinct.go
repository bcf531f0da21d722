package listpack

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// SurelyDistinct is a quick test that no two groups of width entries start with
// the same entry, in a listpack of whole groups that this package wrote. False
// means only that it cannot tell: there are many groups, a long first entry, or
// two whose ends look alike.
func (v View) SurelyDistinct(width int) bool {
	const maxGroups = 128
	if v.storedCount() > maxGroups*width {
		return false
	}
	var seen [4 * maxGroups]uint16 // open-addressed fingerprints, which are odd
	v = slices.Clip(v)
	for p := Pos(HeaderSize); p < v.End(); {
		size := Pos(v[p]) - (tagStr6 - 2)
		if uint(size-2) > maxStr6 {
			if size = fixedSize(v[p]); size == 0 {
				return false
			}
		}
		// The header leaves room for a whole word before the end of any entry.
		next := p + size
		last := binary.LittleEndian.Uint64(v[next-8 : next])
		var first uint64
		if size < 8 {
			last >>= uint(64-8*size) & 63
		} else {
			first = binary.LittleEndian.Uint64(v[p : p+8])
		}
		high, low := bits.Mul64(first^0x9e3779b97f4a7c15, last^0xc2b2ae3d27d4eb4f)
		hash := (high ^ low) * 0x9e3779b97f4a7c15
		slot, fingerprint := hash>>55, uint16(hash>>39)|1
		for ; seen[slot] != 0; slot = (slot + 1) % uint64(len(seen)) {
			if seen[slot] == fingerprint {
				return false
			}
		}
		seen[slot], p = fingerprint, next
		for range width - 1 {
			if size := fixedSize(v[p]); size != 0 {
				p += size
			} else {
				p = v.afterOther(p)
			}
		}
	}
	return true
}
