package main

import (
	"strconv"

	"goredis/bench/load"
)

func collectionSuites() []suite {
	return []suite{
		{family: "list", shapes: []shape{{keys: 2000, items: 600, bytes: 10}, {keys: 20, items: 1e5, bytes: 32}}, fill: fillLists, rows: []row{
			{name: "LINDEX", work: fixedWork(20), add: listIndex},
			listRange(100),
			listRange(600),
			{name: "push and pop", add: pushAndPop},
			{name: "push and trim", add: pushAndTrim},
		}},
		{family: "list", shapes: []shape{{keys: 1, bytes: 16}, {keys: 1, bytes: 1024}}, rows: []row{
			{name: "BRPOP workers", add: handOver, work: fixedWork(1024)},
		}},
		{family: "hash", shapes: []shape{{keys: 1e5, items: 12, bytes: 10}, {keys: 1000, items: 1000, bytes: 20}}, fill: fillHashes, rows: []row{
			{name: "HGET", add: getField},
			{name: "HGETALL", work: itemsWork, add: func(o *op) { o.Add(load.Array(2*o.items), "HGETALL", o.anyKey()) }},
			{name: "HSET", add: setField},
			{name: "HINCRBY", add: func(o *op) { o.Add(load.Integer(1), "HINCRBY", o.anyKey(), o.member(o.anyItem()&^1), "1") }},
		}},
		{
			family: "set", fill: fillSets,
			shapes: []shape{{keys: 5000, items: 200, integers: true}, {keys: 25e3, items: 40}, {keys: 700, items: 1400}},
			rows: []row{
				{name: "SISMEMBER", add: isMember},
				{name: "SADD and SREM", add: addAndRemove},
				{name: "SMEMBERS", work: itemsWork, add: allMembers},
				setAlgebra("SINTER"),
				setAlgebra("SUNION"),
				setAlgebra("SDIFF"),
			},
		},
		{family: "sorted set", shapes: []shape{{keys: 1e4, items: 100}, {keys: 2, items: 3e5}}, fill: fillSortedSets, rows: []row{
			{name: "ZSCORE", add: memberScore},
			{name: "ZRANK", add: memberRank},
			{name: "range of 20 by score", work: fixedWork(40), add: rangeByScore},
			{name: "top 10", work: fixedWork(20), add: func(o *op) {
				o.Add(load.Array(2*min(o.items, 10)), "ZREVRANGE", o.anyKey(), "0", "9", "WITHSCORES")
			}},
			{name: "ZADD and ZREM", add: addAndRemoveScored},
			{name: "ZINCRBY", add: func(o *op) {
				o.Add(load.Bulk(1), "ZINCRBY", o.anyKey(), strconv.Itoa(o.random.IntN(scoreLimit/100)), o.anyMember())
			}},
		}},
		{family: "sorted set", shapes: []shape{{keys: 4000, items: 50}, {keys: 100, items: 2000}}, fill: fillSortedSets, rows: []row{
			{name: "ZUNIONSTORE", work: func(s shape) int { return 8 * s.items }, add: func(o *op) {
				o.Add(load.Integer(o.items), "ZUNIONSTORE", o.own("union:"), "2", o.anyKey(), o.anyKey())
			}},
		}},
	}
}

func fillLists(s shape, send load.Send) {
	s.fillCollections(send, "RPUSH", func(_, i int) []string { return []string{s.value(i)} })
}

func listRange(n int) row {
	return row{name: "LRANGE " + strconv.Itoa(n), work: fixedWork(n), add: func(o *op) {
		o.Add(load.Array(min(n, o.items)), "LRANGE", o.anyKey(), "0", strconv.Itoa(n-1))
	}}
}

func pushAndPop(o *op) {
	key := o.anyKey()
	o.Add(load.Integer(o.items), "LPUSH", key, o.anyValue())
	o.Add(load.Bulk(o.bytes), "RPOP", key)
}

func pushAndTrim(o *op) {
	key := o.anyKey()
	o.Add(load.Integer(o.items), "LPUSH", key, o.anyValue())
	o.Add(load.Status(), "LTRIM", key, "0", strconv.Itoa(o.items-1))
}

// handOver pairs the clients: one queues a job and awaits the answer, the
// other awaits the job and answers. So each BRPOP blocks and is woken.
func handOver(o *op) {
	jobs, answers := numbered("jobs:", o.client/2, 3), numbered("answers:", o.client/2, 3)
	if o.client%2 == 0 {
		o.Add(load.Integer(1), "LPUSH", jobs, o.anyValue())
		o.Add(load.Array(2), "BRPOP", answers, "0")
	} else {
		o.Add(load.Array(2), "BRPOP", jobs, "0")
		o.Add(load.Integer(1), "LPUSH", answers, o.anyValue())
	}
}

// fillHashes puts counters in the even fields and text in the odd ones.
func fillHashes(s shape, send load.Send) {
	s.fillCollections(send, "HSET", func(k, i int) []string {
		if i%2 == 0 {
			return []string{s.member(i), strconv.Itoa(1000 + k)}
		}
		return []string{s.member(i), s.value(k)}
	})
}

// setMember is chosen so that any two sets share about half their members.
func (s shape) setMember(k, i int) string { return s.member(2*i + scatter(k, i, 2)) }

func fillSets(s shape, send load.Send) {
	s.fillCollections(send, "SADD", func(k, i int) []string { return []string{s.setMember(k, i)} })
}

func isMember(o *op) {
	k := o.random.IntN(o.keys)
	o.Add(load.Integer(1), "SISMEMBER", o.key(k), o.setMember(k, o.anyItem()))
}

func addAndRemove(o *op) {
	key := o.anyKey()
	o.Add(load.Integer(1), "SADD", key, o.newMember())
	o.Add(load.Integer(1), "SREM", key, o.newMember())
}

// setAlgebra combines two sets, and expects the exact size of the result.
func setAlgebra(command string) row {
	return row{name: command, work: func(s shape) int { return 4 * s.items }, add: func(o *op) {
		a, b, shared := o.random.IntN(o.keys), o.random.IntN(o.keys), 0
		for i := range o.items {
			shared += 1 ^ scatter(a, i, 2) ^ scatter(b, i, 2)
		}
		size := map[string]int{"SINTER": shared, "SUNION": 2*o.items - shared, "SDIFF": o.items - shared}[command]
		o.Add(load.Array(size), command, o.key(a), o.key(b))
	}}
}

const scoreLimit = 1_000_000

func fillSortedSets(s shape, send load.Send) {
	s.fillCollections(send, "ZADD", func(k, i int) []string {
		return []string{strconv.Itoa(scatter(k, i, scoreLimit)), s.member(i)}
	})
}

// rangeByScore starts low enough that the range is all but always full.
func rangeByScore(o *op) {
	from := strconv.Itoa(o.random.IntN(scoreLimit / 2))
	o.Add(load.Array(2*min(o.items/10, 20)), "ZRANGEBYSCORE", o.anyKey(), from, "+inf", "WITHSCORES", "LIMIT", "0", "20")
}

func addAndRemoveScored(o *op) {
	key := o.anyKey()
	o.Add(load.Integer(1), "ZADD", key, strconv.Itoa(o.random.IntN(scoreLimit)), o.newMember())
	o.Add(load.Integer(1), "ZREM", key, o.newMember())
}

func listIndex(o *op) {
	o.Add(load.Bulk(o.bytes), "LINDEX", o.anyKey(), strconv.Itoa(o.anyItem()))
}

func getField(o *op) { o.Add(load.Bulk(1), "HGET", o.anyKey(), o.anyMember()) }

func setField(o *op) {
	o.Add(load.Integer(0), "HSET", o.anyKey(), o.member(o.anyItem()|1), o.anyValue())
}

func allMembers(o *op) { o.Add(load.Array(o.items), "SMEMBERS", o.anyKey()) }

func memberScore(o *op) { o.Add(load.Bulk(1), "ZSCORE", o.anyKey(), o.anyMember()) }

func memberRank(o *op) { o.Add(load.Integer(0), "ZRANK", o.anyKey(), o.anyMember()) }
