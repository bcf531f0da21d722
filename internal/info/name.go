package info

import "strings"

// SafeName returns text that a user chose, in a form that can be part of a field's name.
func SafeName(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || r == ':' || r == '#' {
			return '_'
		}
		return r
	}, text)
}
