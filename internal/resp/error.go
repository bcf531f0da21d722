package resp

import (
	"errors"
	"fmt"
	"strings"
)

// Error is an error reply. Its first word is its code, such as ERR or WRONGTYPE.
type Error string

func (e Error) Error() string { return string(e) }

// Errorf formats an Error.
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// AsError returns err as a reply. An error that has no code gets ERR.
func AsError(err error) Error {
	if reply, ok := errors.AsType[Error](err); ok {
		return reply
	}
	return Error("ERR " + err.Error())
}

// Code returns the error's first word.
func (e Error) Code() string {
	code, _, found := strings.Cut(string(e), " ")
	if !found {
		return "ERR"
	}
	return code
}
