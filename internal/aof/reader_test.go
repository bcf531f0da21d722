package aof

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

const (
	firstCommand = "*2\r\n$3\r\nDEL\r\n$4\r\na\r\nb\r\n"
	twoCommands  = firstCommand + "#TS:1\r\n*2\r\n$3\r\nDEL\r\n$0\r\n\r\n"
)

func readAll(text string) (commands string, end int64, err error) {
	r := NewReader(strings.NewReader(text), 0)
	for {
		args, err := r.Next()
		if err != nil {
			return commands, r.Offset(), err
		}
		commands += fmt.Sprintf("%.5q", args)
	}
}

func TestReaderReadsAcrossRefills(t *testing.T) {
	long := fmt.Sprintf("*1\r\n$%d\r\n%s\r\n", 3*readSize, strings.Repeat("x", 3*readSize))
	got, _, err := readAll(twoCommands + long + firstCommand)
	if got != `["DEL" "a\r\nb"]["DEL" ""]["xxxxx"]["DEL" "a\r\nb"]` || !errors.Is(err, io.EOF) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEveryCutIsACutOffTail(t *testing.T) {
	for size := range len(twoCommands) {
		_, end, err := readAll(twoCommands[:size])
		if clean := int(end) == size; clean && !errors.Is(err, io.EOF) || !clean && !errors.Is(err, ErrCutOff) {
			t.Errorf("cut at %d: read to %d, %v", size, end, err)
		}
	}
}

func TestDamageIsNotACutOffTail(t *testing.T) {
	for _, damaged := range []string{
		"DEL a\r\n", "*0\r\n", "*-1\r\n", "*1\r\n$1\r\nab\r\n", "*1\r\n:1\r\n", "\x00\x00\x00", "*1\n$1\na\n",
		"*1\r\n$99999999999999999999999\r\n", "*1\r\n$900\r\nabc\r\n" + twoCommands,
	} {
		_, end, err := readAll(firstCommand + damaged)
		if errors.Is(err, io.EOF) || errors.Is(err, ErrCutOff) || int(end) != len(firstCommand) {
			t.Errorf("%q: read to %d, %v", damaged, end, err)
		}
	}
}

func TestOverlongLengthIsAnErrorWhereverItEnds(t *testing.T) {
	for _, start := range []string{"*", "*1\r\n$"} {
		for digits := maxHeader - 2; digits <= 2*maxHeader; digits++ {
			for _, rest := range []string{"", "x", "\r", "\r\n"} {
				damaged := start + strings.Repeat("0", digits) + rest
				if _, end, err := readAll(firstCommand + damaged); errors.Is(err, io.EOF) || int(end) != len(firstCommand) {
					t.Errorf("%q: read to %d, %v", damaged, end, err)
				}
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(twoCommands)
	f.Add("*00000000000000000000000")
	f.Fuzz(func(t *testing.T, text string) {
		if _, end, err := readAll(text); errors.Is(err, io.EOF) != (int(end) == len(text)) {
			t.Fatalf("read %d of %d bytes, then %v", end, len(text), err)
		}
	})
}
