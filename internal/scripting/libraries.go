package scripting

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"goredis/internal/resp"
	"goredis/internal/words"
)

// Library is the functions that one FUNCTION LOAD registered.
type Library struct {
	Name, Source string
	Functions    []*Function
}

// Function is a routine in a library.
type Function struct {
	Routine
	Description *string
	library     *Library
}

// Libraries is a set of libraries in which no two functions share a name.
// Function names ignore case, and library names do not.
type Libraries struct {
	byName    map[string]*Library
	functions map[string]*Function
	bytes     int
}

// NewLibraries returns an empty set.
func NewLibraries() *Libraries {
	return &Libraries{byName: map[string]*Library{}, functions: map[string]*Function{}}
}

// Counts returns how many libraries and functions there are.
func (l *Libraries) Counts() (libraries, functions int) { return len(l.byName), len(l.functions) }

// All returns the libraries in order of name.
func (l *Libraries) All() []*Library {
	return slices.SortedFunc(maps.Values(l.byName), func(a, b *Library) int { return cmp.Compare(a.Name, b.Name) })
}

// Sources returns each library's source, which is all that is saved of it.
func (l *Libraries) Sources() [][]byte {
	var sources [][]byte
	for _, library := range l.All() {
		sources = append(sources, []byte(library.Source))
	}
	return sources
}

// Has reports whether there is a library of this name.
func (l *Libraries) Has(name string) bool { return l.byName[name] != nil }

// Find returns the function of this name, or nil.
func (l *Libraries) Find(name []byte) *Function {
	var room [64]byte
	return l.functions[string(words.AppendLower(room[:0], name))]
}

// Delete removes a library, and reports whether it was there.
func (l *Libraries) Delete(name string) bool {
	library := l.byName[name]
	if library == nil {
		return false
	}
	delete(l.byName, name)
	for _, f := range library.Functions {
		delete(l.functions, strings.ToLower(f.Name))
	}
	l.bytes -= len(library.Source)
	return true
}

// Merge adds all of others, or none if there is a clash. If replace is set,
// they take the place of libraries with the same names.
func (l *Libraries) Merge(others *Libraries, replace bool) error {
	for _, library := range others.All() {
		if !replace && l.Has(library.Name) {
			return resp.Errorf("ERR Library %s already exists", library.Name)
		}
		for _, f := range library.Functions {
			if rival := l.Find([]byte(f.Name)); rival != nil && !others.Has(rival.library.Name) {
				return resp.Errorf("ERR Function %s already exists", f.Name)
			}
		}
	}
	for name := range others.byName {
		l.Delete(name)
	}
	maps.Copy(l.byName, others.byName)
	maps.Copy(l.functions, others.functions)
	l.bytes += others.bytes
	return nil
}
