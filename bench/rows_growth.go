package main

import (
	"strconv"

	"goredis/bench/load"
)

func growthSuites() []growthSuite {
	return []growthSuite{
		{"keys", shape{bytes: 16}, constant, fillStrings, []growthRow{
			{"GET", constant, get},
			{"SET", constant, set},
			{"lock and unlock", constant, lockAndUnlock},
			{"RANDOMKEY", constant, func(o *op) { o.Add(load.Bulk(1), "RANDOMKEY") }},
			{"KEYS that matches one", linear, func(o *op) { o.Add(load.Array(1), "KEYS", "*"+o.anyKey()) }},
			{"EXPIRE", constant, expire},
		}},
		{"list", shape{keys: 1, bytes: 12}, constant, fillLists, []growthRow{
			{"LINDEX", linear, listIndex},
			{"LPOS of the last", linear, func(o *op) { o.Add(load.Integer(o.items-1), "LPOS", o.key(0), o.value(o.items-1)) }},
			{"push and pop", constant, pushAndPop},
		}},
		{"hash", shape{keys: 1, bytes: 12}, constant, fillHashes, []growthRow{
			{"HGET", constant, getField},
			{"HSET", constant, setField},
			{"HRANDFIELD", constant, func(o *op) { o.Add(load.Bulk(1), "HRANDFIELD", o.key(0)) }},
			{"HKEYS", linear, func(o *op) { o.Add(load.Array(o.items), "HKEYS", o.key(0)) }},
		}},
		{"set", shape{keys: 1}, constant, fillSets, []growthRow{
			{"SISMEMBER", constant, isMember},
			{"SADD and SREM", constant, addAndRemove},
			{"SMEMBERS", linear, allMembers},
		}},
		{"sorted set", shape{keys: 1}, logarithmic, fillSortedSets, []growthRow{
			{"ZSCORE", constant, memberScore},
			{"ZRANK", logarithmic, memberRank},
			{"ZADD and ZREM", logarithmic, addAndRemoveScored},
			{"ZRANGE of one by rank", logarithmic, func(o *op) {
				rank := strconv.Itoa(o.anyItem())
				o.Add(load.Array(1), "ZRANGE", o.key(0), rank, rank)
			}},
			{"ZRANGE of all", linear, func(o *op) { o.Add(load.Array(o.items), "ZRANGE", o.key(0), "0", "-1") }},
		}},
		{"stream", shape{keys: 1, bytes: 10}, constant, fillStreams, []growthRow{
			{"XRANGE 30", logarithmic, streamRange},
			{"XCLAIM and XACK", logarithmic, claimAndAcknowledge},
			{"capped XADD", constant, func(o *op) { addCapped(o, o.key(0)) }},
		}},
	}
}
