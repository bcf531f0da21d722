//go:build !amd64

package intset

func search[T member](sorted []T, v int64) (index int, found bool) { return searchPortable(sorted, v) }
