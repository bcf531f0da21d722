package aof

import (
	"slices"
	"strings"
	"testing"

	"goredis/internal/disk"
	"goredis/internal/disk/disktest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestManifestRoundTrip(t *testing.T) {
	const text = "file \"a b.2.base.rdb\" seq 2 type b\nfile a.5.incr.aof seq 5 type i\n# goredis-dump dump.rdb 9-ab -1\n"
	withExtras := "# a comment\n" + strings.Replace(text, "type i", "type i startoffset 0 endoffset 7", 1)
	if got := string(must(parseManifest(withExtras)).encode()); got != text {
		t.Errorf("got %q", got)
	}
}

func TestBadManifests(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "no files",
		"file a seq 1 type h\n":    "no files",
		"file a seq 1\n":           "line 1: expected",
		"file a seq -1 type i\n":   "line 1: expected",
		"file ../a seq 1 type i\n": "not a plain file name",
		"file .. seq 1 type i\n":   "not a plain file name",
		"file a seq 1 type b\nfile b seq 2 type b\n": "line 2: a second base",
		"file a seq 2 type i\nfile b seq 1 type i\n": "out of order",
		"file a seq 1 type i\nfile a seq 2 type i\n": "listed twice",
	} {
		if _, err := parseManifest(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestRewriteReplacesOnlyListedFiles(t *testing.T) {
	files := disktest.New()
	must(disk.Replace(files, "/d/a.1.incr.aof", []byte("someone's data")))
	folder := must(OpenFolder(files, "/d", "a"))
	if !folder.HasStrays() {
		t.Error("the stray increment went unnoticed")
	}
	for _, mode := range []Mode{Restart, Continue, Continue} {
		if _, err := must(folder.BeginRewrite(mode)).Commit(nil, false); err != nil {
			t.Fatal(err)
		}
		if err := folder.DeleteHistory(); err != nil {
			t.Fatal(err)
		}
	}
	files = files.AfterPowerLoss()
	if got := must(OpenFolder(files, "/d", "a")).Paths(); !slices.Equal(got, []string{"/d/a.3.base.rdb", "/d/a.4.incr.aof"}) {
		t.Errorf("the manifest lists %q", got)
	}
	if got := must(files.List("/d")); !slices.Equal(got, []string{"a.1.incr.aof", "a.3.base.rdb", "a.4.incr.aof", "a.manifest"}) {
		t.Errorf("the folder holds %q", got)
	}
}
