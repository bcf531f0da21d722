package object

// Hash is a hash value.
type Hash struct{ Object }

func hashKind() kind { return kind{} }
