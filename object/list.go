package object

// List is a list value.
type List struct{ Object }

func listKind() kind { return kind{} }
