//go:build amd64 || arm64

package zmalloc

// Prefetch starts loading the cache line at p. Any address is safe, nil too.
func Prefetch(p Ptr)

// PrefetchAll is [Prefetch] for many addresses at the price of one call.
//
//go:noescape
func PrefetchAll(addresses []Ptr)

// PrefetchSpans starts loading, for each address, the cache lines that hold
// its bytes at offsets first and last: a small block often straddles two.
//
//go:noescape
func PrefetchSpans(addresses []Ptr, first, last int)

// PrefetchRange starts loading the n bytes at p.
func PrefetchRange(p Ptr, n int)
