package workload

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"goredis/internal/wire"
)

// Describe returns a line for each key that a workload may have written, with a
// hash of all that can be read of it, deadlines and consumer groups included.
// Servers that hold equal data give equal lines. It needs Redis 7 or later.
func Describe(conn *wire.Conn) (string, error) {
	d := describer{conn: conn}
	var lines []string
	for _, db := range []string{"2", "1", "0"} {
		d.call("SELECT", db)
		for _, key := range d.call("KEYS", "*").Strings() {
			kind := d.call("TYPE", key).String()
			contents := fmt.Sprint(d.call("PEXPIRETIME", key), d.contents(key, kind))
			lines = append(lines, fmt.Sprintf("%s %s %s %.6x\n", db, key, kind[1:], sha256.Sum256([]byte(contents))))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, ""), d.err
}

type describer struct {
	conn *wire.Conn
	err  error
}

func (d *describer) call(args ...string) (reply wire.Value) {
	if d.err == nil {
		reply, d.err = d.conn.Call(args...)
	}
	return reply
}

func (d *describer) contents(key, kind string) (items []string) {
	switch kind {
	case "+string":
		return []string{d.call("GET", key).String()}
	case "+list":
		return d.call("LRANGE", key, "0", "-1").Strings()
	case "+set":
		return slices.Sorted(slices.Values(d.call("SMEMBERS", key).Strings()))
	case "+zset":
		for pair := range slices.Chunk(d.call("ZRANGE", key, "0", "-1", "WITHSCORES").Strings(), 2) {
			score, _ := strconv.ParseFloat(pair[1], 64) // releases differ in how they print it
			items = append(items, fmt.Sprint(pair[0], score))
		}
		return items
	case "+hash":
		return d.hash(key)
	}
	items = append(items, d.call("XRANGE", key, "-", "+").String())
	for _, group := range []string{"G0", "G1"} {
		if pending, err := d.conn.Call("XPENDING", key, group); err == nil {
			items = append(items, pending.String())
		}
	}
	return items
}

func (d *describer) hash(key string) (items []string) {
	fields := slices.Sorted(slices.Values(d.call("HKEYS", key).Strings()))
	items = append(d.call(append([]string{"HMGET", key}, fields...)...).Strings(), fields...)
	// A server that lacks the command has no deadlines either.
	deadlines, err := d.conn.Call(append([]string{"HPEXPIRETIME", key, "FIELDS", strconv.Itoa(len(fields))}, fields...)...)
	if err == nil && strings.Count(deadlines.String(), "-1") != len(fields) {
		items = append(items, deadlines.String())
	}
	return items
}
