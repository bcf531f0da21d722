package object

// Stream is a stream value.
type Stream struct{ Object }

func streamKind() kind { return kind{} }
