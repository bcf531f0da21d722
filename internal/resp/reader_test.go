package resp_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"goredis/internal/resp"
)

// readAll feeds the input in pieces of the given sizes, and describes what comes out.
func readAll(input []byte, pieceSize func() int) []string {
	var (
		reader resp.Reader
		batch  resp.Batch
		got    []string
	)
	for len(input) > 0 {
		piece := slices.Clone(input[:min(len(input), pieceSize())])
		if room := reader.Room(); len(room) > 0 && len(input)%3 > 0 {
			n := copy(room, piece)
			input = input[n:]
			reader.Feed(room[:n])
		} else {
			input = input[len(piece):]
			reader.Feed(piece)
		}
		for more := true; more; more = batch.Len() > 0 {
			err := reader.Next(&batch, 3)
			for i := range batch.Len() {
				got = append(got, fmt.Sprintf("%q", batch.Args(i)))
			}
			if err != nil {
				return append(got, err.Error())
			}
		}
		clear(piece) // the loop reuses its read buffer
	}
	return got
}

func every(n int) func() int { return func() int { return n } }

func TestRequestsAndErrors(t *testing.T) {
	const failed = "ERR Protocol error: "
	for input, want := range map[string]string{
		"*2\r\n$3\r\nGET\r\n$0\r\n\r\n":       `["GET" ""]`,
		"*0\r\n*-5\r\n\r\n \nPING\n":          `["PING"]`,
		"SET a \"b c\"\r\n*1\r\n$1\r\nx\r\n":  `["SET" "a" "b c"]; ["x"]`,
		"PING\r\nSET a \"b\r\n":               `["PING"]; ` + failed + "unbalanced quotes in request",
		"*x\r\n":                              failed + "invalid multibulk length",
		"*01\r\n$1\r\na\r\n":                  failed + "invalid multibulk length",
		"*3000000000\r\n":                     failed + "invalid multibulk length",
		"*1\r\nfoo\r\n":                       failed + "expected '$', got 'f'",
		"*1\r\n$-1\r\n":                       failed + "invalid bulk length",
		"*1\r\n$536870913\r\n":                failed + "invalid bulk length",
		"*" + strings.Repeat("1", 70000):      failed + "too big mbulk count string",
		"*1\r\n" + strings.Repeat("$", 70000): failed + "too big bulk count string",
		strings.Repeat("a", 70000):            failed + "too big inline request",
	} {
		for _, size := range []int{1, 2, 7, 1 << 20} {
			if got := strings.Join(readAll([]byte(input), every(size+len(input)/100)), "; "); got != want {
				t.Errorf("%.40q in pieces of %d: got %s, want %s", input, size, got, want)
			}
		}
	}
}

func TestCutsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var input []byte
	var want []string
	for range 1500 {
		args := make([][]byte, 1+random.IntN(1<<random.IntN(5)))
		for i := range args {
			args[i] = bytes.Repeat([]byte("\r\n$*"), 40000)[:random.IntN(1<<random.IntN(random.IntN(17)+1))]
		}
		input, want = resp.AppendCommand(input, args...), append(want, fmt.Sprintf("%q", args))
	}
	for _, most := range []int{3, 300, 70000} {
		if got := readAll(input, func() int { return 1 + random.IntN(most) }); !slices.Equal(got, want) {
			t.Errorf("pieces of up to %d bytes gave other requests", most)
		}
	}
}

func TestBigRequestsReuseTheirBuffersSafely(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var input []byte
	var want []string
	for i := range 60 {
		args := make([][]byte, 1+random.IntN(3))
		for j := range args {
			args[j] = bytes.Repeat([]byte{byte('a' + (i+j)%26)}, []int{1, 5, 40_000, 300_000}[random.IntN(4)])
		}
		input, want = resp.AppendCommand(input, args...), append(want, fmt.Sprintf("%q", args))
	}
	for _, size := range []int{65536, 1 << 20} {
		if !slices.Equal(readAll(input, every(size)), want) {
			t.Errorf("pieces of %d bytes gave other requests", size)
		}
	}
}

func TestAnAnnouncedLengthReservesNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	readAll([]byte("*2000000000\r\n$536870912\r\nsome bytes"), every(5))
	runtime.ReadMemStats(&after)
	if grown := after.TotalAlloc - before.TotalAlloc; grown > 1<<20 {
		t.Errorf("%d bytes were allocated", grown)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("*2\r\n$3\r\nGET\r\n$12\r\nhello world!\r\nSET 'a' \"\\x41\"\n"), uint8(3))
	f.Fuzz(func(t *testing.T, input []byte, size uint8) {
		input = input[:min(len(input), 60000)] // the limit on a line is checked between reads
		if whole, cut := readAll(input, every(len(input))), readAll(input, every(1+int(size))); !slices.Equal(whole, cut) {
			t.Fatalf("whole: %q\ncut: %q", whole, cut)
		}
	})
}
