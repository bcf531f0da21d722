package object

// NewLoadedSet is [NewSet] for a set that was saved as a hashtable. As in Redis,
// one that is too long for an intset stays a hashtable, even if a listpack would hold it.
func NewLoadedSet(env *Env, first []byte, size int) Set {
	if size > env.maxIntsetLen() {
		return NewTableSet(env, size)
	}
	return NewSet(env, first, size)
}
