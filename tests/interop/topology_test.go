//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
	"goredis/internal/wire"
)

// A recipe is a section of docs/replication.md, with a test's own ports in place of those printed.
type recipe struct {
	t    *testing.T
	text string
}

func readRecipe(t *testing.T, heading string, ports map[string]string) recipe {
	page, err := os.ReadFile("../../docs/replication.md")
	testkit.Must(t, err)
	_, section, _ := strings.Cut(string(page), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	return recipe{t, regexp.MustCompile(`\b(700\d|2[26]\d\d\d)\b`).ReplaceAllStringFunc(section, func(printed string) string {
		if ports[printed] == "" {
			t.Fatalf("the test has no server for port %s", printed)
		}
		return ports[printed]
	})}
}

// blocks returns the text of the code blocks in a language.
func (r recipe) blocks(language string) (text string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(r.text, -1) {
		text += match[1]
	}
	if text == "" {
		r.t.Fatalf("the section has no %s block", language)
	}
	return text
}

// run repeats each command until it prints what the page shows.
func (r recipe) run() {
	bin, dir := filepath.Dir(testkit.Program(r.t, "redis", "redis-cli")), r.t.TempDir()
	for _, step := range strings.Split("\n"+r.blocks("console"), "\n$ ")[1:] {
		line, want, _ := strings.Cut(step, "\n")
		if !strings.HasPrefix(line, "redis-cli -p ") {
			r.t.Fatalf("%s does not name a port", line)
		}
		testkit.Eventually(r.t, line+" prints "+want, func() bool {
			cmd := exec.CommandContext(r.t.Context(), "sh", "-c", `"$0"/`+line, bin)
			cmd.Dir = dir
			out, _ := cmd.CombinedOutput() // the text decides
			return strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")) == strings.TrimSpace(want)
		})
	}
}

func (r recipe) write(language, name string) (path string) {
	path = filepath.Join(r.t.TempDir(), name)
	testkit.Must(r.t, os.WriteFile(path, []byte(r.blocks(language)), 0o600))
	return path
}

func TestMovingFromRedisAndBack(t *testing.T) {
	t.Parallel()
	theirs, ours := testkit.StartRedis(t, "repl-diskless-sync-delay", "0"), testkit.StartBinary(t, "repl-diskless-sync-delay", "0")
	theirs.Client().Do("SET", "old", "kept")
	readRecipe(t, "Moving from Redis, and back", map[string]string{"7001": theirs.Process.Port, "7002": ours.Process.Port}).run()
	for _, s := range []*testkit.Server{theirs, ours} {
		s.Client().Expect("GET old", `"kept"`)
		s.Client().AwaitInfo("sync_partial_ok", "1") // neither swap copied the data again
	}
}

// patiently is [testkit.Eventually] for Sentinels, which work in rounds of ten seconds and may need several.
func patiently(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func startSentinels(t *testing.T, master, replica *testkit.Server) (addrs []string) {
	var sentinels []*testkit.Client
	for range 3 {
		port := testkit.FreePort(t)
		r := readRecipe(t, "Failover with Sentinel", map[string]string{"7001": master.Process.Port, "7002": replica.Process.Port, "26379": port})
		conf := r.write("conf", "sentinel.conf")
		sentinel, err := process.StartOn(port, filepath.Dir(conf), testkit.Program(t, "redis", "redis-sentinel"), conf)
		testkit.Must(t, err)
		t.Cleanup(func() {
			if sentinel.Kill(); t.Failed() {
				t.Log(sentinel.Log())
			}
		})
		conn, err := wire.Dial(sentinel.Addr)
		testkit.Must(t, err)
		addrs, sentinels = append(addrs, sentinel.Addr), append(sentinels, testkit.NewClient(t, conn))
		if len(addrs) == 1 {
			r.run()
		}
	}
	for _, sentinel := range sentinels {
		patiently(t, "the Sentinels know each other and the replica", func() bool {
			return strings.Contains(sentinel.Do("INFO", "sentinel").Text, "slaves=1,sentinels=3") &&
				strings.Contains(sentinel.Do("SENTINEL", "REPLICAS", "main").String(), `"master-link-status", "ok"`)
		})
	}
	return addrs
}

func TestSentinelsReplaceAKilledMaster(t *testing.T) {
	t.Parallel()
	old, heir := testkit.StartBinary(t, "repl-diskless-sync-delay", "0"), testkit.StartBinary(t, "repl-diskless-sync-delay", "0")
	sentinels := startSentinels(t, old, heir)
	client := redis.NewFailoverClient(&redis.FailoverOptions{MasterName: "main", SentinelAddrs: sentinels})
	defer client.Close()
	testkit.Must(t, client.Set(t.Context(), "n", 41, 0).Err())
	heir.Client().CatchUp(old.Client())

	old.Kill()
	patiently(t, "the client writes again", func() bool { return client.SetNX(t.Context(), "after", 1, 0).Err() == nil })
	promoted := heir.Client()
	promoted.Expect("MGET n after", `["41", "1"]`)

	returned := testkit.StartBinary(t, "dir", old.Dir, "port", old.Process.Port)
	patiently(t, "the old master follows the new", func() bool {
		conn, err := wire.Dial(returned.Addr) // the Sentinels close its clients
		testkit.Must(t, err)
		defer conn.Close()
		reply, _ := conn.Do("INFO", "replication")
		return reply.Field("master_port") == heir.Process.Port && reply.Field("master_link_status") == "up"
	})
	testkit.Must(t, client.Incr(t.Context(), "n").Err())
	rejoined := returned.Client()
	rejoined.CatchUp(heir.Client())
	rejoined.Expect("MGET n after", `["42", "1"]`)
}

// expectSharded writes keys of several types through a client, and finds them spread over the shards.
func expectSharded(t *testing.T, shards []*testkit.Server, do func(args ...any) string) {
	const keys = 300
	for _, shard := range shards {
		shard.Client().Do("FLUSHALL")
	}
	for i := range keys {
		visits, profile := fmt.Sprintf("{%d-user}:visits", i), fmt.Sprintf("{%d-user}:profile", i)
		do("set", visits, i, "EX", 3600)
		do("hset", profile, "id", i)
		sum := do("eval", "return redis.call('GET', KEYS[1]) + redis.call('HGET', KEYS[2], 'id')", 2, visits, profile)
		if sum != strconv.Itoa(2*i) {
			t.Fatalf("user %d has %s", i, sum)
		}
	}
	total := 0
	for _, shard := range shards {
		size := shard.Client().Do("DBSIZE").Int()
		if total += size; size == 0 {
			t.Errorf("%s has no keys", shard.Addr)
		}
	}
	if total != 2*keys {
		t.Errorf("the shards have %d keys, want %d", total, 2*keys)
	}
}

func TestShardsBehindTwemproxy(t *testing.T) {
	t.Parallel()
	shards, port := []*testkit.Server{testkit.Start(t), testkit.Start(t), testkit.Start(t)}, testkit.FreePort(t)
	ports := map[string]string{"22121": port}
	for i, shard := range shards {
		ports[strconv.Itoa(7001+i)] = testkit.Port(shard.Addr)
	}
	r := readRecipe(t, "Sharding", ports)
	proxy := exec.CommandContext(t.Context(), testkit.Program(t, "nutcracker", "nutcracker"),
		"--conf-file", r.write("yaml", "nutcracker.yml"), "--output", "/dev/stderr", "--stats-addr", "127.0.0.1", "--stats-port", testkit.FreePort(t))
	proxy.Stderr = t.Output()
	testkit.Must(t, proxy.Start())
	t.Cleanup(func() { _ = proxy.Wait() }) // the test's context has killed it
	r.run()

	conn, err := wire.Dial("127.0.0.1:" + port)
	testkit.Must(t, err)
	c := testkit.NewClient(t, conn)
	c.Expect("MGET a b c", `["1", "2", "3"]`)
	expectSharded(t, shards, func(args ...any) string { return c.Do(args...).String() })
}

func TestShardsBehindARing(t *testing.T) {
	t.Parallel()
	shards := []*testkit.Server{testkit.Start(t), testkit.Start(t), testkit.Start(t)}
	ring := redis.NewRing(&redis.RingOptions{Addrs: map[string]string{"first": shards[0].Addr, "second": shards[1].Addr, "third": shards[2].Addr}})
	defer ring.Close()
	expectSharded(t, shards, func(args ...any) string {
		reply, err := ring.Do(t.Context(), args...).Result()
		testkit.Must(t, err)
		return fmt.Sprint(reply)
	})
}
