package diagnostics

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"goredis/internal/command"
	"goredis/internal/config"
	"goredis/internal/resp"
)

// The events that are timed.
const (
	commandEvent     = "command"
	fastCommandEvent = "fast-command"
	EvictionEvent    = "eviction-cycle"
	ExpiryEvent      = "expire-cycle"
	DefragEvent      = "active-defrag-cycle"
)

const maxSpikes = 160

// Latency keeps the spikes of each kind of event, and shows the commands' histograms.
type Latency struct {
	table           *command.Table
	thresholdMillis int // 0 for no monitoring
	events          map[string]*history
	showsHistograms bool
	percentiles     []float64
}

// history is an event's worst spike in each of the latest seconds that had one.
type history struct {
	spikes []spike
	worst  int64
}

type spike struct{ unixTime, millis int64 }

// NewLatency declares the monitor's settings. retune is called when its threshold changes.
func NewLatency(r *config.Registry, table *command.Table, retune func() error) *Latency {
	l := &Latency{table: table, events: map[string]*history{}, showsHistograms: true, percentiles: []float64{50, 99, 99.9}}
	r.Int("latency-monitor-threshold", &l.thresholdMillis, 0, math.MaxInt).OnChange(retune)
	r.Bool("latency-tracking", &l.showsHistograms)
	r.Custom("latency-tracking-info-percentiles", l.percentilesText, l.setPercentiles)
	return l
}

// Threshold returns the nanoseconds from which a call is a spike.
func (l *Latency) Threshold() int64 {
	if l.thresholdMillis == 0 {
		return math.MaxInt64
	}
	return int64(min(l.thresholdMillis, math.MaxInt64/1_000_000)) * 1e6
}

// Offer records a call if it was slow enough.
func (l *Latency) Offer(c *command.Call, nanos int64) {
	if c.Command.Is(command.Fast) {
		l.Record(fastCommandEvent, nanos)
	} else {
		l.Record(commandEvent, nanos)
	}
}

// Record notes how long an event took, if that is a spike.
func (l *Latency) Record(event string, nanos int64) {
	if nanos < l.Threshold() {
		return
	}
	h := l.events[event]
	if h == nil {
		h = new(history)
		l.events[event] = h
	}
	h.add(spike{unixTime: time.Now().Unix(), millis: nanos / 1e6})
}

func (h *history) add(s spike) {
	h.worst = max(h.worst, s.millis)
	if last := len(h.spikes) - 1; last >= 0 && h.spikes[last].unixTime == s.unixTime {
		h.spikes[last].millis = max(h.spikes[last].millis, s.millis)
		return
	}
	h.spikes = append(h.spikes[max(len(h.spikes)+1-maxSpikes, 0):], s)
}

func (h *history) extremes() (low, high int64) {
	byMillis := func(a, b spike) int { return cmp.Compare(a.millis, b.millis) }
	return slices.MinFunc(h.spikes, byMillis).millis, slices.MaxFunc(h.spikes, byMillis).millis
}

// Family returns LATENCY.
func (l *Latency) Family() command.Family {
	const flags = command.Admin | command.NoScript | command.Loading | command.Stale
	tips := []string{"nondeterministic_output", "request_policy:all_nodes", "response_policy:special"}
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "latency", Summary: "Reports how long commands take.",
		Subcommands: []*command.Spec{
			&command.Help,
			{Name: "latest", Summary: "Returns each event's latest and worst spike.", Flags: flags, Tips: tips, Run: l.latest},
			{Name: "history", Syntax: "event", Summary: "Returns an event's spikes.", Flags: flags, Tips: tips, Run: l.history},
			{Name: "graph", Syntax: "event", Summary: "Draws an event's spikes.", Flags: flags, Tips: tips, Run: l.graph},
			{Name: "doctor", Summary: "Sums the spikes up in words.", Flags: flags, Tips: tips, Run: l.doctor},
			{
				Name: "histogram", Syntax: "[command [command ...]]", Summary: "Returns how many calls took up to each length of time.",
				Flags: flags, Tips: tips, Run: l.histograms,
			},
			{
				Name: "reset", Syntax: "[event [event ...]]", Summary: "Forgets the spikes of some events, or of all.",
				Flags: flags, Tips: []string{"request_policy:all_nodes", "response_policy:agg_sum"}, Run: l.reset,
			},
		},
	}}}
}

func (l *Latency) latest(c *command.Call) error {
	c.Reply.Array(len(l.events))
	for _, event := range slices.Sorted(maps.Keys(l.events)) {
		h := l.events[event]
		last := h.spikes[len(h.spikes)-1]
		c.Reply.Array(4)
		c.Reply.BulkString(event)
		c.Reply.Int64(last.unixTime)
		c.Reply.Int64(last.millis)
		c.Reply.Int64(h.worst)
	}
	return nil
}

func (l *Latency) history(c *command.Call) error {
	h := cmp.Or(l.events[string(c.Args[2])], new(history))
	c.Reply.Array(len(h.spikes))
	for _, s := range h.spikes {
		c.Reply.Array(2)
		c.Reply.Int64(s.unixTime)
		c.Reply.Int64(s.millis)
	}
	return nil
}

func (l *Latency) reset(c *command.Call) error {
	before := len(l.events)
	if len(c.Args) == 2 {
		clear(l.events)
	}
	for _, event := range c.Words(2) {
		delete(l.events, event)
	}
	return c.Reply.Int(before - len(l.events))
}

func (l *Latency) graph(c *command.Call) error {
	const width = 56
	h := l.events[string(c.Args[2])]
	if h == nil {
		return resp.Errorf("ERR No samples available for event '%s'", c.Args[2])
	}
	low, high := h.extremes()
	text := fmt.Appendf(nil, "%s - high %d ms, low %d ms (all time high %d ms)\n", c.Args[2], high, low, h.worst)
	for _, s := range h.spikes {
		bar := strings.Repeat("#", int(max(s.millis*width/high, 1)))
		text = fmt.Appendf(text, "%6ds ago %s %d ms\n", time.Now().Unix()-s.unixTime, bar, s.millis)
	}
	return c.Reply.Verbatim("txt", text)
}

func (l *Latency) doctor(c *command.Call) error {
	const starved = "Unless a value was huge, the process was kept waiting: look for swapping, a CPU quota, or other work on the machine."
	advice := map[string]string{
		commandEvent:     "A command with much work to do held every other client up. SLOWLOG GET names it.",
		fastCommandEvent: "Even a command with little to do was slow. " + starved,
		EvictionEvent:    "Making room under maxmemory took long. Big values among small ones, or a lowered limit, can cause that.",
		DefragEvent:      "A step of defragmentation should take microseconds. " + starved,
	}
	var text []byte
	for _, event := range slices.Sorted(maps.Keys(l.events)) {
		h := l.events[event]
		low, high := h.extremes()
		text = fmt.Appendf(text, "%s: %d latency spikes of %d to %d ms. The worst ever took %d ms.\n%s\n",
			event, len(h.spikes), low, high, h.worst, advice[event])
	}
	switch {
	case l.thresholdMillis == 0:
		text = append(text, "Latency monitoring is off. CONFIG SET latency-monitor-threshold <milliseconds> turns it on.\n"...)
	case text == nil:
		text = fmt.Appendf(text, "Nothing has taken %d ms or more.\n", l.thresholdMillis)
	}
	return c.Reply.Verbatim("txt", text)
}
