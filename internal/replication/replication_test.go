package replication

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"goredis/internal/chunk"
)

func TestBufferHoldsWhatFollowsTheTrim(t *testing.T) {
	const base = 12345
	source := rand.NewChaCha8([32]byte{})
	random, b := rand.New(source), buffer{start: base, end: base}
	var model []byte
	for kept := int64(base); len(model) < 4<<20; {
		data := make([]byte, []int{1, 100, chunk.Size, chunk.Size - b.len()%chunk.Size, 3 * chunk.Size}[random.IntN(5)])
		_, _ = source.Read(data)
		b.append(data)
		model = append(model, data...)
		kept = min(kept+random.Int64N(3*chunk.Size), b.end)
		b.trim(kept)

		var got []byte
		for at := kept; at < b.end; at = kept + int64(len(got)) {
			got = append(got, b.after(at)...)
		}
		if !bytes.Equal(got, model[kept-base:]) || b.memory() >= len(got)+2*chunk.Size {
			t.Fatalf("from %d to %d it has %d bytes in %d, or wrong ones", kept, b.end, len(got), b.memory())
		}
	}
}

func TestWhichHistoriesContinue(t *testing.T) {
	var h history
	h.restart("old", 100, true)
	h.append(make([]byte, 50))
	h.branch("new")
	h.append(make([]byte, 50))
	for _, c := range []struct {
		id     string
		offset int64
		want   bool
	}{
		{"new", 100, true}, {"NEW", 200, true}, {"new", 99, false}, {"new", 201, false},
		{"old", 150, true}, {"old", 151, false}, {"other", 150, false},
	} {
		if h.continues(c.id, c.offset) != c.want {
			t.Errorf("%s at %d: want %v", c.id, c.offset, c.want)
		}
	}
	if h.restart("new", 0, false); h.continues("new", 0) {
		t.Error("a history that is not recorded continues")
	}
}

// inPieces gives a text out size bytes at a time.
func inPieces(text string, size int) io.Reader {
	var pieces []io.Reader
	for piece := range slices.Chunk([]byte(text), size) {
		pieces = append(pieces, bytes.NewReader(piece))
	}
	return io.MultiReader(pieces...)
}

func TestAMarkIsFoundWhereverReadsEnd(t *testing.T) {
	// Its ends differ, or the file's last near miss and the mark's first byte would spell it early.
	const mark = "0123456789abcdef0123456789abcdef01234567"
	file := strings.Repeat("x"+mark[:idLength-1], 3)
	for size := 1; size <= len(file)+idLength; size++ {
		got, err := io.ReadAll(&markedReader{bufio.NewReader(inPieces(file+mark, size)), mark})
		if err != nil || string(got) != file {
			t.Fatalf("in pieces of %d: %q, %v", size, got, err)
		}
	}
}

func TestATransactionSettlesAsAWhole(t *testing.T) {
	set := string(encode("SET", "k", "v"))
	transaction := string(encode("MULTI")) + set + string(encode("exec"))
	stream, first, second := set+transaction+"\n"+set, int64(len(set)), int64(len(set+transaction))
	want := []int64{first, first, first, second, int64(len(stream))}
	for size := 1; size <= len(stream); size++ {
		var (
			parser  streamParser
			d       delivery
			raw     string
			settled []int64
		)
		for input := inPieces(stream, size); d.err == nil; {
			parser.fill(&d, input)
			raw, settled = raw+string(d.raw), append(settled, d.settled...)
		}
		if raw != stream || !slices.Equal(settled, want) || !errors.Is(d.err, io.EOF) {
			t.Fatalf("in pieces of %d: %v, want %v: %v", size, settled, want, d.err)
		}
	}
}
