//go:build interop

package interop

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
)

// rewritten are writes whose effects differ from their arguments, besides those of the workload.
var rewritten = [...]string{
	workload.Redis62: `SET t v EX 9000|SETEX t 9000 v|EXPIRE t 9999|GETEX t PX 9000000|GETDEL t|SET gone v PX 1|GETSET t v|INCRBYFLOAT f 0.1
		HINCRBYFLOAT hf f 0.1|XADD auto MAXLEN ~ 5 * f v|XAUTOCLAIM x0 G0 C1 0 0 COUNT 3|XREADGROUP GROUP G1 C0 NOACK STREAMS x1 >
		BLPOP l0 0.001|BLMOVE l0 l1 LEFT LEFT 0.001|BZPOPMIN z0 0.001|LMPOP 1 l1 LEFT COUNT 2|ZMPOP 1 z1 MAX COUNT 2|PFMERGE hll2 hll
		GEOADD places 13.5 52.5 a 13.6 52.4 b|GEOSEARCHSTORE near places FROMLONLAT 13 52 BYRADIUS 500 km|SORT e0 ALPHA STORE sorted
		EVAL return{redis.call('SPOP','e0'),redis.call('INCR','n')} 0|PUBLISH news hello`,
	workload.FieldDeadlines: `HEXPIRE hf 9000 FIELDS 1 f|HSETEX hf EX 9000 FIELDS 1 g v|HGETEX hf PERSIST FIELDS 1 g|HSETEX hf PX 1 FIELDS 1 gone v`,
	workload.Redis88:        `HGETDEL hf FIELDS 1 g|MSETEX 2 t v u v EX 9000|DELEX u IFEQ v|SET t w IFNE w|XDELEX x0 DELREF IDS 1 5|XADD auto IDMPAUTO p * f v|BITOP ONE b s0 s1`,
}

func startGoredis(t testing.TB, settings ...string) *testkit.Server {
	return testkit.Start(t, settings...)
}

func TestReplicasEndEqualUnderWritesAndCuts(t *testing.T) {
	type starter func(testing.TB, ...string) *testkit.Server
	for i, route := range []struct {
		name            string
		master, replica starter
		features        workload.Features
		diskless        string
	}{
		{"Redis to goredis", testkit.StartRedis, startGoredis, workload.Redis88, "yes"},
		{"Redis to goredis by disk", testkit.StartRedis, startGoredis, workload.Redis88, "no"},
		{"goredis to Redis", startGoredis, testkit.StartRedis, workload.Redis88, "yes"},
		{"goredis to Redis by disk", startGoredis, testkit.StartRedis, workload.Redis88, "no"},
		{"goredis to goredis", testkit.StartBinary, testkit.StartBinary, workload.Redis88, "yes"},
		{"goredis to Valkey", startGoredis, testkit.StartValkey, workload.Redis62, "yes"},
		{"Valkey to goredis", testkit.StartValkey, startGoredis, workload.FieldDeadlines, "yes"},
	} {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			settings := []string{"repl-diskless-sync", route.diskless, "repl-diskless-sync-delay", "0", "repl-backlog-size", "256mb", "save", ""}
			// A Redis replica forgets its place in the stream if the link breaks while it waits for a FLUSHDB to finish.
			settings = append(settings, "lazyfree-lazy-user-flush", "yes")
			source := route.master(t, settings...)
			master, replica, relay := source.Client(), route.replica(t, settings...).Client(), testkit.NewRelay(t, source.Addr)
			writes, random := workload.New(uint64(i), route.features), rand.New(rand.NewPCG(uint64(i), 1))
			extra := strings.FieldsFunc(strings.Join(rewritten[:route.features+1], "|"), func(r rune) bool { return r == '|' || r == '\n' })
			next := func() []string {
				if random.IntN(4) == 0 {
					return strings.Fields(extra[random.IntN(len(extra))])
				}
				return writes.Next()
			}

			master.Write(1000, writes.Grow)
			relay.CutAfter(1000 + random.IntN(50000)) // in the first snapshot
			replica.Do("REPLICAOF", "127.0.0.1", testkit.Port(relay.Addr))
			testkit.Eventually(t, "the link is up", func() bool {
				master.Write(5, next)
				return replica.Info("master_link_status") == "up"
			})
			for range 5 {
				replica.CatchUp(master)
				relay.CutAfter(1000 + random.IntN(100000))
				master.Write(400, next)
				master.Do("MULTI")
				master.Write(50, next)
				master.Do("EXEC")
			}
			want := master.Describe() // which deletes what is due
			replica.CatchUp(master)
			expectSameData(t, replica, want)
			if master.Info("sync_full") != "2" || master.Info("sync_partial_ok") == "0" || replica.Info("unexpected_error_replies") != "0" {
				t.Error(master.Do("INFO", "stats").Text, replica.Do("INFO", "stats", "errorstats").Text)
			}
		})
	}
}

func TestWhatGoredisLacksStopsItsLinkToRedis(t *testing.T) {
	t.Parallel()
	redis, replica := testkit.StartRedis(t, "repl-diskless-sync-delay", "0"), testkit.Start(t).Client()
	master := redis.Client()
	master.Do("SET", "k", "before")
	replica.Follow(redis.Addr)
	master.Do("ARSET", "array", 0, "v")
	master.Do("SET", "k", "after")
	for _, cause := range []string{"ARSET", "snapshot"} {
		testkit.Eventually(t, "the link stops at the "+cause, func() bool {
			return strings.Contains(replica.Do("INFO").Field("master_link_stopped"), cause)
		})
		replica.Expect("GET k", `"before"`)
		if cause == "ARSET" {
			replica.Do("REPLICAOF", "127.0.0.1", testkit.Port(redis.Addr))
		}
	}
	master.Do("DEL", "array")
	replica.Follow(redis.Addr)
	replica.Expect("GET k", `"after"`)
}

func TestWaitAcrossServers(t *testing.T) {
	t.Parallel()
	settings := []string{"repl-diskless-sync-delay", "0", "appendonly", "yes"}
	for _, servers := range [][2]*testkit.Server{
		{testkit.StartRedis(t, settings...), testkit.Start(t, settings...)},
		{testkit.Start(t, settings...), testkit.StartRedis(t, settings...)},
	} {
		servers[1].Client().Follow(servers[0].Addr)
		master := servers[0].Client()
		master.Do("SET", "k", 1)
		master.Expect("WAIT 1 0", "1")
		master.Expect("WAITAOF 1 1 0", "[1, 1]")
	}
}

func TestRedisCLIFetchesADump(t *testing.T) {
	t.Parallel()
	for _, diskless := range []string{"yes", "no"} {
		s, dir := testkit.Start(t, "repl-diskless-sync", diskless, "repl-diskless-sync-delay", "0"), t.TempDir()
		c := s.Client()
		c.Write(1000, workload.New(1, workload.Redis88).Grow)
		c.Do("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('seven', function() return 7 end)")
		runClient(t, "redis-cli", s, "", "--rdb", filepath.Join(dir, "dump.rdb"))
		runClient(t, "redis-cli", s, "", "--functions-rdb", filepath.Join(dir, "functions.rdb"))
		expectSameData(t, testkit.StartRedis(t, "dir", dir).Client(), c.Describe())
		functions := testkit.StartRedis(t, "dir", dir, "dbfilename", "functions.rdb").Client()
		functions.Expect("FCALL seven 0", "7")
		functions.Expect("DBSIZE", "0")
	}
}
