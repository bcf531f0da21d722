//go:build interop

package interop

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
)

func expectAll(t *testing.T, what, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("%s printed nothing like %s:\n%.3000s", what, pattern, output)
		}
	}
}

func startWithEveryType(t *testing.T) *testkit.Server {
	server := testkit.StartBinary(t, "maxmemory-policy", "allkeys-lfu", "lfu-log-factor", "0")
	c := server.Client()
	for i := range 100 {
		c.Do("SET", fmt.Sprint("small:", i), "v")
		c.Do("GET", "small:0")
	}
	c.Do("SET", "big", strings.Repeat("x", 50_000), "EX", 1000)
	c.Do("RPUSH", "list", 1, 2, 3)
	c.Do("SADD", "set", 1, 2)
	c.Do("HSET", "hash", "f", "v")
	c.Do("ZADD", "zset", 1, "a")
	c.Do("XADD", "stream", "*", "f", "v")
	c.Do("XGROUP", "CREATE", "stream", "workers", 0)
	return server
}

func TestRedisCLISurveysTheKeys(t *testing.T) {
	server := startWithEveryType(t)
	for flag, patterns := range map[string][]string{
		"--bigkeys":  {`Sampled 106 keys`, `string found "big" has 50000 bytes`, `list found "list" has 3 items`},
		"--memkeys":  {`Sampled 106 keys`, `string found "big" has [56]\d{4} bytes`},
		"--hotkeys":  {`summary -+\s+Sampled 106 keys.*\nhot key found with counter: 10\d\s+keyname: "small:0"`},
		"--keystats": {`Keys sampled: 106`, `1 +[\d.]+K string +"big"`},
		"--latency":  {`^\d+ \d+ [\d.]+ [1-9]\d*\n`},
	} {
		expectAll(t, flag, runClient(t, "redis-cli", server, "", flag), patterns...)
	}
}

func TestRedisCLIStat(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	cli := exec.CommandContext(ctx, testkit.Program(t, "redis", "redis-cli"), "-u", "redis://"+startWithEveryType(t).Addr, "--stat", "-i", "0.001")
	stdout, err := cli.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cli.Start())
	var output string
	for lines := bufio.NewScanner(stdout); strings.Count(output, "\n") < 4 && lines.Scan(); {
		output += lines.Text() + "\n"
	}
	cancel()
	_ = cli.Wait() // it runs until it is killed
	expectAll(t, "--stat", output, `(?m)^106 +[\d.]+[KM] +2 +0 +\d+ \(\+\d+\) +\d+`)
}

func TestRedisCLIHelpAndHints(t *testing.T) {
	server := testkit.StartBinary(t)
	expectAll(t, "help @string", runClient(t, "redis-cli", server, "", "help", "@string"), `APPEND\S* \S*key value`, `summary:\S* [A-Z]`)
	expectAll(t, "help client", runClient(t, "redis-cli", server, "", "help", "client", "pause"), `milliseconds \[WRITE\|ALL\]`)

	hints := filepath.Join(t.TempDir(), "hints.txt")
	testkit.Must(t, os.WriteFile(hints, []byte(`"GET " "key"
"GETEX k " "[EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|PERSIST]"
"GETEX k EX " "seconds"
"MSET a " "value [key value ...]"
"SCAN 0 COUNT 5 " "[MATCH pattern] [TYPE type]"
"ZRANGEBYSCORE k 1 2 LIMIT 0 " "count [WITHSCORES]"
"CLIENT UNBLOCK 1 " "[TIMEOUT|ERROR]"
`), 0o600))
	expectAll(t, "the test of hints", runClient(t, "redis-cli", server, "", "--test_hint_file", hints), `SUCCESS: 7/7 passed`)
}

func TestRedisExporterScrapes(t *testing.T) {
	server := startWithEveryType(t)
	server.Client().Do("CONFIG", "SET", "slowlog-log-slower-than", 0)
	port, err := process.FreePort()
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	exporter := exec.CommandContext(ctx, testkit.Program(t, "exporter", "redis_exporter"),
		"-redis.addr", "redis://"+server.Addr, "-web.listen-address", "127.0.0.1:"+port,
		"-export-client-list", "-include-config-metrics", "-include-system-metrics", "-include-modules-metrics",
		"-check-keys", "list", "-check-streams", "stream", "-check-key-groups", "^(small):")
	var log strings.Builder
	exporter.Stderr = &log
	testkit.Must(t, exporter.Start())

	var page []byte
	testkit.Eventually(t, "the exporter answers", func() bool {
		response, err := http.Get("http://127.0.0.1:" + port + "/metrics")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		page, err = io.ReadAll(response.Body)
		return err == nil
	})
	cancel()
	_ = exporter.Wait() // it runs until it is killed

	expectAll(t, "the exporter", string(page), `\nredis_up 1\n`, `\nredis_exporter_last_scrape_error\{err=""\} 0\n`,
		`\nredis_db_keys\{db="db0"\} 106\n`, `\nredis_commands_total\{cmd="get"\} 100\n`, `\nredis_memory_used_bytes \d`,
		`\nredis_commands_latencies_usec_count\{cmd="get"\} 100\n`, `\nredis_latency_percentiles_usec\{cmd="get"`, `\nredis_slowlog_length [1-9]`,
		`\nredis_connected_client_info\{`, `\nredis_key_size\{.*"list"\} 3\n`, `\nredis_stream_groups\{.*\} 1\n`, `\nredis_key_group_count\{.*"small"\} 100\n`)
	if strings.Contains(log.String(), "level=error") {
		t.Errorf("the exporter complained:\n%s", &log)
	}
}
