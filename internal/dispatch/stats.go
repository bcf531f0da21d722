package dispatch

import (
	"errors"
	"strings"

	"goredis/internal/resp"
)

// maxErrorCodes bounds the codes that are counted, as scripts can make up their own.
const maxErrorCodes = 128

// Stats are the dispatcher's counters. Each command has its own besides.
type Stats struct {
	Commands     int64
	Errors       int64
	ErrorsByCode map[string]int64
}

// CountedError is a command's error that a script passes on. It is not counted again.
type CountedError struct{ Reply resp.Error }

func (e CountedError) Error() string { return string(e.Reply) }
func (e CountedError) Unwrap() error { return e.Reply }

// WriteError writes an error reply and counts it.
func (d *Dispatcher) WriteError(reply *resp.Writer, err error) {
	reply.Error(err)
	if _, counted := errors.AsType[CountedError](err); counted {
		return
	}
	s, code := &d.Stats, resp.AsError(err).Code()
	s.Errors++
	if s.ErrorsByCode == nil {
		s.ErrorsByCode = map[string]int64{}
	}
	if _, known := s.ErrorsByCode[code]; known || len(s.ErrorsByCode) < maxErrorCodes {
		s.ErrorsByCode[strings.Clone(code)]++
	}
}
