//go:build interop

package interop

import (
	"fmt"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func TestRedisCLIPrintsWhatItDoesForRedis(t *testing.T) {
	const session = `SET greeting "hello\x00 world"
GET greeting
GET absent
INCR greeting
RPUSH queue a b c
LRANGE queue 0 -1
HSET cart tea 2
HGETALL cart
ZADD board 1.5 a
ZRANGE board 0 -1 WITHSCORES
SADD ids 3 1 2
SMEMBERS ids
SELECT 2
DBSIZE
NOSUCH thing
`
	for _, flags := range []string{"--no-raw", "--no-raw -3", "--json"} {
		got := runClient(t, "redis-cli", testkit.StartBinary(t), session, strings.Fields(flags)...)
		want := runClient(t, "redis-cli", testkit.StartRedis(t), session, strings.Fields(flags)...)
		if got != want {
			t.Errorf("with %s, got\n%s\nwant\n%s", flags, got, want)
		}
	}
}

func TestRedisCLIPipeAndScan(t *testing.T) {
	const keys = 5000
	var commands strings.Builder
	for i := range keys {
		fmt.Fprintf(&commands, "SET user:%d %[1]d\r\nSET other:%[1]d x\r\n", i)
	}
	server := testkit.StartBinary(t)
	if out := runClient(t, "redis-cli", server, commands.String(), "--pipe"); !strings.Contains(out, fmt.Sprint("errors: 0, replies: ", 2*keys)) {
		t.Errorf("--pipe printed %s", out)
	}
	found := map[string]bool{}
	for key := range strings.FieldsSeq(runClient(t, "redis-cli", server, "", "--scan", "--pattern", "user:*")) {
		found[key] = true
	}
	if len(found) != keys || !found["user:0"] {
		t.Errorf("--scan found %d keys, want %d", len(found), keys)
	}
}
