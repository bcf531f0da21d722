package listpack

// A step waits for the tag or backlen that the step before it located, so a
// walk runs at one memory latency an entry. Neighbouring entries often have the
// same size. A long walk guesses so, and checks a stride of them with loads
// that do not wait for each other.
const (
	stride = 4
	// backoff is how many plain steps follow a wrong guess.
	backoff = 16
)

// Seek returns the position of the entry with the given index, or None. A
// negative index counts from the end. It walks from the nearer end.
func (v View) Seek(index int) Pos {
	if count := v.storedCount(); count != unknownCount {
		if index < 0 {
			index += count
		}
		if index < 0 || index >= count {
			return None
		}
		if index > count/2 {
			index -= count
		}
	}
	if index < 0 {
		return v.Skip(v.End(), index)
	}
	return v.Skip(HeaderSize, index)
}

// Skip returns the position n entries after p, or before it if n is negative,
// or None if there is no such entry.
func (v View) Skip(p Pos, n int) Pos {
	if n < 0 {
		return v.retreat(p, n)
	}
	for n > 2*stride && p < v.End() {
		tag := v[p]
		size := fixedSize(tag)
		for size != 0 && n >= stride && p+stride*size < v.End() && v.repeats(tag, p+size, size) {
			p, n = p+stride*size, n-stride
		}
		steps := min(n, backoff)
		p, _ = v.advance(p, steps)
		n -= steps
	}
	p, _ = v.advance(p, n)
	return v.orNone(p)
}

// retreat steps -n entries to the left.
func (v View) retreat(p Pos, n int) Pos {
	for n < 0 {
		backlen := v[p-1]
		size := Pos(backlen) + 1
		for backlen < 0x80 && n <= -stride && p-stride*size > HeaderSize && v.repeats(backlen, p-1-size, -size) {
			p, n = p-stride*size, n+stride
		}
		for stop := min(n+backoff, 0); n < stop; n++ {
			if p == HeaderSize {
				return None
			}
			p = v.before(p)
		}
	}
	return p
}

// repeats reports whether b is at p and at the rest of a stride's places after it.
func (v View) repeats(b byte, p, step Pos) bool {
	return (v[p]^b)|(v[p+step]^b)|(v[p+2*step]^b)|(v[p+3*step]^b) == 0
}

// advance steps over n entries, stopping early at the end byte.
func (v View) advance(p Pos, n int) (reached Pos, steps int) {
	for end := v.End(); steps < n && p < end; steps++ {
		if size := fixedSize(v[p]); size != 0 {
			p += size
		} else {
			p = v.afterOther(p)
		}
	}
	return p, steps
}
