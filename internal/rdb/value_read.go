package rdb

import (
	"errors"
	"math"

	"goredis/internal/number"
	"goredis/listpack"
	"goredis/object"
	"goredis/ziplist"
)

var errScore = errors.New("a score is not a number")

// Value reads a value for a key of keyLen bytes, validating all of it. The
// caller must write the cell somewhere before the next read. There is none
// after an error, or for an empty collection, which old servers could leave.
func (d *Decoder) Value(env *object.Env, typ Type, keyLen int) (cell object.Cell, found bool) {
	var o object.Object
	length := 1
	d.heap = env.Heap
	if typ != TypeString {
		o, length = d.collection(env, typ)
	} else if text, long := d.shortString(); long == 0 {
		return object.StringCell(keyLen, text), d.err == nil
	} else {
		o = d.longString(env, long)
	}
	if d.err != nil || length == 0 {
		if o.Exists() {
			o.Discard()
		}
		return cell, false
	}
	cell = o.Cell(keyLen)
	o.FreeCell()
	return cell, true
}

// shortString is [Decoder.String], except that it stops at the length of a
// plain string that is longer than the window.
func (d *Decoder) shortString() (text []byte, long int) {
	first := d.Byte()
	if first != length32 && first != length64 {
		return d.stringAfter(first), 0
	}
	length := d.lenAfter(first)
	if length > windowSize {
		return nil, length
	}
	d.work += length / pauseBytes
	return d.Raw(length), 0
}

// longString copies a string off the Go heap as it arrives.
func (d *Decoder) longString(env *object.Env, length int) object.Object {
	const pieceSize = windowSize / 4
	reserved := d.Reservable(uint64(length), 1)
	if d.afford(uint64(reserved)); d.err != nil {
		return object.Object{}
	}
	s := object.NewString(env, reserved)
	for offset := 0; offset < length && d.err == nil; offset += pieceSize {
		d.pause()
		piece := d.Raw(min(pieceSize, length-offset))
		copy(s.Modify(offset, len(piece)), piece)
	}
	return s.Object
}

// collection returns a detached value, perhaps half made or absent after an error.
func (d *Decoder) collection(env *object.Env, typ Type) (o object.Object, length int) {
	switch typ {
	case TypeList, TypeListZiplist, TypeListQuicklistZiplists, TypeListQuicklist:
		return measured(d.list(env, typ))
	case TypeSet, TypeSetIntset, TypeSetListpack:
		return measured(d.set(env, typ))
	case TypeSortedSetText, TypeSortedSet, TypeSortedSetZiplist, TypeSortedSetListpack:
		return measured(d.sortedSet(env, typ))
	case TypeHash, TypeHashZipmap, TypeHashZiplist, TypeHashListpack, TypeHashDeadlinesDraft:
		return measured(d.hash(env, typ))
	case TypeStream1, TypeStream2, TypeStream3:
		return d.stream(env, typ), 1
	case TypeModule, TypeModuleDraft:
		d.failOnModule()
		return o, 0
	}
	switch {
	case d.Version == versionValkey || typ == 8 || typ > TypeArray:
		d.Failf("unknown value type %d", typ)
	case typ == TypeArray:
		d.Failf("the array type is not supported")
	case typ >= TypeStream4:
		return d.stream(env, typ), 1
	default:
		return measured(d.hash(env, typ))
	}
	return o, 0
}

func measured[T interface {
	~struct{ object.Object }
	Len() int
}](value T) (object.Object, int) {
	if o := (struct{ object.Object })(value).Object; o.Exists() {
		return o, value.Len()
	}
	return object.Object{}, 0
}

func (d *Decoder) stream(env *object.Env, typ Type) object.Object {
	s := object.NewStream(env)
	readStream(d, typ, s.Log())
	return s.Object
}

// packed reads a listpack, not yet validated, or makes one of an older encoding.
func (d *Decoder) packed(typ Type) listpack.View {
	blob := d.String()
	d.work += len(blob) / 16 // checking it is slower than copying it
	var entries []listpack.Entry
	switch typ {
	case TypeHashZipmap:
		items, err := zipmapItems(blob)
		d.Fail(err)
		for _, item := range items {
			entries = append(entries, listpack.Text(item))
		}
	case TypeListZiplist, TypeListQuicklistZiplists, TypeSortedSetZiplist, TypeHashZiplist:
		if d.Fail(ziplist.View(blob).Validate()); d.err == nil {
			for _, entry := range ziplist.View(blob).All() {
				entries = append(entries, entry)
			}
		}
	default:
		return blob
	}
	size := listpack.EmptySize
	for _, entry := range entries {
		size += entry.Size()
	}
	view := listpack.Frame(make([]byte, size), len(entries))
	rest := view[listpack.HeaderSize:]
	for _, entry := range entries {
		rest = rest[entry.Put(rest):]
	}
	return view
}

func (d *Decoder) list(env *object.Env, typ Type) object.List {
	l := object.NewQuicklist(env)
	defer l.Settle()
	count := 1
	if typ != TypeListZiplist {
		count = d.Len()
	}
	for ; count > 0 && d.err == nil; count-- {
		container := uint64(containerPacked)
		if typ == TypeListQuicklist {
			container = d.Uint()
		}
		switch {
		case typ == TypeList:
			l.Quicklist().PushBack(d.String())
		case container == containerPlain:
			l.Quicklist().AppendPlain(d.String())
		case container == containerPacked:
			d.listNode(env, l, typ)
		default:
			d.Failf("unknown list container %d", container)
		}
	}
	return l
}

func (d *Decoder) listNode(env *object.Env, l object.List, typ Type) {
	node, err := listpack.Adopt(env.Heap, d.packed(typ))
	if d.Fail(err); err != nil {
		return
	}
	defer node.Free()
	if typ != TypeListZiplist {
		l.Quicklist().AppendListpack(node.View)
		return
	}
	var digits [listpack.MaxIntText]byte
	for _, entry := range node.All() { // a whole list, to be cut into nodes
		l.Quicklist().PushBack(entry.Bytes(&digits))
	}
}

func (d *Decoder) set(env *object.Env, typ Type) (s object.Set) {
	var err error
	switch typ {
	case TypeSetIntset:
		s, err = object.AdoptIntset(env, d.String())
	case TypeSetListpack:
		s, err = object.AdoptSetListpack(env, d.packed(typ))
	default:
		for count := d.Len(); count > 0 && d.err == nil; count-- {
			member := d.String()
			if !s.Exists() {
				s = object.NewLoadedSet(env, member, 1+d.Reservable(uint64(count-1), 1))
			}
			if !s.Add(member) {
				d.Fail(object.ErrDuplicate)
			}
		}
	}
	d.Fail(err)
	return s
}

func (d *Decoder) sortedSet(env *object.Env, typ Type) object.SortedSet {
	if typ == TypeSortedSetZiplist || typ == TypeSortedSetListpack {
		z, err := object.AdoptSortedSet(env, d.packed(typ))
		d.Fail(err)
		return z
	}
	count := d.Len()
	z := object.NewSortedSet(env, d.Reservable(uint64(count), 2), 0)
	unpacked := false
	for ; count > 0 && d.err == nil; count-- {
		member, score := d.heldString(), d.score(typ)
		if score == 0 && math.Signbit(score) {
			// A listpack would drop the sign, which has to survive if the set turns out too big for one.
			z.Unpack()
			unpacked = true
		}
		if math.IsNaN(score) {
			d.Fail(errScore)
		} else if _, outcome := z.Add(member, score, object.AddOptions{OnlyNew: true}); outcome != object.MemberAdded {
			d.Fail(object.ErrDuplicate)
		}
	}
	if unpacked {
		z.Compact()
	}
	return z
}

// heldString reads a string that outlives the next reads.
func (d *Decoder) heldString() []byte {
	d.held = append(d.held[:0], d.String()...)
	return d.held
}

func (d *Decoder) score(typ Type) float64 {
	const notANumber, infinity, minusInfinity = 253, 254, 255
	if typ == TypeSortedSet {
		return d.Float()
	}
	switch length := d.Byte(); length {
	case infinity:
		return math.Inf(1)
	case minusInfinity:
		return math.Inf(-1)
	case notANumber:
	default:
		if score, ok := number.ParseBound(d.Raw(int(length))); ok {
			return score
		}
	}
	return math.NaN()
}

func (d *Decoder) hash(env *object.Env, typ Type) object.Hash {
	var earliest int64
	if typ == TypeHashDeadlines || typ == TypeHashListpackTimed {
		earliest = d.Millis()
	}
	if typ == TypeHash || typ == TypeHashDeadlines || typ == TypeHashDeadlinesDraft {
		return d.hashFields(env, typ, earliest)
	}
	h, err := object.AdoptHashListpack(env, d.packed(typ), typ >= TypeHashListpackTimedDraft)
	d.Fail(err)
	return h
}

// hashFields reads a hash field by field. Redis puts a field's deadline first,
// with 0 for none, and Valkey puts it last, with -1.
func (d *Decoder) hashFields(env *object.Env, typ Type, earliest int64) object.Hash {
	count := d.Len()
	h := object.NewHash(env, d.Reservable(uint64(count), 2))
	valkey := typ == TypeHashDeadlinesValkey && d.Version == versionValkey
	for ; count > 0 && d.err == nil; count-- {
		var deadline uint64
		if typ != TypeHash && !valkey {
			deadline = d.Uint()
		}
		if typ == TypeHashDeadlines && deadline != 0 {
			deadline = min(deadline-1, math.MaxInt64) + min(uint64(earliest), math.MaxInt64)
		}
		name := d.heldString()
		value := d.String()
		if valkey {
			d.held = append(name, value...)
			name, value = d.held[:len(name)], d.held[len(name):]
			if at := d.Millis(); at != -1 { // Valkey allows later times than Redis
				deadline = uint64(min(max(at, 1), object.MaxFieldDeadline))
			}
		}
		if deadline > object.MaxFieldDeadline {
			d.Failf("a field's deadline is out of range")
		} else if !h.Set(name, value, int64(deadline)) {
			d.Fail(object.ErrDuplicate)
		}
	}
	return h
}
