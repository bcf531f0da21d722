package dict

import "goredis/zmalloc"

// maxLoadPercent is how full a table gets before it grows whatever the memory limit.
const maxLoadPercent = 160

// shouldPutOffGrowing reports whether doubling a big table would pass the memory
// limit, and so evict many keys to make room for buckets (overMaxmemoryAfterAlloc).
func (d Dict) shouldPutOffGrowing() bool {
	size, limit := d.h.tables[0].size, d.env.MemoryLimit
	return limit != 0 && size >= bigTableSize && d.h.length >= size && d.h.length*100 < size*maxLoadPercent &&
		d.env.Heap.Used()+2*size*bucketSize > limit
}

// TableBytes returns the size of the buckets, and of those of them that a rehash is emptying.
func (d Dict) TableBytes() (all, old int) {
	if d.Rehashing() {
		old = d.h.tables[0].size * bucketSize
	}
	return d.Buckets() * bucketSize, old
}

// Holds reports whether node is in the dict under this hash. node may have been
// freed since, as it is only compared.
func (d Dict) Holds(hash uint64, node zmalloc.Ptr) bool {
	if d.Len() == 0 {
		return false
	}
	found := d.h.bucketFor(hash).candidates(hash)
	for found != 0 && found != node {
		found = next(found)
	}
	return found != 0
}

// PrefetchBucket starts loading the bucket of a hash. The dict must not be empty.
func (d Dict) PrefetchBucket(hash uint64) { zmalloc.Prefetch(zmalloc.AddressOf(d.h.bucketFor(hash))) }
