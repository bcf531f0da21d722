package command

import (
	"slices"

	"goredis/internal/number"
)

// KeyFlags say what a command does to a key.
type KeyFlags uint16

// The flags of a key specification, in the order of COMMAND INFO.
const (
	KeyRO KeyFlags = 1 << iota
	KeyRW
	KeyOW
	KeyRM
	Access // the reply or another key gets the value's data
	KeyUpdate
	KeyInsert
	KeyDelete
	NotKey
	Incomplete
	VariableFlags
)

// The usual combinations. Add [Access] to a write that also reads.
const (
	Metadata  = KeyRO
	Read      = KeyRO | Access
	Insert    = KeyRW | KeyInsert
	Update    = KeyRW | KeyUpdate
	Delete    = KeyRW | KeyDelete
	Overwrite = KeyOW | KeyUpdate
	Remove    = KeyRM | KeyDelete
)

// Names returns the flags as COMMAND INFO shows them.
func (f KeyFlags) Names() []string {
	return namesOf(uint32(f), "RO RW OW RM access update insert delete not_key incomplete variable_flags")
}

// KeySpec locates a run of keys, as Redis's key specifications do.
type KeySpec struct {
	Flags KeyFlags

	// The run begins at Index, or after Keyword, which is sought from Index on
	// (backwards from the end if that is negative). With neither, it is unknown.
	Index   int
	Keyword string

	// If Counted, it begins with the number of keys. Otherwise Last is the last
	// key's distance from the beginning, or if negative from the end; and a Limit
	// above 1 says that only that share of the arguments are keys.
	Counted     bool
	Last, Limit int
	Step        int
}

// Keys are all of a command's key specifications.
type Keys []KeySpec

// KeyAt declares one key.
func KeyAt(index int, flags KeyFlags) Keys { return KeyRange(index, 0, 1, flags) }

// KeysFrom declares keys from index to the end.
func KeysFrom(index int, flags KeyFlags) Keys { return KeyRange(index, -1, 1, flags) }

// KeyRange declares a run of keys; see [KeySpec].
func KeyRange(index, last, step int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, Index: index, Last: last, Step: step}}
}

// KeysCountedAt declares keys that follow their number, which is at index.
func KeysCountedAt(index int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, Index: index, Counted: true, Step: 1}}
}

// UnknownKeys declares keys that only [Spec.FindKeys] can find.
func UnknownKeys(flags KeyFlags) Keys { return Keys{{Flags: flags}} }

// And joins specifications.
func (k Keys) And(more Keys) Keys { return slices.Concat(k, more) }

// KeyRef is a key among a request's arguments.
type KeyRef struct {
	Index int
	Flags KeyFlags
}

// Find appends the keys of a request. It reports false if the arguments do not fit.
func (k Keys) Find(args [][]byte, refs []KeyRef) ([]KeyRef, bool) {
	for _, spec := range k {
		first := spec.begin(args)
		if first == 0 {
			continue
		}
		first, last, ok := spec.span(args, first)
		if !ok || last >= len(args) {
			return refs, false
		}
		for i := first; i <= last; i += spec.Step {
			refs = append(refs, KeyRef{i, spec.Flags})
		}
	}
	return refs, true
}

func (s KeySpec) begin(args [][]byte) int {
	if s.Keyword == "" {
		return s.Index
	}
	i, direction := s.Index, 1
	if i < 0 {
		i, direction = len(args)+i, -1
	}
	for ; i >= 1 && i < len(args)-1; i += direction {
		if equalFold(args[i], s.Keyword) {
			return i + 1
		}
	}
	return 0
}

func (s KeySpec) span(args [][]byte, begin int) (first, last int, ok bool) {
	switch {
	case begin >= len(args):
		return 0, 0, false
	case s.Counted:
		count, ok := number.ParseInt(args[begin])
		return begin + 1, begin + 1 + (int(count)-1)*s.Step, ok && count >= 0 && count < int64(len(args))
	case s.Last >= 0:
		return begin, begin + s.Last, true
	case s.Limit > 1:
		return begin, begin + (len(args)-begin)/s.Limit + s.Last, true
	}
	return begin, len(args) + s.Last, true
}

// fixedRange sums the specifications up as the first, last and step of COMMAND
// INFO, and reports whether there are keys that those do not cover.
func (k Keys) fixedRange() (first, last, step int, movable bool) {
	for _, spec := range k {
		end := spec.Last
		if end >= 0 {
			end += spec.Index
		}
		switch {
		case spec.Index == 0 || spec.Keyword != "" || spec.Counted:
			movable = true
		case first == 0:
			first, last, step = spec.Index, end, spec.Step
		case spec.Index == last+1 && spec.Step == 1:
			last = end
		default:
			movable = true
		}
		movable = movable || spec.Flags&Incomplete != 0
	}
	return first, last, step, movable
}
