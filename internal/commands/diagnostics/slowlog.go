// Package diagnostics has the commands that show what the server is busy with:
// SLOWLOG, LATENCY, MONITOR and HOTKEYS.
package diagnostics

import (
	"fmt"
	"math"
	"slices"
	"time"

	"goredis/internal/command"
	"goredis/internal/config"
	"goredis/internal/resp"
)

const group = "server"

// SlowLog keeps the latest commands that took too long.
type SlowLog struct {
	// Total counts every command that has been logged.
	Total command.SlowCalls

	thresholdMicros int // negative for no logging
	maxEntries      int
	maxArgs         int
	maxArgBytes     int
	entries         []slowEntry // oldest first
	nextID          int64
}

type slowEntry struct {
	id, unixTime, micros int64
	args                 []string
	addr, name           string
}

// NewSlowLog declares the log's settings. retune is called when its threshold changes.
func NewSlowLog(r *config.Registry, retune func() error) *SlowLog {
	l := &SlowLog{thresholdMicros: 10_000, maxEntries: 128, maxArgs: 32, maxArgBytes: 128}
	r.Int("slowlog-log-slower-than", &l.thresholdMicros, -1, math.MaxInt).OnChange(retune)
	r.Int("slowlog-max-len", &l.maxEntries, 0, math.MaxInt)
	r.Int("slowlog-entry-max-argc", &l.maxArgs, 2, math.MaxInt32)
	r.Int("slowlog-entry-max-string-len", &l.maxArgBytes, 1, math.MaxInt)
	return l
}

// Threshold returns the nanoseconds from which a call is logged.
func (l *SlowLog) Threshold() int64 {
	if l.thresholdMicros < 0 {
		return math.MaxInt64
	}
	return int64(min(l.thresholdMicros, math.MaxInt64/1000)) * 1000
}

// Offer logs a call if it was slow enough.
func (l *SlowLog) Offer(c *command.Call, nanos int64) {
	if nanos < l.Threshold() || c.Command.Is(command.SkipSlowlog) || l.maxEntries == 0 {
		return
	}
	l.Total.Record(nanos)
	c.Command.Stats.Slow.Record(nanos)
	l.entries = append(l.entries, slowEntry{
		id: l.nextID, unixTime: time.Now().Unix(), micros: nanos / 1000,
		args: l.abridge(c.Command.Shown(c.Args)), addr: c.Client.Addr, name: c.Client.Name,
	})
	l.nextID++
	excess := max(len(l.entries)-l.maxEntries, 0)
	clear(l.entries[:excess])
	l.entries = l.entries[excess:]
}

func (l *SlowLog) abridge(args [][]byte) []string {
	shown := make([]string, min(len(args), l.maxArgs))
	for i, arg := range args[:len(shown)] {
		shown[i] = string(arg[:min(len(arg), l.maxArgBytes)])
		if len(arg) > l.maxArgBytes {
			shown[i] += fmt.Sprintf("... (%d more bytes)", len(arg)-l.maxArgBytes)
		}
	}
	if len(args) > len(shown) {
		shown[len(shown)-1] = fmt.Sprintf("... (%d more arguments)", len(args)-len(shown)+1)
	}
	return shown
}

// Family returns SLOWLOG.
func (l *SlowLog) Family() command.Family {
	const flags = command.Admin | command.Loading | command.Stale
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "slowlog", Summary: "Reads the log of slow commands.",
		Subcommands: []*command.Spec{
			&command.Help,
			{
				Name: "get", Syntax: "[count]", Summary: "Returns the latest entries: ten, count of them, or all for -1.",
				Flags: flags, Tips: []string{"request_policy:all_nodes", "nondeterministic_output"}, Run: l.get,
			},
			{
				Name: "len", Summary: "Returns the number of entries.",
				Flags: flags, Tips: []string{"request_policy:all_nodes", "response_policy:agg_sum", "nondeterministic_output"},
				Run: func(c *command.Call) error { return c.Reply.Int(len(l.entries)) },
			},
			{
				Name: "reset", Summary: "Empties the log.",
				Flags: flags, Tips: []string{"request_policy:all_nodes", "response_policy:all_succeeded"},
				Run: func(c *command.Call) error {
					l.entries = nil
					return c.Reply.OK()
				},
			},
		},
	}}}
}

func (l *SlowLog) get(c *command.Call) (err error) {
	count := int64(10)
	if len(c.Args) > 3 {
		return c.SubcommandSyntaxError()
	}
	if len(c.Args) == 3 {
		if count, err = c.IntBetween(2, -1, math.MaxInt64, resp.Error("ERR count should be greater than or equal to -1")); err != nil {
			return err
		}
	}
	latest, w := l.entries, c.Reply
	if count >= 0 {
		latest = latest[max(len(latest)-int(count), 0):]
	}
	w.Array(len(latest))
	for _, e := range slices.Backward(latest) {
		w.Array(6)
		w.Int64(e.id)
		w.Int64(e.unixTime)
		w.Int64(e.micros)
		w.Strings(e.args...)
		w.BulkString(e.addr)
		w.BulkString(e.name)
	}
	return nil
}
