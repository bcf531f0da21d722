package glob

import (
	"bytes"
	"testing"
)

var cases = []struct {
	pattern, s  string
	exact, fold bool
}{
	{"", "", true, true},
	{"", "a", false, false},
	{"*", "", false, false},
	{"*", "a", true, true},
	{"a**", "a", true, true},
	{"a*?", "a", false, false},
	{"h?llo", "HELLO", false, true},
	{"*ab*c", "aabbc", true, true},
	{"*ab*c", "aabbcd", false, false},
	{"[a-c]", "B", false, true},
	{"[c-a]", "b", true, true},
	{"[^a-c]", "B", true, false},
	{"[]", "]", false, false},
	{"[^]", "x", true, true},
	{"[ab", "b", true, true},
	{"[", "[", false, false},
	{"[a-]", "_", true, true},
	{"[a-", "-", true, true},
	{`[\]]`, "]", true, true},
	{`[\a]`, "A", false, false},
	{`\a`, "A", false, true},
	{`\*`, "a", false, false},
	{`a\`, `a\`, true, true},
	{"[a-\xff]", "0", true, true},
}

func TestMatch(t *testing.T) {
	for _, c := range cases {
		pattern, s := []byte(c.pattern), []byte(c.s)
		if exact, fold := Match(pattern, s), MatchFold(pattern, s); exact != c.exact || fold != c.fold {
			t.Errorf("%q against %q: Match %v, MatchFold %v; want %v, %v", pattern, s, exact, fold, c.exact, c.fold)
		}
	}
}

func TestOnlyALoneStarSelectsTheEmptyName(t *testing.T) {
	if !Selects([]byte("*"), nil) || Selects([]byte("**"), nil) {
		t.Error("want * to select the empty name, and ** not to")
	}
}

func TestManyStarsFinish(t *testing.T) {
	pattern := append(bytes.Repeat([]byte("a*"), 500), 'b')
	if Match(pattern, bytes.Repeat([]byte("a"), 5000)) {
		t.Error("matched a string without the final b")
	}
}

// matchEverySplit tries every length for every star.
func matchEverySplit(pattern, s []byte, fold bool) bool {
	switch {
	case len(pattern) == 0:
		return len(s) == 0
	case pattern[0] == '*':
		return matchEverySplit(pattern[1:], s, fold) || len(s) > 0 && matchEverySplit(pattern, s[1:], fold)
	case len(s) == 0:
		return false
	}
	width, ok := matchToken(pattern, s[0], fold)
	return ok && matchEverySplit(pattern[width:], s[1:], fold)
}

func FuzzMatch(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.pattern), []byte(c.s), c.fold)
	}
	f.Fuzz(func(t *testing.T, pattern, s []byte, fold bool) {
		got := match(pattern, s, fold)
		if len(s) == 0 || len(s) > 16 || bytes.Count(pattern, []byte("*")) > 5 {
			return
		}
		if want := matchEverySplit(pattern, s, fold); got != want {
			t.Errorf("%q against %q: got %v, want %v", pattern, s, got, want)
		}
	})
}
