package sorting

// prefetchBatch is how many elements have their keys fetched into the cache together.
const prefetchBatch = 16

// prefetch overlaps the cache misses of a pattern's lookups. It acts when item
// i begins a batch.
func (s *sorter) prefetch(p *pattern, i int) {
	if !p.starred || i%prefetchBatch != 0 {
		return
	}
	keys := s.keys[:min(prefetchBatch, len(s.items)-i)]
	s.key = s.key[:0]
	for j := range keys {
		start := len(s.key)
		s.key = p.appendKey(s.key, s.element(s.items[i+j]))
		keys[j] = s.key[start:]
	}
	s.db.Prefetch(keys)
}

// lookup returns the value that a pattern names for an element. It dies with the next lookup.
func (s *sorter) lookup(p *pattern, element []byte) (value []byte, found bool) {
	if !p.starred {
		if p.itself {
			return element, true
		}
		return nil, false
	}
	s.key = p.appendKey(s.key[:0], element)
	if p.field == nil {
		text, found, _ := s.db.String(s.key)
		if !found {
			return nil, false
		}
		return text.Bytes(s.digits[:]), true
	}
	hash, found, _ := s.db.Hash(s.key)
	if !found {
		return nil, false
	}
	if field, live, _ := s.db.LiveField(s.key, hash, p.field); live {
		return field.Value, true
	}
	return nil, false
}

func (s *sorter) outputLen() int { return len(s.items) * max(len(s.gets), 1) }

// output yields the result: each element, or what each GET names for it.
func (s *sorter) output(yield func(value []byte, found bool) bool) {
	for i, it := range s.items {
		if len(s.gets) == 0 && !yield(s.element(it), true) {
			return
		}
		for g := range s.gets {
			s.prefetch(&s.gets[g], i)
			if !yield(s.lookup(&s.gets[g], s.element(it))) {
				return
			}
		}
	}
}
