package object

import (
	"goredis/dict"
	"goredis/zmalloc"
)

const (
	// setBatchLen is as many members as a word has bits.
	setBatchLen = 64
	// fewMembers is how many searches of a listpack cost less than hashing its entries.
	fewMembers = 4
)

// setBatch is a run of one set's members on its way through other sets. Looking
// them up together overlaps their cache misses, and as all dicts share one hash
// function, a member is hashed once however many sets it meets.
type setBatch struct {
	len     int
	hashed  bool
	members [setBatchLen][]byte
	hashes  [setBatchLen]uint64
	nodes   [setBatchLen]zmalloc.Ptr
	texts   [setBatchLen]digits
}

// batches yields the set's members, a batch at a time.
func (s Set) batches(yield func(*setBatch) bool) {
	b := &s.env.members.batch
	b.len, b.hashed = 0, false
	flush := func() bool {
		more := yield(b)
		b.len, b.hashed = 0, false
		return more
	}
	if s.tag() == tagSetDict {
		for node := range s.table().All() {
			b.members[b.len] = dict.Key(node)
			if b.len++; b.len == setBatchLen && !flush() {
				return
			}
		}
	} else {
		for e := range s.entries {
			b.members[b.len] = e.Bytes(&b.texts[b.len])
			if b.len++; b.len == setBatchLen && !flush() {
				return
			}
		}
	}
	flush()
}

// filter keeps the members that are in every one of sets, or that are in none.
func (b *setBatch) filter(sets []Set, wanted bool) [][]byte {
	for _, s := range sets {
		if b.len == 0 {
			break
		}
		found, kept := b.findIn(s), 0
		if !wanted {
			found = ^found
		}
		for i := range b.len {
			b.members[kept], b.hashes[kept] = b.members[i], b.hashes[i]
			kept += int(found >> i & 1)
		}
		b.len = kept
	}
	return b.members[:b.len]
}

// findIn returns a bit for each member that s has.
func (b *setBatch) findIn(s Set) (found uint64) {
	members := b.members[:b.len]
	switch {
	case s.tag() == tagSetDict:
		b.hashAll(s.env.Dicts)
		s.table().FindAllHashed(b.hashes[:], members, b.nodes[:])
		for i := range members {
			found |= uint64(min(b.nodes[i], 1)) << i
		}
	case s.tag() == tagSetListpack && b.len > fewMembers:
		found = b.findInListpack(s)
	default:
		for i, member := range members {
			if s.Has(member) {
				found |= 1 << i
			}
		}
	}
	return found
}

// findInListpack turns the search around. Rather than walk the listpack once for
// each member, it walks it once, and looks each entry up in a small table of the batch.
func (b *setBatch) findInListpack(s Set) (found uint64) {
	b.hashAll(s.env.Dicts)
	var slots [256]uint8 // a member's index plus one, at or after the low byte of its hash
	for i, hash := range b.hashes[:b.len] {
		slot := uint8(hash)
		for slots[slot] != 0 {
			slot++
		}
		slots[slot] = uint8(i + 1)
	}
	for _, e := range s.packed().All() {
		text := e.Bytes(&s.env.members.value)
		hash := s.env.Dicts.Hash(text)
		for slot := uint8(hash); slots[slot] != 0; slot++ {
			if i := slots[slot] - 1; b.hashes[i] == hash && string(b.members[i]) == string(text) {
				found |= 1 << i
				break
			}
		}
	}
	return found
}

func (b *setBatch) hashAll(env *dict.Env) {
	if !b.hashed {
		for i, member := range b.members[:b.len] {
			b.hashes[i] = env.Hash(member)
		}
		b.hashed = true
	}
}
