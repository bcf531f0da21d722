package words_test

import (
	"errors"
	"slices"
	"testing"

	"goredis/internal/words"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		" \t\r\n":                nil,
		"SET  k\tv\r\n":          {"SET", "k", "v"},
		`"" '' "a b"`:            {"", "", "a b"},
		`"\x41\xfF\n\t\"\\\q"`:   {"A\xff\n\t\"\\q"},
		`"\x4" "\xzz"`:           {"x4", "xzz"},
		`'it\'s \n "raw"'`:       {`it's \n "raw"`},
		`key="a b" back\slash #`: {"key=a b", `back\slash`, "#"},
		"\va\vb":                 {"a\vb"},
	} {
		if got, err := words.SplitString(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v; want %q", line, got, err, want)
		}
	}
	for _, line := range []string{`"open`, `'open`, `"a"b`, `'a''b'`, `"a\"`, `"a\`, `it's`} {
		if got, err := words.SplitString(line); !errors.Is(err, words.ErrUnbalanced) {
			t.Errorf("Split(%q) = %q, %v; want ErrUnbalanced", line, got, err)
		}
	}
}

func TestJoin(t *testing.T) {
	want := `plain "" "a b" "\x00\n\xff\"\\" "it's"`
	if got := words.Join("plain", "", "a b", "\x00\n\xff\"\\", "it's"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzJoinInvertsSplit(f *testing.F) {
	f.Add(`SET "k\x00" 'v\'' a\b`)
	f.Fuzz(func(t *testing.T, line string) {
		want, _ := words.SplitString(line)
		want = append(want, line)
		if got, err := words.SplitString(words.Join(want...)); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}
