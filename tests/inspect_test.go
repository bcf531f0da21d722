package tests

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/explain"
	"goredis/internal/inspect"
	"goredis/internal/testkit"
)

func inspectJSON(t *testing.T, c *testkit.Client, args ...any) (report inspect.Report) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(c.Do(slices.Concat([]any{"INSPECT"}, args, []any{"JSON"})...).Text), &report))
	return report
}

// repeat runs a script's statement for each i from 1 to n.
func repeat(c *testkit.Client, n int, statement string) {
	c.Do("EVAL", fmt.Sprintf("for i = 1, %d do redis.call(%s) end", n, statement), 0)
}

// addEveryForm makes a key of each form, named after it.
func addEveryForm(c *testkit.Client) (keys []string) {
	c.Do("CONFIG", "SET", "list-max-listpack-size", 8, "list-compress-depth", 1)
	for _, k := range []struct {
		key      string
		count    int
		commands string
	}{
		{"int", 1, `"set", KEY, 12`},
		{"embstr", 1, `"set", KEY, "text"`},
		{"inline raw", 1, `"set", KEY, ("x"):rep(100)`},
		{"raw sds", 500, `"append", KEY, "0123456789"`},
		{"sparse HyperLogLog", 100, `"pfadd", KEY, i`},
		{"dense HyperLogLog", 3000, `"pfadd", KEY, i`},
		{"listpack/list", 8, `"rpush", KEY, i`},
		{"quicklist", 500, `"rpush", KEY, ("x"):rep(50) .. i`},
		{"16-bit intset", 100, `"sadd", KEY, i`},
		{"listpack/set", 100, `"sadd", KEY, "m" .. i`},
		{"hashtable/set", 260, `"sadd", KEY, "m" .. i`},
		{"listpack/hash", 100, `"hset", KEY, i, "v"`},
		{"listpackex", 3, `"hsetex", KEY, "ex", 9999, "fields", 1, i, "v"`},
		{"hashtable/hash", 520, `"hset", KEY, i, "v"`},
		{"listpack/zset", 100, `"zadd", KEY, i / 2, "m" .. i`},
		{"skiplist", 300, `"zadd", KEY, i, "m" .. i`},
		{"stream", 950, `"xadd", KEY, i .. "-0", "f", i`},
	} {
		repeat(c, k.count, strings.ReplaceAll(k.commands, "KEY", strconv.Quote(k.key)))
		keys = append(keys, k.key)
	}
	c.Do("XGROUP", "CREATE", "stream", "group", 0)
	c.Do("XREADGROUP", "GROUP", "group", "reader", "COUNT", 40, "STREAMS", "stream", ">")
	return keys
}

func TestInspectNamesTheFormAndAddsUpToMemoryUsage(t *testing.T) {
	c := testkit.Start(t).Client()
	for _, key := range addEveryForm(c) {
		report := inspectJSON(t, c, "KEY", key)
		if form, _, _ := strings.Cut(key, "/"); report.Why.Form != form || report.Encoding != c.Do("OBJECT", "ENCODING", key).Text {
			t.Errorf("%s is %s, %s", key, report.Encoding, report.Why.Form)
		}
		exact := inspectJSON(t, c, "MEMORY", key, "SAMPLES", 0).Memory
		if report.Memory.Total() != c.Do("MEMORY", "USAGE", key).Int() || exact.Total() != c.Do("MEMORY", "USAGE", key, "SAMPLES", 0).Int() ||
			exact.Payload <= 0 || exact.Headers <= 0 || exact.Slack < 0 {
			t.Errorf("%s has the memory %+v, or exactly %+v", key, report.Memory, exact)
		}
	}
}

func TestInspectChangesNothing(t *testing.T) {
	c := testkit.Start(t, "enable-debug-command", "yes", "activerehashing", "no").Client()
	c.Do("DEBUG", "SET-ACTIVE-EXPIRE", 0)
	keys := addEveryForm(c)
	c.Do("RESTORE", "idle", 0, c.Do("DUMP", "int").Text, "IDLETIME", 1000)
	c.Do("SET", "due", "v", "PX", 1)
	testkit.Eventually(t, "the key is due", func() bool { return c.Do("INSPECT", "WHY", "due").Null })

	state := func() string {
		layouts := []any{inspectJSON(t, c, "DB").Layout}
		for _, key := range keys {
			report := inspectJSON(t, c, "KEY", key)
			layouts = append(layouts, report.Layout, *report.Memory)
		}
		return fmt.Sprintln(layouts, c.Info("keyspace_hits"), c.Info("keyspace_misses"), c.Info("rdb_changes_since_last_save"))
	}
	before := state()
	if inspectJSON(t, c, "LAYOUT", "hashtable/set").Layout.Fact("rehash-index") == "" {
		t.Fatal("the set is not being rehashed")
	}
	for range 3 {
		for _, key := range append(keys, "idle", "due", "none") {
			for _, args := range [][]any{{"KEY", key, "FROM", 30}, {"NODE", key, 3}, {"BITS", key}, {"GEO", key, "m7"}, {"SEARCH", key, "m7"}, {"SEARCH", key, 500}} {
				c.Send(append([]any{"INSPECT"}, args...)...)
				c.Receive()
			}
		}
	}
	if state() != before {
		t.Error("a layout or a counter has changed")
	}
	if idle, size := c.Do("OBJECT", "IDLETIME", "idle").Int(), c.Do("DBSIZE").Int(); idle < 1000 || size != len(keys)+2 {
		t.Errorf("the idle time is %d, and there are %d keys", idle, size)
	}
}

func TestInspectGaugesForetellTheConversion(t *testing.T) {
	c := testkit.Start(t, "list-max-listpack-size", "9", "set-max-intset-entries", "9", "hash-max-listpack-entries", "9",
		"set-max-listpack-entries", "12", "zset-max-listpack-entries", "9").Client()
	for _, add := range []string{"RPUSH k %d", "SADD k %d", "SADD k m%d", "HSET k %d v", "ZADD k 1 %d"} {
		c.Do("DEL", "k")
		grow := func(i int) *explain.Why {
			var args []any
			for word := range strings.FieldsSeq(fmt.Sprintf(add, i)) {
				args = append(args, word)
			}
			c.Do(args...)
			return inspectJSON(t, c, "WHY", "k").Why
		}
		first := grow(0)
		gauge := first.Gauges[0]
		for i := 1; i <= gauge.Limit-gauge.Used; i++ {
			if why := grow(i); why.Form != first.Form {
				t.Errorf("%s: converted early, at %d", add, i)
			}
		}
		if why := grow(100); why.Form == first.Form || !strings.Contains(why.Reason, gauge.Setting) {
			t.Errorf("%s: past %s it is a %s, because: %s", add, gauge.Setting, why.Form, why.Reason)
		}
	}
}

func countKind(v explain.View, kind string) (n int) {
	for _, child := range v.Children {
		if child.Kind == kind {
			n++
		} else {
			n += countKind(child, kind)
		}
	}
	return n
}

func TestInspectPagesCoverEveryPart(t *testing.T) {
	c := testkit.Start(t).Client()
	addEveryForm(c)
	for _, test := range []struct {
		args []any
		kind string
		want int
	}{
		{[]any{"LAYOUT", "listpack/hash"}, "entry", 200},
		{[]any{"LAYOUT", "hashtable/set"}, "node", 260},
		{[]any{"LAYOUT", "skiplist"}, "node", 300},
		{[]any{"LAYOUT", "quicklist"}, "node", 63},
		{[]any{"NODE", "quicklist", 40}, "entry", 8},
		{[]any{"LAYOUT", "stream"}, "node", 10},
		{[]any{"LAYOUT", "stream"}, "group", 1},
		{[]any{"NODE", "stream", 9}, "entry", 50},
	} {
		seen := 0
		for from, more := 0, true; more; more = from != 0 {
			layout := inspectJSON(t, c, append(test.args, "FROM", from, "COUNT", 7)...).Layout
			seen, from = seen+countKind(*layout, test.kind), layout.Next
		}
		if seen != test.want {
			t.Errorf("%v: the pages have %d of %s, want %d", test.args, seen, test.kind, test.want)
		}
	}
	if node := inspectJSON(t, c, "NODE", "quicklist", 40).Layout; node.Fact("compressed") == "" || !strings.Contains(node.String(), `x321"`) {
		t.Errorf("node 40 is\n%s", node)
	}
	for rank := range 300 {
		if got := inspectJSON(t, c, "SEARCH", "skiplist", fmt.Sprint("m", rank+1), "COUNT", 1).Search.Fact("rank"); got != strconv.Itoa(rank) {
			t.Errorf("the search for rank %d adds up to %s", rank, got)
		}
	}
	if search := inspectJSON(t, c, "SEARCH", "stream", "250-7").Search; search.Label != "201-0" {
		t.Errorf("the search for 250-7 is\n%s", search)
	}
}

func TestInspectRefusesBadRequests(t *testing.T) {
	c := testkit.Start(t).Client()
	keys := addEveryForm(c)
	for command, want := range map[string]string{
		"KEY none":                        "nil",
		"KEY int COUNT 1025":              "-ERR COUNT must be from 1 to 1024",
		"KEY int FROM -1":                 "-ERR value is out of range, must be positive",
		"KEY int FROM":                    "-ERR syntax error",
		"WHY int FROM 1":                  "-ERR syntax error",
		"BITS stream":                     "-WRONGTYPE Operation against a key holding the wrong kind of value",
		"GEO skiplist nobody":             "-ERR no such member",
		"SEARCH int 1":                    "-ERR only a skiplist or a stream has a search to trace",
		"SEARCH stream 1-x":               "-ERR a stream is searched for an ID, such as 1700000000000-0",
		"NODE quicklist 63":               "-ERR no such node: only a quicklist or a stream has nodes, counted from 0",
		"NODE stream 9223372036854775807": "-ERR no such node: only a quicklist or a stream has nodes, counted from 0",
		"NODE stream -1":                  "-ERR no such node: only a quicklist or a stream has nodes, counted from 0",
	} {
		c.Expect("INSPECT "+command, want)
	}

	c.Do("SET", "broken", "HYLL\x01"+strings.Repeat("\x7f", 40))
	c.Do("ZADD", "odd", "inf", "a", -1.5, "b", 1e300, "c")
	for _, key := range append(keys, "broken") {
		c.Do("INSPECT", "KEY", key, "FROM", "9223372036854775807", "COUNT", inspect.MaxCount)
		c.Do("INSPECT", "KEY", key, "COUNT", inspect.MaxCount)
	}
	for _, member := range []string{"a", "b", "c"} {
		c.Do("INSPECT", "GEO", "odd", member)
	}
}

func TestInspectObeysTheKeysACL(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Do("MSET", "mine", "1", "secret", "hidden value")
	c.Do("ACL", "SETUSER", "learner", "on", "nopass", "+@read", "~mine", "%W~secret")
	c.Do("AUTH", "learner", "any")
	c.Do("INSPECT", "KEY", "mine")
	for _, command := range []string{"KEY secret", "WHY secret", "MEMORY secret", "LAYOUT secret", "BITS secret", "NODE secret 0", "GEO secret m", "SEARCH secret m"} {
		c.Expect("INSPECT "+command, "-NOPERM No permissions to access a key")
	}
	if table := c.Do("INSPECT", "DB", "JSON").Text; strings.Contains(table, "hidden") {
		t.Errorf("the database's table shows a value: %s", table)
	}
}
