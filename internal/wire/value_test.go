package wire

import (
	"bufio"
	"strings"
	"testing"
)

func read(text string) (Value, error) { return Read(bufio.NewReader(strings.NewReader(text))) }

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		reply    string
		protocol int
		want     string
	}{
		{"*4\r\n+OK\r\n:1\r\n$2\r\n1\n\r\n-ERR no\r\n", 2, `[+OK, 1, "1\n", -ERR no]`},
		{"%2\r\n+a\r\n~1\r\n,1.5\r\n+b\r\n=5\r\ntxt:x\r\n", 3, `{+a: ~[,1.5], +b: ="txt:x"}`},
		{"*3\r\n$-1\r\n*-1\r\n_\r\n", 0, "[nil, nil, nil]"},
		{"*3\r\n$-1\r\n*-1\r\n_\r\n", 2, "[nil, *-1, _]"},
		{"*3\r\n$-1\r\n*-1\r\n_\r\n", 3, "[$-1, *-1, nil]"},
		{"-ERR ends in a space \r\n", 2, `-"ERR ends in a space "`},
	} {
		if v, err := read(c.reply); err != nil || v.Format(c.protocol) != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.reply, v.Format(c.protocol), err, c.want)
		}
	}
}

func TestReadRefusesBadFraming(t *testing.T) {
	for _, reply := range []string{"+OK\n", "\r\n", "x\r\n", "$01\r\na\r\n", "$1\r\nab\r\n", "*2\r\n:1\r\n", "%-1\r\n"} {
		if v, err := read(reply); err == nil {
			t.Errorf("%q was read as %s", reply, v)
		}
	}
}
