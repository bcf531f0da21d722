package main

import (
	"crypto/sha1"
	"fmt"
	"strconv"

	"goredis/bench/load"
)

const (
	rateLimiter = `
local used = redis.call('INCR', KEYS[1])
if used == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
if used > tonumber(ARGV[2]) then return 0 end
return used`
	jsonUpdate = `
local job = cjson.decode(ARGV[1])
job.attempts = job.attempts + 1
local text = cjson.encode(job)
redis.call('SET', KEYS[1], text)
return #text`
)

// withAOF leaves out rewrites: a forked child would run on while its server is paused.
func withAOF() []string { return []string{"appendonly", "yes", "auto-aof-rewrite-percentage", "0"} }

// serviceSuites has the rows for pub/sub, scripts, the AOF and replication.
func serviceSuites() []suite {
	writeShapes := []shape{{keys: 3e5, bytes: 16}, {keys: 1e5, bytes: 256}}
	limiterSHA, updateSHA := scriptSHA(rateLimiter), scriptSHA(jsonUpdate)
	return []suite{
		// A subscriber may fall behind the load, and must not be cut off for it.
		{family: "pub/sub", settings: []string{"client-output-buffer-limit", "pubsub 0 0 0"}, shapes: []shape{{keys: 1, bytes: 32}, {keys: 1, bytes: 1024}}, rows: []row{publish(1), publish(100)}},
		{family: "aof", shapes: writeShapes, settings: withAOF(), fill: fillStrings, rows: []row{{name: "SET", add: set}}},
		{family: "replication", shapes: writeShapes, settings: []string{"repl-timeout", "3600"}, fill: fillStrings, rows: []row{
			{name: "SET with a replica", add: set, replica: true},
		}},
		{family: luaFamily, shapes: []shape{{keys: 1000, bytes: 16}, {keys: 1e5, bytes: 512}}, fill: loadScripts, rows: []row{
			{name: "rate limiter", work: fixedWork(50), add: func(o *op) {
				o.Add(load.Integer(1), "EVALSHA", limiterSHA, "1", "rate:"+o.anyKey(), "3600", "1000000000")
			}},
			{name: "cjson update", work: fixedWork(100), add: func(o *op) {
				job := fmt.Sprintf(`{"id":%d,"attempts":0,"tags":["mail","daily"],"data":%q}`, o.index, o.anyValue())
				o.Add(load.Integer(o.bytes), "EVALSHA", updateSHA, "1", o.anyKey(), job)
			}},
		}},
	}
}

func publish(subscribers int) row {
	return row{
		name: "PUBLISH to " + strconv.Itoa(subscribers), subscribers: subscribers,
		work:  func(s shape) int { return subscribers * (4 + valueWork(s)) },
		floor: func(s shape) floorWork { return floorWork{replyInteger: subscribers, messageBytes: s.bytes} },
		add:   func(o *op) { o.Add(load.Integer(subscribers), "PUBLISH", channel, o.anyValue()) },
	}
}

func scriptSHA(script string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(script))) }

func loadScripts(_ shape, send load.Send) {
	send("SCRIPT", "LOAD", rateLimiter)
	send("SCRIPT", "LOAD", jsonUpdate)
}
