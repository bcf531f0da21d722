package scripting

import (
	"slices"
	"strings"

	"goredis/internal/resp"
	"goredis/internal/words"
)

// Flags are what a script or function declares about itself.
type Flags uint8

// The flags. Those for clusters are accepted and have no effect.
const (
	noWrites Flags = 1 << iota
	allowOOM
	allowStale
	_ // no-cluster
	_ // allow-cross-slot-keys
	// undeclared marks a script with no #! line, which is judged call by call.
	undeclared
)

func flagNames() []string {
	return []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}
}

// Names returns the flags' names.
func (f Flags) Names() []string {
	var names []string
	for bit, name := range flagNames() {
		if f&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// add sets the named flag, and reports whether there is one.
func (f *Flags) add(name string) bool {
	bit := slices.Index(flagNames(), name)
	if bit >= 0 {
		*f |= 1 << bit
	}
	return bit >= 0
}

// splitShebang returns the words of the #! line that source starts with, or none
// if they are malformed. The code keeps the line's end, so lines keep their numbers.
func splitShebang(source string) (header []string, code string) {
	end := strings.IndexByte(source, '\n')
	if end < 0 {
		return nil, ""
	}
	header, _ = words.SplitString(source[:end])
	return header, source[end:]
}

// parseScript separates a script's flags from its code.
func parseScript(source string) (flags Flags, code string, err error) {
	if !strings.HasPrefix(source, "#!") {
		return undeclared, source, nil
	}
	header, code := splitShebang(source)
	switch {
	case code == "":
		return 0, "", resp.Error("ERR Invalid script shebang")
	case len(header) == 0:
		return 0, "", resp.Error("ERR Invalid engine in script shebang")
	case header[0] != "#!lua":
		return 0, "", resp.Error("ERR Unexpected engine in script shebang: " + header[0])
	}
	for _, option := range header[1:] {
		list, ok := strings.CutPrefix(option, "flags=")
		if !ok {
			return 0, "", resp.Error("ERR Unknown lua shebang option: " + option)
		}
		for name := range strings.SplitSeq(list, ",") {
			if list != "" && !flags.add(name) {
				return 0, "", resp.Error("ERR Unexpected flag in script shebang: " + name)
			}
		}
	}
	return flags, code, nil
}

// parseLibrary separates a library's name from its code.
func parseLibrary(source string) (name, code string, err error) {
	if !strings.HasPrefix(source, "#!") {
		return "", "", resp.Error("ERR Missing library metadata")
	}
	header, code := splitShebang(source)
	if len(header) == 0 {
		return "", "", resp.Error("ERR Invalid library metadata")
	}
	for i, option := range header[1:] {
		key, value, found := strings.Cut(option, "=")
		switch {
		case !found || !strings.EqualFold(key, "name"):
			return "", "", resp.Error("ERR Invalid metadata value given: " + option)
		case i > 0:
			return "", "", resp.Error("ERR Invalid metadata value, name argument was given multiple times")
		}
		name = value
	}
	switch engine := header[0][len("#!"):]; {
	case len(header) == 1:
		return "", "", resp.Error("ERR Library name was not given")
	case !isValidName(name):
		return "", "", errInvalidName
	case !strings.EqualFold(engine, "lua"):
		return "", "", resp.Error("ERR Engine '" + engine + "' not found")
	}
	return name, code, nil
}

const errInvalidName = resp.Error(
	"ERR Library names can only contain letters, numbers, or underscores(_) and must be at least one character long")

func isValidName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}

// LibraryName returns the name that a library's source declares.
func LibraryName(source []byte) (string, error) {
	name, _, err := parseLibrary(string(source))
	return name, err
}
