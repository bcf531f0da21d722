package dispatch

import (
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

// WriteError writes an error reply and counts it.
func (d *Dispatcher) WriteError(reply *resp.Writer, err error) {
	reply.Error(err)
	s, code := &d.Stats, resp.AsError(err).Code()
	s.Errors++
	if s.ErrorsByCode == nil {
		s.ErrorsByCode = map[string]int64{}
	}
	if _, known := s.ErrorsByCode[code]; known || len(s.ErrorsByCode) < maxErrorCodes {
		s.ErrorsByCode[strings.Clone(code)]++
	}
}
