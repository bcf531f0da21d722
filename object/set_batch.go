package object

import (
	"goredis/dict"
	"goredis/zmalloc"
)

// setBatch is a run of one set's members on its way through other sets. Looking
// them up together overlaps their cache misses, and as all dicts share one hash
// function, a member is hashed once however many sets it meets.
type setBatch struct {
	len     int
	hashed  bool
	members [memberBatch][]byte
	hashes  [memberBatch]uint64
	nodes   [memberBatch]zmalloc.Ptr
	texts   [memberBatch]digits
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
			if b.len++; b.len == memberBatch && !flush() {
				return
			}
		}
	} else {
		for member := range s.Each {
			if len(member) <= len(digits{}) { // it may be an integer, printed over the last one
				member = append(b.texts[b.len][:0], member...)
			}
			b.members[b.len] = member
			if b.len++; b.len == memberBatch && !flush() {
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
		isTable := s.tag() == tagSetDict
		if isTable {
			b.findIn(s.table())
		}
		kept := 0
		for i, member := range b.members[:b.len] {
			found := b.nodes[i] != 0
			if !isTable {
				found = s.Has(member)
			}
			b.members[kept], b.hashes[kept] = member, b.hashes[i]
			if found == wanted {
				kept++
			}
		}
		b.len = kept
	}
	return b.members[:b.len]
}

func (b *setBatch) findIn(table dict.Set) {
	members := b.members[:b.len]
	if !b.hashed {
		for i, member := range members {
			b.hashes[i] = table.Hash(member)
		}
		b.hashed = true
	}
	table.FindAllHashed(b.hashes[:], members, b.nodes[:])
}
