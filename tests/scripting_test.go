package tests

import (
	"fmt"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

const (
	busyScript   = "-BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE."
	busyFunction = "-BUSY Redis is busy running a script. You can only call FUNCTION KILL or SHUTDOWN NOSAVE."
	killedScript = "-ERR Script killed by user with SCRIPT KILL..."
	endlessLoop  = "while true do pcall(function() while true do end end) end"
)

// withBusyServer runs a test, in both threading modes, on a server that is quick to call a script busy.
func withBusyServer(t *testing.T, test func(t *testing.T, runner, other *testkit.Client)) {
	for _, threads := range []string{"1", "2"} {
		t.Run("io-threads="+threads, func(t *testing.T) {
			server := testkit.Start(t, "busy-reply-threshold", "5", "io-threads", threads)
			test(t, server.Client(), server.Client())
		})
	}
}

// attempt sends a command whose reply may be an error.
func attempt(c *testkit.Client, args ...any) fmt.Stringer {
	c.Send(args...)
	return c.Receive()
}

func awaitBusy(t *testing.T, other *testkit.Client, want string) {
	t.Helper()
	testkit.Eventually(t, "the server is busy", func() bool { return attempt(other, "PING").String() == want })
}

func expectPrefix(t *testing.T, got fmt.Stringer, want string) {
	t.Helper()
	if !strings.HasPrefix(got.String(), want) {
		t.Fatalf("got %.300s, want it to start with %s", got, want)
	}
}

func TestBusyScriptCanBeKilled(t *testing.T) {
	withBusyServer(t, func(t *testing.T, runner, other *testkit.Client) {
		runner.Send("EVAL", endlessLoop, 0)
		runner.Send("ECHO", "queued behind it")
		awaitBusy(t, other, busyScript)
		for _, refused := range []string{"SET k v", `EVAL "return 1" 0`, "FUNCTION KILL", "FUNCTION STATS", "SHUTDOWN"} {
			other.Expect(refused, busyScript)
		}
		other.Expect("SCRIPT KILL", "+OK")
		expectPrefix(t, runner.Receive(), killedScript)
		expectPrefix(t, runner.Receive(), `"queued behind it"`)
		other.Expect(`EVAL "return redis.call('EXISTS', 'k')" 0`, "0")
	})
}

func TestBusyFunctionShowsInStats(t *testing.T) {
	withBusyServer(t, func(t *testing.T, runner, other *testkit.Client) {
		runner.Do("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('spin', function() "+endlessLoop+" end)")
		runner.Send("FCALL", "spin", 1, "key", "arg")
		awaitBusy(t, other, busyFunction)
		expectPrefix(t, other.Do("FUNCTION", "STATS"), `["running_script", ["name", "spin", "command", ["FCALL", "spin", "1", "key", "arg"], "duration_ms", `)
		other.Expect("SCRIPT KILL", busyFunction)
		other.Expect("FUNCTION KILL", "+OK")
		expectPrefix(t, runner.Receive(), killedScript)
	})
}

func TestKilledScriptLetsItsTransactionFinish(t *testing.T) {
	withBusyServer(t, func(t *testing.T, runner, other *testkit.Client) {
		runner.Expect("MULTI", "+OK")
		runner.Do("EVAL", "coroutine.wrap(function() "+endlessLoop+" end)()", 0)
		runner.Expect("INCR n", "+QUEUED")
		runner.Send("EXEC")
		awaitBusy(t, other, busyScript)
		other.Expect("SCRIPT KILL", "+OK")
		expectPrefix(t, runner.Receive(), "["+killedScript)
		other.Expect("GET n", `"1"`)
	})
}

func TestScriptThatWroteCannotBeKilledAndLeavesNoTrace(t *testing.T) {
	server := testkit.Start(t, "busy-reply-threshold", "5", "appendonly", "yes")
	runner, other := server.Client(), server.Client()
	runner.Expect("SET before 1", "+OK")
	runner.Send("EVAL", "redis.call('SET', 'half', 1) "+endlessLoop, 0)
	awaitBusy(t, other, busyScript)
	expectPrefix(t, attempt(other, "SCRIPT", "KILL"), "-UNKILLABLE")
	if reply, err := other.Conn.Do("SHUTDOWN", "NOSAVE"); err == nil {
		t.Fatalf("the connection stayed open, with the reply %s", reply)
	}
	server.Stop()
	testkit.Start(t, "appendonly", "yes", "dir", server.Dir).Client().Expect("KEYS *", `["before"]`)
}

func TestASignalNeverSavesHalfATransaction(t *testing.T) {
	const slow = "local start = os.clock() while os.clock() - start < 0.5 do end"
	for options, want := range map[string]string{"default": `["1", "2"]`, "force": "[nil, nil]"} {
		t.Run(options, func(t *testing.T) {
			server := testkit.StartBinary(t, "busy-reply-threshold", "5", "appendonly", "no", "shutdown-on-sigterm", options)
			script := map[string]string{"default": slow, "force": endlessLoop}[options]
			testkit.Must(t, server.Client().Conn.Send([]byte("MULTI\r\nSET a 1\r\nEVAL '"+script+"' 0\r\nSET b 2\r\nEXEC\r\n")))
			awaitBusy(t, server.Client(), busyScript)
			server.Stop()
			testkit.StartBinary(t, "appendonly", "no", "dir", server.Dir).Client().Expect("MGET a b", want)
		})
	}
}

func TestFunctionsSurviveARestart(t *testing.T) {
	for name, c := range map[string]struct{ appendOnly, command string }{
		"snapshot": {"no", "SAVE"}, "log": {"yes", "PING"}, "rewritten log": {"yes", "BGREWRITEAOF"},
	} {
		t.Run(name, func(t *testing.T) {
			server := testkit.Start(t, "appendonly", c.appendOnly, "save", "3600 1")
			client := server.Client()
			client.Do("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('answer', function() return 42 end)")
			client.Do(c.command)
			testkit.Eventually(t, "the rewrite ends", func() bool { return client.Info("aof_rewrite_in_progress") == "0" })
			server.Stop()
			testkit.Start(t, "appendonly", c.appendOnly, "save", "3600 1", "dir", server.Dir).Client().Expect("FCALL answer 0", "42")
		})
	}
}

func TestBusyScriptStaysAtomic(t *testing.T) {
	withBusyServer(t, func(t *testing.T, runner, other *testkit.Client) {
		runner.Send("EVAL", `
			redis.call('SET', KEYS[1], ARGV[1], 'PX', 1)
			local start = os.clock()
			while os.clock() - start < 0.25 do end
			return redis.call('GET', KEYS[1])`, 1, "brief", "still here")
		awaitBusy(t, other, busyScript)
		expectPrefix(t, runner.Receive(), `"still here"`)
		other.Expect("GET brief", "nil")
	})
}

func TestEndlessRepliesAreRefused(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Expect(`EVAL "local t = {} t[1], t[2] = t, t return t" 0`, "-ERR reached lua stack limit")
	c.Expect(`EVAL "local t = {map = {}} t.map[t] = t return t" 0`, "-ERR reached lua stack limit")
	c.Expect(`EVAL "local t = ('x'):rep(2^20) for i = 1, 60 do t = {t, t} end return t" 0`, "-ERR the script's reply is too large")
	c.Expect("SCRIPT DEBUG YES", "-ERR the Lua debugger is not supported by goredis")
}

func TestHoardingScriptIsEnded(t *testing.T) {
	c := testkit.Start(t, "lua-memory-limit", "8mb").Client()
	const hoard = "local t = {} for i = 1, 1024 do t[i] = ('x'):rep(2^20) end return #t"
	expectPrefix(t, attempt(c, "EVAL", hoard, 0), "-ERR the script uses more memory than lua-memory-limit allows")
	c.Expect(`EVAL "return 1" 0`, "1")
}

func TestScriptCacheIsBounded(t *testing.T) {
	c := testkit.Start(t).Client()
	const loaded, evaluated = 2100, 600
	for i := range loaded {
		c.Do("SCRIPT", "LOAD", fmt.Sprint("return ", i))
	}
	for i := range evaluated {
		c.Do("EVAL", fmt.Sprint("return -", i), 0)
	}
	if cached, evicted := c.Info("number_of_cached_scripts"), c.Info("evicted_scripts"); cached != "2600" || evicted != "100" {
		t.Errorf("%s scripts are cached and %s were evicted", cached, evicted)
	}
	c.Expect("EVALSHA e0e1f9fabfc9d4800c877a703b823ac0578ff8db 0", "1")
}

func TestScriptErrorsAreCountedOnce(t *testing.T) {
	c := testkit.Start(t).Client()
	c.Expect("SET text hello", "+OK")
	attempt(c, "EVAL", "return redis.call('LPUSH', 'text', 1)", 0)
	attempt(c, "EVAL", "return redis.pcall('LPUSH', 'text', 1)", 0)
	if got := c.Info("total_error_replies"); got != "2" {
		t.Errorf("two failed calls counted as %s", got)
	}
}

// Spring Session switches keyspace events on, keeps each session in a hash, and
// learns of its end from the del and expired events.
func TestSpringSessionGetsItsEvents(t *testing.T) {
	server := testkit.Start(t)
	app, listener := server.Client(), server.Client()
	app.Expect("CONFIG GET notify-keyspace-events", `["notify-keyspace-events", ""]`)
	app.Expect("CONFIG SET notify-keyspace-events Egx", "+OK")
	listener.Do("SUBSCRIBE", "__keyevent@0__:del")
	listener.Do("SUBSCRIBE", "__keyevent@0__:expired")
	for _, id := range []string{"leaves", "idles"} {
		app.Expect("HMSET spring:session:sessions:"+id+" creationTime 1 maxInactiveInterval 1800", "+OK")
	}
	app.Expect("DEL spring:session:sessions:leaves", "1")
	app.Expect("PEXPIRE spring:session:sessions:idles 20", "1")
	expectPrefix(t, listener.Receive(), `["message", "__keyevent@0__:del", "spring:session:sessions:leaves"]`)
	expectPrefix(t, listener.Receive(), `["message", "__keyevent@0__:expired", "spring:session:sessions:idles"]`)
}
