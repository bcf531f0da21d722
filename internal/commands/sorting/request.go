package sorting

import (
	"bytes"

	"goredis/internal/command"
)

// request is the options of one SORT.
type request struct {
	by            pattern
	gets          []pattern
	destination   []byte
	offset, count int64 // a negative count is no limit

	weighted   bool // by is set
	unsorted   bool // some BY pattern had no star
	stores     bool
	descending bool
	alpha      bool
}

func parse(c *command.Call, mayStore, mayReadAnyKey bool) (r request, err error) {
	r.count = -1
	for i := 2; i < len(c.Args) && err == nil; i += 1 + operands(c.Args[i]) {
		switch {
		case i+operands(c.Args[i]) >= len(c.Args):
			err = command.ErrSyntax
		case c.Is(i, "asc"), c.Is(i, "desc"):
			r.descending = c.Is(i, "desc")
		case c.Is(i, "alpha"):
			r.alpha = true
		case c.Is(i, "limit"):
			if r.offset, err = c.Int(i + 1); err == nil {
				r.count, err = c.Int(i + 2)
			}
		case c.Is(i, "by"):
			r.by, r.weighted = parsePattern(c.Args[i+1]), true
			r.unsorted = r.unsorted || !r.by.starred
			if r.by.starred && !mayReadAnyKey {
				err = errByDenied
			}
		case c.Is(i, "get") && !mayReadAnyKey:
			err = errGetDenied
		case c.Is(i, "get"):
			r.gets = append(r.gets, parsePattern(c.Args[i+1]))
		case c.Is(i, "store") && mayStore:
			r.destination, r.stores = c.Args[i+1], true
		default:
			err = command.ErrSyntax
		}
	}
	return r, err
}

// operands returns how many arguments follow an option.
func operands(option []byte) int {
	switch {
	case command.Is(option, "limit"):
		return 2
	case command.Is(option, "by"), command.Is(option, "get"), command.Is(option, "store"):
		return 1
	}
	return 0
}

// findKeys finds the source and the last STORE's destination.
func findKeys(args [][]byte, refs []command.KeyRef) []command.KeyRef {
	destination := 0
	for i := 2; i+1 < len(args); i += 1 + operands(args[i]) {
		if command.Is(args[i], "store") {
			destination = i + 1
		}
	}
	refs = append(refs, command.KeyRef{Index: 1, Flags: command.Read})
	if destination != 0 {
		refs = append(refs, command.KeyRef{Index: destination, Flags: command.Overwrite})
	}
	return refs
}

// window returns the part of length elements that LIMIT selects.
func (r *request) window(length int) (index, count int) {
	index = int(min(max(r.offset, 0), int64(length)))
	if r.count < 0 {
		return index, length - index
	}
	return index, int(min(r.count, int64(length-index)))
}

// A pattern names a value for each element: prefix*suffix a string, with the
// element in the star's place; prefix*suffix->field a hash's field; and # the
// element itself. Any other pattern names nothing.
type pattern struct {
	prefix, suffix, field []byte
	starred, itself       bool
}

func parsePattern(text []byte) pattern {
	p := pattern{itself: string(text) == "#"}
	p.prefix, p.suffix, p.starred = bytes.Cut(text, []byte("*"))
	if suffix, field, _ := bytes.Cut(p.suffix, []byte("->")); len(field) > 0 {
		p.suffix, p.field = suffix, field
	}
	return p
}

func (p *pattern) appendKey(dst, element []byte) []byte {
	return append(append(append(dst, p.prefix...), element...), p.suffix...)
}
