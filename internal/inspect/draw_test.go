package inspect

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"

	"goredis/dict"
	"goredis/internal/explain"
	"goredis/listpack"
	"goredis/object"
	"goredis/zmalloc"
	"goredis/zmalloc/zmalloctest"
)

func ExampleReport_Draw() {
	heap := zmalloc.New()
	defer heap.Close()
	board := object.NewSortedSet(object.NewEnv(dict.NewSeededEnv(heap, 21)), 1000, 0)
	for i, name := range []string{"ada", "bob", "cy", "dee", "eve", "fay"} {
		board.Add([]byte(name), float64(10*i), object.AddOptions{})
	}
	layout := board.Explain(explain.Page{})
	report := Report{Key: `"board"`, Type: "zset", Encoding: board.Encoding(), Layout: &layout}
	fmt.Println(strings.Join(report.Draw(Style{Width: 80}), "\n"))
	// Output:
	// "board"  zset, skiplist
	//
	// Layout
	//   skiplist length=6 levels=3 dict-buckets=1024
	//     rank L0 L1 L2  score and member
	//           1  1  5  head
	//        0  1  4  |  0 "ada"
	//        1  1  |  |  10 "bob"
	//        2  1  |  |  20 "cy"
	//        3  1  |  |  30 "dee"
	//        4  1  -  -  40 "eve"
	//        5  -  |  |  50 "fay"
}

func TestDrawingFitsTheWidthAndHoldsOnlyText(t *testing.T) {
	lp := listpack.New(zmalloctest.Heap(t))
	lp.Append(listpack.Text([]byte(strings.Repeat("你好", 40))), listpack.Text([]byte("\x1b[2J\r\n\u202e\xff")))
	defer lp.Free()
	layout := lp.Explain(explain.Page{})
	report := Report{
		Key: "sent raw by some server\x1b]0;title\a", Layout: &layout, Memory: &explain.Memory{Payload: 1, Headers: 2},
		Why: &explain.Why{Reason: strings.Repeat("word ", 50), Gauges: []explain.Gauge{{Used: 5}, {Used: 1, Limit: 1 << 62}}},
	}
	colors := regexp.MustCompile("\x1b\\[[0-9]+m")
	for width := minWidth; width < 140; width++ {
		plain := report.Draw(Style{Width: width})
		for _, line := range plain {
			if uniseg.StringWidth(line) > width || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Fatalf("at width %d there is the line %q", width, line)
			}
		}
		colored := strings.Join(report.Draw(Style{Width: width, Color: true}), "\n")
		stripped := strings.Fields(colors.ReplaceAllString(colored, ""))
		if !colors.MatchString(colored) || strings.Join(stripped, " ") != strings.Join(strings.Fields(strings.Join(plain, " ")), " ") {
			t.Fatalf("at width %d colour changes the text:\n%s", width, colored)
		}
	}
}
