package resp_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"goredis/internal/resp"
)

func output(w *resp.Writer) string { return string(bytes.Join(w.Take(nil), nil)) }

func TestBothProtocols(t *testing.T) {
	for isRESP3, want := range map[bool]string{
		false: "*2\r\n$2\r\n-7\r\n$3\r\n1.5\r\n*1\r\n$-1\r\n:1\r\n$2\r\nhi\r\n-ERR two  lines\r\n",
		true:  "%1\r\n$2\r\n-7\r\n,1.5\r\n~1\r\n_\r\n#t\r\n=6\r\ntxt:hi\r\n-ERR two  lines\r\n",
	} {
		w := &resp.Writer{RESP3: isRESP3}
		pairs := w.Begin(resp.Map)
		w.BulkInt(-7)
		w.Double(1.5)
		w.End(pairs, 1)
		w.Set(1)
		w.Null()
		w.Bool(true)
		w.Verbatim("txt", []byte("hi"))
		w.Error(errors.New("two\r\nlines"))
		if got := output(w); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLateSizesAcrossChunks(t *testing.T) {
	for size := 32700; size < 32800; size++ {
		var w resp.Writer
		text := []byte(strings.Repeat("x", size))
		w.Raw(text)
		outer := w.Begin(resp.Array)
		inner := w.Begin(resp.Array)
		w.Bulk(text)
		w.End(inner, 1)
		w.End(outer, 1)
		length := w.Len()
		if got, want := output(&w), string(text)+"*1\r\n"+string(resp.AppendCommand(nil, text)); got != want || length != len(want) {
			t.Fatalf("wrong output after %d bytes", size)
		}
	}
}

func TestOutputPastTheLimitIsDropped(t *testing.T) {
	var w resp.Writer
	w.Limit = 100000
	open := w.Begin(resp.Array)
	for range 100000 {
		w.BulkString("element")
	}
	w.End(open, 100000)
	if !w.Overflowed() || w.Len() > w.Limit {
		t.Errorf("overflowed: %v, with %d bytes kept", w.Overflowed(), w.Len())
	}
}

func TestHeadersOfEveryWidth(t *testing.T) {
	for n := int64(-20); n < 11000; n++ {
		if got, want := string(resp.AppendHeader(nil, ':', n)), fmt.Sprintf(":%d\r\n", n); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
