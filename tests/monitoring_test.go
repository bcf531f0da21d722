package tests

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func expectMatch(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("got %.2000s\nwant a match for %s", got, pattern)
	}
}

func TestMonitorShowsCommandsInOrder(t *testing.T) {
	server := testkit.Start(t)
	watcher, c := server.Client(), server.Client()
	watcher.Do("MONITOR")
	c.Do("SELECT", 3)
	c.Do("CONFIG", "GET", "port")
	c.Do("MULTI")
	c.Do("SET", "a\r\n\x1b", `"`)
	c.Do("EXEC")
	c.Do("EVAL", "redis.call('GET', 'k')", 0)
	c.Do("BLPOP", "jobs", 0.01)
	c.Do("PING")
	for _, want := range []string{
		`%s] "SELECT" "3"`, `%s] "MULTI"`, `%s] "SET" "a\r\n\x1b" "\""`, `%s] "EXEC"`,
		`%s] "EVAL" "redis.call('GET', 'k')" "0"`, `lua] "GET" "k"`, `%s] "BLPOP" "jobs" "0.01"`, `%s] "PING"`,
	} {
		want = strings.Replace(want, "%s", c.Conn.LocalAddr().String(), 1)
		expectMatch(t, watcher.Receive().Text, `^\d+\.\d{6} \[3 `+regexp.QuoteMeta(want)+"$")
	}
}

func TestSecretsShowInNeitherMonitorNorSlowLog(t *testing.T) {
	server := testkit.Start(t, "slowlog-log-slower-than", "0")
	watcher, c := server.Client(), server.Client()
	watcher.Do("MONITOR")
	commands := []string{
		"AUTH s3cret", "AUTH user s3cret", "HELLO 2 AUTH user s3cret", "HELLO 9 AUTH user s3cret",
		"ACL SETUSER u >s3cret", "MIGRATE host bad-port k 0 0 AUTH2 user s3cret", "CONFIG SET requirepass s3cret",
	}
	for _, command := range commands {
		_, err := c.Conn.Do(strings.Fields(command)...)
		testkit.Must(t, err)
	}
	shown := c.Do("SLOWLOG", "GET", -1).String()
	expectMatch(t, shown, `"CONFIG", "SET", "requirepass", "\(redacted\)"`)
	c.Do("PING")
	for !strings.HasSuffix(shown, `"PING"`) {
		shown += watcher.Receive().Text
	}
	expectMatch(t, shown, `"AUTH" "\(redacted\)" "\(redacted\)"`)
	if strings.Contains(shown, "s3cret") {
		t.Errorf("a secret shows in %s", shown)
	}
}

func TestSlowLogEntries(t *testing.T) {
	c := testkit.Start(t, "enable-debug-command", "yes", "slowlog-entry-max-argc", "4", "slowlog-entry-max-string-len", "5").Client()
	c.Do("CLIENT", "SETNAME", "worker")
	c.Do("DEBUG", "SLEEP", 0.02)
	entry := c.Do("SLOWLOG", "GET", 1).Items[0]
	expectMatch(t, entry.String(), `^\[\d+, \d{10}, \d+, \["DEBUG", "SLEEP", "0.02"\], "`+c.Conn.LocalAddr().String()+`", "worker"\]$`)
	if micros := entry.Items[2].Int(); micros < 19_000 {
		t.Errorf("it took %d microseconds", micros)
	}
	expectMatch(t, c.Do("INFO", "commandstats").Text, `cmdstat_debug:calls=1,.*,slowlog_count=1,`)

	c.Do("CONFIG", "SET", "slowlog-log-slower-than", 0)
	c.Do("RPUSH", "long-name", 1, 2, 3)
	expectMatch(t, c.Do("SLOWLOG", "GET", 1).String(), regexp.QuoteMeta(`["RPUSH", "long-... (4 more bytes)", "1", "... (2 more arguments)"]`))
}

func TestLatencyReports(t *testing.T) {
	c := testkit.Start(t, "enable-debug-command", "yes", "latency-monitor-threshold", "10", "slowlog-log-slower-than", "-1").Client()
	c.Do("DEBUG", "SLEEP", 0.02)
	c.Do("DEBUG", "SLEEP", 0)
	expectMatch(t, c.Do("LATENCY", "LATEST").String(), `\["command", \d{10}, \d\d+, \d\d+\]`)
	expectMatch(t, c.Do("LATENCY", "HISTORY", "command").String(), `^\[\[\d{10}, \d\d+\]`)
	expectMatch(t, c.Do("LATENCY", "GRAPH", "command").Text, `^command - high \d+ ms.*\n.*####`)
	expectMatch(t, c.Do("LATENCY", "DOCTOR").Text, `command: \d latency spikes`)
	expectMatch(t, c.Do("LATENCY", "HISTOGRAM", "debug").String(), `^\["debug", \["calls", 2, "histogram_usec", \[.*\d{5,}, 2\]\]\]$`)
	expectMatch(t, c.Info("latency_percentiles_usec_debug"), `^p50=[\d.]+,p99=\d{5,}\.\d{3},p99.9=`)
	c.Expect("SLOWLOG LEN", "0")
}

func TestHotKeys(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Do("HOTKEYS", "START", "METRICS", 2, "CPU", "NET", "COUNT", 2)
	c.Do("SET", "a", 1) // 27 bytes in, 5 out
	c.Do("GET", "b")    // 20 and 5
	c.Do("GET", "b")
	c.Do("GET", "c")
	c.Do("PING")
	c.Do("HOTKEYS", "STOP")
	c.Do("GET", "a")
	expectMatch(t, c.Do("HOTKEYS", "GET").String(), `^\[\["tracking-active", 0, .*"total-net-bytes", 107, `+
		`"by-cpu-time-us", \["[abc]", \d+, "[abc]", \d+\], "by-net-bytes", \["b", 50, "a", 32\]\]\]$`)
}

func TestInfoIsWellFormedAndMoves(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Expect(`EVAL "return redis.error_reply('A:B# oops')" 0`, "-A:B# oops")
	seen := map[string]bool{}
	for line := range strings.SplitSeq(c.Do("INFO", "everything").Text, "\r\n") {
		expectMatch(t, line, `^(# [A-Z][A-Za-z]+|[\w|.-]+:.*|)$`)
		name, _, _ := strings.Cut(line, ":")
		if seen[name] && name != "" {
			t.Errorf("%s appears twice", name)
		}
		seen[name] = true
	}
	expectMatch(t, c.Info("errorstat_A_B_"), "^count=1$")

	c.Do("SET", "brief", strings.Repeat("v", 100_000), "PX", 1)
	for _, field := range []string{
		"instantaneous_ops_per_sec", "instantaneous_input_kbps", "instantaneous_output_kbps", "expired_keys_active",
		"client_recent_max_input_buffer", "client_recent_max_output_buffer", "used_cpu_user",
	} {
		testkit.Eventually(t, fmt.Sprint(field, " is above 0"), func() bool {
			value, err := strconv.ParseFloat(c.Info(field), 64)
			return err == nil && value > 0
		})
	}
}
