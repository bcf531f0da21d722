//go:build !checkmem

package zmalloc

// Checked is true in the checkmem build, where costly invariants are verified.
const Checked = false
