package aof

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"goredis/internal/number"
)

const (
	readSize = 256 << 10
	// maxHeader is the longest line that can announce a count or a length.
	maxHeader = len("*") + number.MaxIntLen + len("\r\n")
)

// ErrCutOff reports that the input ends inside a command, as a crash leaves it.
var ErrCutOff = errors.New("the file ends in the middle of a command")

// A Reader reads the commands of an increment. It is stricter than the parser
// of clients' requests, since here any oddity means damage.
type Reader struct {
	source io.Reader
	window []byte // starts with the next command
	buffer []byte
	offset int64
	args   [][]byte
}

// NewReader reads from source, which is offset bytes into its file.
func NewReader(source io.Reader, offset int64) *Reader {
	return &Reader{source: source, offset: offset}
}

// Offset returns where the last command that was returned ends.
func (r *Reader) Offset() int64 { return r.offset }

// Next returns the next command, which dies at the following call, or [io.EOF].
func (r *Reader) Next() ([][]byte, error) {
	for {
		size, err := r.parse(r.window)
		switch {
		case errors.Is(err, ErrCutOff):
			if err := r.fill(); err != nil {
				return nil, err
			}
		case err != nil:
			return nil, err
		default:
			r.window, r.offset = r.window[size:], r.offset+int64(size)
			if len(r.args) > 0 {
				return r.args, nil
			}
		}
	}
}

// fill at least doubles the window, so that parsing a long command again and
// again stays linear.
func (r *Reader) fill() error {
	r.buffer = append(r.buffer[:0], r.window...)
	have, more := len(r.buffer), max(len(r.buffer), readSize)
	r.buffer = slices.Grow(r.buffer, more)
	n, err := io.ReadFull(r.source, r.buffer[have:have+more])
	r.window = r.buffer[:have+n]
	switch {
	case n > 0 && (err == nil || errors.Is(err, io.ErrUnexpectedEOF)):
		return nil
	case !errors.Is(err, io.EOF) || have == 0:
		return err
	case r.endsWithCommand():
		return errors.New("a length runs past the end of the file, and over later commands")
	}
	return ErrCutOff
}

// endsWithCommand tells a damaged length from a cut-off tail. Mistaking it for
// one would throw away all the commands after it.
func (r *Reader) endsWithCommand() bool {
	const tries = 8
	before := r.window
	for range tries {
		start := bytes.LastIndex(before, []byte("\r\n*"))
		if start < 0 {
			break
		}
		if size, err := r.parse(r.window[start+2:]); err == nil && start+2+size == len(r.window) {
			return true
		}
		before = before[:start]
	}
	return false
}

// EndsInZeros reports whether all that a file holds from offset on is zeros,
// perhaps after the start of a command. A loss of power leaves that when the
// file's size has reached the disk and its last pages have not.
func EndsInZeros(file io.ReaderAt, offset, size int64) bool {
	end, buffer := size, make([]byte, min(size-offset, readSize))
	for data := []byte(nil); len(data) == 0 && end > offset; end += int64(len(data)) {
		data = buffer[:min(end-offset, readSize)]
		end -= int64(len(data))
		if _, err := file.ReadAt(data, end); err != nil {
			return false
		}
		data = bytes.TrimRight(data, "\x00")
	}
	_, err := NewReader(io.NewSectionReader(file, offset, end-offset), offset).Next()
	return end < size && (errors.Is(err, io.EOF) || errors.Is(err, ErrCutOff))
}

// parse reads a command, or an annotation line, from the start of b.
func (r *Reader) parse(b []byte) (size int, err error) {
	r.args = r.args[:0]
	if len(b) > 0 && b[0] == '#' {
		if size = bytes.IndexByte(b, '\n') + 1; size == 0 {
			return 0, ErrCutOff
		}
		return size, nil
	}
	count, at, err := header(b, 0, '*')
	if err == nil && count == 0 {
		err = errors.New("a command has no name")
	}
	for ; count > 0 && err == nil; count-- {
		var length int
		if length, at, err = header(b, at, '$'); err != nil {
			break
		}
		if length > len(b)-at-2 {
			return 0, ErrCutOff
		}
		end := at + length
		if b[end] != '\r' || b[end+1] != '\n' {
			return 0, errors.New("an argument is not as long as announced")
		}
		r.args, at = append(r.args, b[at:end:end]), end+2
	}
	return at, err
}

// header reads the line at b[at:] that announces a count or a length.
func header(b []byte, at int, kind byte) (n, next int, err error) {
	line := b[at:min(at+maxHeader, len(b))]
	if len(line) > 0 && line[0] != kind {
		return 0, 0, fmt.Errorf("expected %q, found %q", kind, line[0])
	}
	end := 1
	for ; end < len(line) && line[end]-'0' <= 9 && n < 1<<40; end++ {
		n = 10*n + int(line[end]-'0')
	}
	switch {
	case end > 1 && end+2 <= len(line) && line[end] == '\r' && line[end+1] == '\n':
		return n, at + end + 2, nil
	case at+end >= len(b) || at+end+1 == len(b) && b[at+end] == '\r':
		return 0, 0, ErrCutOff
	}
	return 0, 0, fmt.Errorf("malformed length %q", line)
}
