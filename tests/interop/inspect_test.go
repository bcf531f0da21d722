//go:build interop

package interop

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"goredis/internal/explain"
	"goredis/internal/inspect"
	"goredis/internal/rdb"
	"goredis/internal/testkit"
	"goredis/internal/words"
)

// annotated returns the bytes that a view shows from offset on, which must leave no gap.
func annotated(t *testing.T, v explain.View, offset int) (shown []byte) {
	t.Helper()
	for _, f := range v.Fields {
		if f.Offset != offset+len(shown) {
			t.Fatalf("%s is at %d, and the field before it ends at %d", f.Name, f.Offset, offset+len(shown))
		}
		shown = append(shown, f.Bytes...)
	}
	for _, child := range v.Children {
		shown = append(shown, annotated(t, child, offset+len(shown))...)
	}
	return shown
}

func TestAnnotatedBytesAreThoseOfRedisDump(t *testing.T) {
	redis, ours := testkit.StartRedis(t, "rdbcompression", "no").Client(), testkit.Start(t).Client()
	const values = `"" a 你好 "\x00\xff" 0 127 128 -1 4095 -4097 32768 8388608 2147483648 -9223372036854775808 1.5 007 `
	long := strings.Repeat("x", 64)
	var many strings.Builder
	for i := range 300 {
		fmt.Fprint(&many, " element:", i)
	}

	for _, test := range []struct {
		commands []string
		// In the dump, so many lengths and then so many bytes come before the block.
		lengths, raw int
	}{
		{commands: []string{"RPUSH k " + values + long, "LINSERT k BEFORE a new", "LPOP k"}, lengths: 2},
		{commands: []string{"SADD k " + values + long}},
		{commands: []string{"HSET k " + values + long + " v", "HDEL k 0"}},
		{commands: []string{"HSET k a 1 b 2 c 3", "HPEXPIREAT k 9999999999999 FIELDS 1 b"}, raw: 8},
		{commands: []string{"ZADD k 1 a 1.5 b -inf c 1e100 7 3e9 " + long, "GEOADD k 2.35 48.85 Paris"}},
		{commands: []string{"SADD k 5 -3 100"}},
		{commands: []string{"SADD k 5 -3 100000"}},
		{commands: []string{"SADD k 5 -3 10000000000", "SREM k 10000000000"}},
		{commands: []string{"PFADD k" + many.String()}},
		{commands: []string{"PFADD k a b c", "PFCOUNT k"}},
		{commands: []string{"CONFIG SET hll-sparse-max-bytes 100", "PFADD k" + many.String()}},
		{commands: []string{"XADD k 5-0 a 1 b 2", "XADD k 5-1 a x b y", "XADD k 900-0 c 3", "XDEL k 5-1"}, lengths: 2, raw: 16},
	} {
		for _, command := range slices.Concat([]string{"DEL k"}, test.commands) {
			split, err := words.SplitString(command)
			testkit.Must(t, err)
			var args []any
			for _, word := range split {
				args = append(args, word)
			}
			redis.Do(args...)
			ours.Do(args...)
		}
		dump, err := rdb.OpenPayload([]byte(redis.Do("DUMP", "k").Text))
		testkit.Must(t, err)
		dump.Byte() // the type
		for range test.lengths {
			dump.Uint()
		}
		dump.Raw(test.raw)
		want := dump.String()
		testkit.Must(t, dump.Err())

		topic := []any{"INSPECT", "LAYOUT", "k"}
		if ours.Do("TYPE", "k").Text == "stream" {
			topic = []any{"INSPECT", "NODE", "k", 0}
		}
		var got []byte
		for from, more := 0, true; more; more = from != 0 {
			var report inspect.Report
			testkit.Must(t, json.Unmarshal([]byte(ours.Do(append(topic, "FROM", from, "COUNT", 1024, "JSON")...).Text), &report))
			layout := *report.Layout
			if layout.Kind == "node" { // it leaves out the listpack's header and end mark
				got, want = annotated(t, layout, 6), want[6:len(want)-1]
				break
			}
			if from != 0 { // only a dense HyperLogLog has more pages, and each repeats its header
				layout.Fields = layout.Fields[4:]
			}
			got, from = append(got, annotated(t, layout, len(got))...), layout.Next
		}
		if !bytes.Equal(got, want) || len(want) == 0 {
			t.Errorf("%.80q\n got %x\nwant %x", test.commands, got, want)
		}
	}
}
