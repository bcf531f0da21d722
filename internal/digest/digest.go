// Package digest fingerprints data regardless of its encoding, with the same
// results as Redis's DEBUG DIGEST, so that two servers' data can be compared.
//
// A digest is a SHA-1. Where order matters each item is mixed in, hashing the
// digest again; where it does not, the items' hashes are combined by XOR.
package digest

import (
	"crypto/sha1"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/listpack"
	"goredis/object"
)

// A Digest is a fingerprint. That of nothing is zero.
type Digest [sha1.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

func (d *Digest) add(item []byte) {
	sum := sha1.Sum(item)
	subtle.XORBytes(d[:], d[:], sum[:])
}

func (d *Digest) mix(items ...[]byte) {
	for _, item := range items {
		d.add(item)
		*d = sha1.Sum(d[:])
	}
}

func (d *Digest) mixNumber(n int) { d.mix(binary.BigEndian.AppendUint32(nil, uint32(n))) }

// OfStore returns the digest of all databases.
func OfStore(store *keyspace.Store) (d Digest) {
	for _, db := range store.DBs {
		if db.Len() == 0 {
			continue
		}
		d.mixNumber(db.Index)
		for e := range store.All(db.Table) {
			var key Digest
			key.mix(e.Key())
			key.mixEntry(e)
			d.add(key[:])
		}
	}
	return d
}

// OfValue returns the digest of a key's value, and of whether it has a deadline.
func OfValue(e keyspace.Entry) (d Digest) {
	if e.Exists() {
		d.mixEntry(e)
	}
	return d
}

func (d *Digest) mixEntry(e keyspace.Entry) {
	const redisStreamType = 6 // its other types are numbered as ours
	o := e.Value()
	if o.Type() == object.StreamType {
		d.mixNumber(redisStreamType)
	} else {
		d.mixNumber(int(o.Type()))
	}
	d.mixValue(o)
	if e.Deadline() != keyspace.NoDeadline {
		d.add([]byte("!!expire!!"))
	}
}

func (d *Digest) mixValue(o object.Object) {
	var digits [2][listpack.MaxIntText]byte
	switch o.Type() {
	case object.StringType:
		d.mix(object.String{Object: o}.Bytes(nil))
	case object.ListType:
		for element := range (object.List{Object: o}).All() {
			d.mix(element.Bytes(&digits[0]))
		}
	case object.SetType:
		for member := range (object.Set{Object: o}).All() {
			d.add(member)
		}
	case object.SortedSetType:
		for member, score := range (object.SortedSet{Object: o}).All() {
			var pair Digest
			pair.mix(member, number.AppendShortFloat(nil, score))
			d.add(pair[:])
		}
	case object.HashType:
		for f := range (object.Hash{Object: o}).All() {
			var pair Digest
			if pair.mix(f.Name, f.Value); f.Deadline != object.NoFieldDeadline {
				pair.add([]byte("!!hexpire!!"))
			}
			d.add(pair[:])
		}
	default:
		for entry := range (object.Stream{Object: o}).Log().All() {
			d.mix(fmt.Appendf(nil, "%d.%d", entry.ID.Ms, entry.ID.Seq))
			for name, value := range entry.Pairs() {
				d.mix(name.Bytes(&digits[0]), value.Bytes(&digits[1]))
			}
		}
	}
}
