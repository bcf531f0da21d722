package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goredis/internal/wire"
)

func readText(t *testing.T, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestWriteReplacesOnlyRecordedLines(t *testing.T) {
	f, err := readText(t, "A comment.\n\n# one\n2& BLPOP q 0\n> RPUSH q 'a b'\n  7\n  resp3: 8\n  aof: itself\n2<\n")
	if err != nil {
		t.Fatal(err)
	}
	steps := f.Cases[0].Steps
	if got, want := steps[1].Recorded, (Outcome{RESP2: "7", RESP3: "8", Effects: "itself"}); got != want {
		t.Errorf("read %+v, want %+v", got, want)
	}
	steps[1].Recorded = Outcome{RESP2: "1", RESP3: "1", Events: "rpush q"}
	if err := f.Write(); err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(f.Path)
	if want := "A comment.\n\n# one\n2& BLPOP q 0\n> RPUSH q 'a b'\n  1\n  events: rpush q\n2<\n"; err != nil || string(got) != want {
		t.Errorf("wrote %q, %v; want %q", got, err, want)
	}
}

func TestReadRefusesStrayLines(t *testing.T) {
	for _, text := range []string{"> PING\n", "# a\n  +OK\n", "# a\n> SET \"k\n", "# a\n> \n"} {
		if _, err := readText(t, text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSortItemsKeepsPairsTogether(t *testing.T) {
	v := wire.Value{Kind: '%'}
	for text := range strings.FieldsSeq("b 1 a 2") {
		v.Items = append(v.Items, wire.Value{Kind: '+', Text: text})
	}
	sortItems(v)
	if got, want := v.String(), "{+a: +2, +b: +1}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDescribeHidesOnlyWhatVaries(t *testing.T) {
	w := &watcher{db: "0", script: "> SET k v EXAT 4102444800\n"}
	for _, c := range []struct {
		mode         byte
		logged, want string
	}{
		{exact, "spop s", "itself"},
		{exact, "set k v PXAT 4102444800000", "SET k v PXAT 4102444800000"},
		{exact, "XADD s 1798000000123-4 n 1798000000", "XADD s <clock> n 1798000000"},
		{exact, "ZADD places 3479099956230698 m", "ZADD places 3479099956230698 m"},
		{anyOrder, "SREM s b a", "SREM s a b"},
		{anyValue, "SREM s b a", "SREM s ..."},
	} {
		if got := w.describe(strings.Fields(c.logged), &Step{mode: c.mode, args: []string{"SPOP", "s"}}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.logged, got, c.want)
		}
	}
}
