package tests

import (
	"strconv"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func TestFieldsExpireUntouched(t *testing.T) {
	c := testkit.Start(t).Client()
	const fields = 3000
	many := []string{"HSETEX", "big", "PX", "50", "FIELDS", strconv.Itoa(fields)}
	for i := range fields {
		many = append(many, strconv.Itoa(i), "v")
	}
	c.Expect("HSET big stays v", "1")
	c.Expect(strings.Join(many, " "), "1")
	c.Expect("HSETEX small PX 50 FIELDS 1 a v", "1")
	c.Expect("HSETEX far EX 1000 FIELDS 1 a v", "1")
	testkit.Eventually(t, "the fields expire", func() bool {
		return c.Do("HLEN", "big").Int() == 1 && c.Do("EXISTS", "small").Int() == 0
	})
	for _, counter := range []string{"expired_subkeys", "expired_subkeys_active"} {
		if got := c.Info(counter); got != strconv.Itoa(fields+1) {
			t.Errorf("%s is %s, want %d", counter, got, fields+1)
		}
	}
	if got := c.Info("db0"); !strings.HasSuffix(got, "subexpiry=1") {
		t.Errorf("db0 is %s, want one hash with deadlines", got)
	}
}

func TestAScriptCannotAskForEndlessRandomPicks(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Expect("SADD srandmember a", "1")
	c.Expect("HSET hrandfield a 1", "1")
	c.Expect("ZADD zrandmember 1 a", "1")
	for _, name := range []string{"srandmember", "hrandfield", "zrandmember"} {
		pick := `EVAL "return redis.pcall(KEYS[1], KEYS[1], ARGV[1])" 1 ` + name
		c.Expect(pick+" -2", `["a", "a"]`)
		c.Expect(pick+" -16777217", "-ERR value is out of range")
	}
}
