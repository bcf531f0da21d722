package object

import (
	"goredis/dict"
	"goredis/internal/number"
	"goredis/intset"
	"goredis/listpack"
)

// Set is a set value: an intset while it holds a few integers, a listpack while
// it holds a few short strings, and otherwise a dict. Removing never converts it.
type Set struct{ Object }

// NewSet returns a detached empty set, in the encoding that suits about size
// members of which first is one (setTypeCreate).
func NewSet(env *Env, first []byte, size int) Set {
	if _, ok := number.ParseInt(first); ok && size <= env.maxIntsetLen() {
		return newIntSet(env)
	}
	if size <= env.Limits.SetMaxListpackEntries {
		return newPackedSet(env)
	}
	return NewTableSet(env, size)
}

// NewTableSet returns a detached empty hashtable set with room for size members.
func NewTableSet(env *Env, size int) Set {
	return Set{newObject(env, tagSetDict, dict.NewSet(env.Dicts, size).Ptr())}
}

func newIntSet(env *Env, sorted ...int64) Set {
	return Set{newObject(env, tagIntset, intset.New(env.Heap, sorted...).Ptr())}
}

func newPackedSet(env *Env) Set {
	return Set{newObject(env, tagSetListpack, listpack.New(env.Heap).Ptr())}
}

// AdoptIntset returns a detached set from the bytes of a foreign intset,
// converted if it is over the limit. It may be empty.
func AdoptIntset(env *Env, foreign []byte) (Set, error) {
	ints, err := intset.Adopt(env.Heap, foreign)
	if err != nil {
		return Set{}, err
	}
	s := Set{newObject(env, tagIntset, ints.Ptr())}
	s.Expect(s.Len())
	return s, nil
}

// AdoptSetListpack is [AdoptIntset] for a listpack.
func AdoptSetListpack(env *Env, foreign []byte) (Set, error) {
	lp, err := env.adoptGroups(foreign, 1)
	if err != nil {
		return Set{}, err
	}
	s := Set{newObject(env, tagSetListpack, lp.Ptr())}
	s.Expect(s.Len())
	return s, nil
}

func (e *Env) maxIntsetLen() int { return min(e.Limits.SetMaxIntsetEntries, intset.MaxLen) }

func (s Set) ints() intset.Intset { return intset.At(s.env.Heap, s.body()) }

func (s Set) packed() listpack.Listpack { return listpack.At(s.env.Heap, s.body()) }

func (s Set) table() dict.Set { return dict.SetAt(s.env.Dicts, s.body()) }

// IntsetBytes returns the encoded intset, or nil in another encoding. The bytes
// die when the set changes.
func (s Set) IntsetBytes() []byte {
	if s.tag() != tagIntset {
		return nil
	}
	return s.ints().Bytes()
}

// Listpack returns the members' listpack, or nil in another encoding. The view
// dies when the set changes.
func (s Set) Listpack() listpack.View {
	if s.tag() != tagSetListpack {
		return nil
	}
	return s.packed().View
}

// Len returns the number of members.
func (s Set) Len() int {
	switch s.tag() {
	case tagIntset:
		return s.ints().Len()
	case tagSetListpack:
		return s.packed().Len()
	}
	return s.table().Len()
}

// Has reports whether member is in the set.
func (s Set) Has(member []byte) bool {
	switch s.tag() {
	case tagIntset:
		n, ok := number.ParseInt(member)
		return ok && s.ints().Contains(n)
	case tagSetListpack:
		return s.packed().Find(member, 0) != listpack.None
	}
	return s.table().Has(member)
}

// Expect converts the set at once if count new members would alone be too many
// for its encoding (setTypeMaybeConvert).
func (s Set) Expect(count int) {
	if t := s.tag(); t == tagIntset && count > s.env.maxIntsetLen() ||
		t == tagSetListpack && count > s.env.Limits.SetMaxListpackEntries {
		s.convertToTable(count)
	}
}

// Add inserts a copy of member, and reports whether it is new.
func (s Set) Add(member []byte) bool {
	switch s.tag() {
	case tagIntset:
		if n, ok := number.ParseInt(member); ok {
			return s.addInt(n)
		}
	case tagSetListpack:
		if s.Has(member) {
			return false
		}
	default:
		table := s.table()
		hash := table.Hash(member)
		if table.FindHashed(hash, member) != 0 {
			return false
		}
		s.beforeMember(member)
		table.AddAbsent(hash, member)
		return true
	}
	s.addAbsent(member)
	return true
}

func (s Set) addInt(n int64) bool {
	ints := s.ints()
	if !ints.Add(n) {
		return false
	}
	s.setBody(ints.Ptr())
	s.Expect(ints.Len())
	return true
}

// addAbsent is Add for a member that is known to be new.
func (s Set) addAbsent(member []byte) {
	if s.tag() == tagIntset {
		if n, ok := number.ParseInt(member); ok {
			s.addInt(n)
			return
		}
	}
	if s.tag() != tagSetDict && !s.fitsListpackWith(member) {
		s.convertToTable(s.Len() + 1)
	}
	if s.tag() == tagSetDict {
		s.beforeMember(member)
		s.table().AddAbsent(s.env.Dicts.Hash(member), member)
		return
	}
	if s.tag() == tagIntset {
		s.convertToListpack()
	}
	lp := s.packed()
	lp.Append(listpack.Text(member))
	s.setBody(lp.Ptr())
}

// fitsListpackWith reports whether a listpack may hold a compact set's members and one more.
func (s Set) fitsListpackWith(member []byte) bool {
	count, longest, size := s.Len(), len(member), len(member)
	if s.tag() == tagSetListpack {
		size += s.packed().Size()
	} else if count > 0 {
		var text digits
		for _, extreme := range [...]int64{s.ints().Get(0), s.ints().Get(count - 1)} {
			longest = max(longest, len(number.AppendInt(text[:0], extreme)))
			size = max(size, len(member)+count*listpack.Int(extreme).Size())
		}
	}
	limits := s.env.Limits
	return count < limits.SetMaxListpackEntries && longest <= limits.SetMaxListpackValue && size <= listpack.SafeSize
}

// Remove deletes member, and reports whether it was there.
func (s Set) Remove(member []byte) bool {
	switch s.tag() {
	case tagIntset:
		ints := s.ints()
		if n, ok := number.ParseInt(member); !ok || !ints.Remove(n) {
			return false
		}
		s.setBody(ints.Ptr())
	case tagSetListpack:
		lp := s.packed()
		p := lp.Find(member, 0)
		if p == listpack.None {
			return false
		}
		lp.Delete(p, 1)
		s.setBody(lp.Ptr())
	default:
		if s.watch() != nil && s.Has(member) {
			s.beforeMember(member)
		}
		return s.table().Delete(member)
	}
	return true
}

// convertToListpack re-encodes an intset.
func (s Set) convertToListpack() {
	ints, size := s.ints(), listpack.EmptySize
	for n := range ints.All() {
		size += listpack.Int(n).Size()
	}
	body := s.env.Heap.Alloc(size)
	rest := listpack.Frame(body.Bytes(size), ints.Len())[listpack.HeaderSize:]
	for n := range ints.All() {
		rest = rest[listpack.Int(n).Put(rest):]
	}
	ints.Free()
	s.become(tagSetListpack, body)
}

// convertToTable re-encodes a compact set, with room for size members.
func (s Set) convertToTable(size int) {
	table := dict.NewSet(s.env.Dicts, max(size, s.Len()))
	for member := range s.All() {
		table.AddAbsent(table.Hash(member), member)
	}
	s.freeSome(0)
	s.become(tagSetDict, table.Ptr())
}

// replaceWith gives the set the body of a detached one, which is consumed.
func (s Set) replaceWith(other Set) {
	s.DiscardBody()
	s.become(other.tag(), other.body())
	other.FreeCell()
}
