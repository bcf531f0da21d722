package object

// SortedSet is a zset value.
type SortedSet struct{ Object }

func sortedSetKind() kind { return kind{} }
