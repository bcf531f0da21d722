package object

// Set is a set value.
type Set struct{ Object }

func setKind() kind { return kind{} }
