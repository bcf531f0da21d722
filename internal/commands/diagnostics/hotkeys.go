package diagnostics

import (
	"math"
	"math/rand/v2"
	"time"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/info"
	"goredis/internal/resp"
)

// HotKeys finds the keys that take the most time and traffic, while it is asked to.
type HotKeys struct {
	loop        *ae.Loop
	hooks       []hook.Switch
	timer       *ae.Timer
	survey      *survey // nil before START and after RESET
	replyBefore int
	refs        []command.KeyRef
}

// survey is the options and findings of one HOTKEYS START.
type survey struct {
	byNanos, byBytes heaviest // nil if not asked for
	count, ratio     int64
	seconds          int64

	active                 bool
	start, end             moment
	nanos, bytes, keyBytes int64 // keyBytes counts only the calls that were sampled
}

type moment struct {
	unixMillis int64
	cpu        info.CPU
}

// NewHotKeys returns a service whose hooks are off.
func NewHotKeys(loop *ae.Loop, d *dispatch.Dispatcher) *HotKeys {
	h := &HotKeys{loop: loop}
	h.timer = loop.NewTimer(h.finish)
	h.hooks = []hook.Switch{d.Starting.Add(h.starting).Set(false), d.Finished.Add(h.finished).Set(false)}
	return h
}

func (h *HotKeys) now() moment { return moment{h.loop.Clock.UnixMilli(), info.ProcessCPU()} }

func (h *HotKeys) isActive() bool { return h.survey != nil && h.survey.active }

func (h *HotKeys) activate(on bool) {
	h.survey.active = on
	for _, s := range h.hooks {
		s.Set(on)
	}
}

func (h *HotKeys) finish() {
	h.timer.Stop()
	h.activate(false)
	h.survey.end = h.now()
}

func (h *HotKeys) starting(c *command.Call) {
	if !c.Client.Is(client.Script) {
		h.replyBefore = c.Reply.Len()
	}
}

// finished shares a call's cost among its keys. A script's goes to the keys that it declares.
func (h *HotKeys) finished(c *command.Call, outcome dispatch.Outcome) {
	if c.Client.Is(client.Script|client.Loader) || c.Command.Is(command.PubSub) {
		return
	}
	if h.refs, _ = c.Command.Keys(c.Args, h.refs[:0]); len(h.refs) == 0 {
		return
	}
	s, bytes := h.survey, int64(max(c.Reply.Len()-h.replyBefore, 0))
	if !outcome.Retried {
		bytes += requestSize(c.Args)
	}
	s.nanos += outcome.Nanos
	s.bytes += bytes
	if rand.Int64N(s.ratio) != 0 {
		return
	}
	s.keyBytes += bytes
	for _, ref := range h.refs {
		if s.byNanos != nil {
			s.byNanos.add(c.Args[ref.Index], outcome.Nanos/int64(len(h.refs)))
		}
		if s.byBytes != nil {
			s.byBytes.add(c.Args[ref.Index], bytes/int64(len(h.refs)))
		}
	}
}

// requestSize returns the length of a request in RESP.
func requestSize(args [][]byte) int64 {
	var scratch [24]byte
	size := len(resp.AppendHeader(scratch[:0], '*', int64(len(args))))
	for _, arg := range args {
		size += len(resp.AppendHeader(scratch[:0], '$', int64(len(arg)))) + len(arg) + len("\r\n")
	}
	return int64(size)
}

// WriteInfo writes the Hotkeys section.
func (h *HotKeys) WriteInfo(w *info.Writer) {
	if h.survey != nil {
		w.Field("hotkeys-tracking-active", h.survey.active)
	}
}

// Family returns HOTKEYS.
func (h *HotKeys) Family() command.Family {
	const flags = command.Admin | command.NoScript
	tips := []string{"request_policy:special"}
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "hotkeys", Summary: "Finds the keys that take the most time or traffic.",
		Subcommands: []*command.Spec{
			&command.Help,
			{
				Name: "start", Syntax: "METRICS count [CPU] [NET] [COUNT k] [DURATION seconds] [SAMPLE ratio]", Arity: -2,
				Summary: "Begins to measure keys.", Flags: flags, Tips: tips, Run: h.start,
			},
			{Name: "stop", Summary: "Stops measuring, and keeps the findings.", Flags: flags, Tips: tips, Run: h.stop},
			{Name: "reset", Summary: "Forgets the findings.", Flags: flags, Tips: tips, Run: h.reset},
			{
				Name: "get", Summary: "Returns the findings so far.", Flags: flags, Run: h.get,
				Tips: []string{"nondeterministic_output", "request_policy:special", "response_policy:special"},
			},
		},
	}}}
}

func (h *HotKeys) start(c *command.Call) error {
	if h.isActive() {
		return resp.Error("ERR hotkey tracking session already in progress")
	}
	s := &survey{count: 10, ratio: 1, start: h.now()}
	next, err := s.parseMetrics(c)
	for ; err == nil && next < len(c.Args); next += 2 {
		err = s.parseOption(c, next)
	}
	if err != nil {
		return err
	}
	h.survey = s
	h.activate(true)
	if s.seconds > 0 {
		h.timer.Reset(time.Duration(s.seconds) * time.Second)
	}
	return c.Reply.OK()
}

func (s *survey) parseMetrics(c *command.Call) (next int, err error) {
	if len(c.Args) < 4 || !c.Is(2, "metrics") {
		return 0, resp.Error("ERR METRICS parameter is required")
	}
	count, err := c.IntBetween(3, 1, 2, resp.Error("ERR METRICS count must be > 0 and <= 2"))
	if err != nil {
		return 0, err
	}
	for next = 4; next < 4+int(count); next++ {
		switch {
		case next == len(c.Args):
			return 0, resp.Error("ERR METRICS count does not match number of metric types provided")
		case c.Is(next, "cpu") && s.byNanos != nil:
			return 0, resp.Error("ERR METRICS CPU defined more than once!")
		case c.Is(next, "net") && s.byBytes != nil:
			return 0, resp.Error("ERR METRICS NET defined more than once!")
		case c.Is(next, "cpu"):
			s.byNanos = heaviest{}
		case c.Is(next, "net"):
			s.byBytes = heaviest{}
		}
	}
	if s.byNanos == nil && s.byBytes == nil {
		return 0, resp.Error("ERR METRICS no valid metrics passed. Supported: CPU|NET")
	}
	return next, nil
}

func (s *survey) parseOption(c *command.Call, i int) (err error) {
	switch {
	case i+1 == len(c.Args):
		err = command.ErrSyntax
	case c.Is(i, "count"):
		s.count, err = c.IntBetween(i+1, 1, 64, resp.Error("ERR COUNT must be between 1 and 64"))
	case c.Is(i, "duration"):
		s.seconds, err = c.IntBetween(i+1, 1, 1_000_000, resp.Error("ERR DURATION must be between 1 and 1000000"))
	case c.Is(i, "sample"):
		s.ratio, err = c.IntBetween(i+1, 1, math.MaxInt32, resp.Error("ERR SAMPLE ratio must be positive"))
	case c.Is(i, "slots"):
		err = resp.Error("ERR SLOTS parameter cannot be used in non-cluster mode")
	default:
		err = command.ErrSyntax
	}
	return err
}

func (h *HotKeys) stop(c *command.Call) error {
	if !h.isActive() {
		return c.Reply.Null()
	}
	h.finish()
	return c.Reply.OK()
}

func (h *HotKeys) reset(c *command.Call) error {
	if h.isActive() {
		return resp.Error("ERR hotkey tracking session in progress, stop tracking first")
	}
	h.survey = nil
	return c.Reply.OK()
}

func (h *HotKeys) get(c *command.Call) error {
	const lastSlot = 16383
	s, w := h.survey, c.Reply
	if s == nil {
		return w.Null()
	}
	if s.active {
		s.end = h.now()
	}
	w.Array(1)
	fields, count := w.Begin(resp.Map), 0
	field := func(name string) *resp.Writer {
		count++
		w.BulkString(name)
		return w
	}
	field("tracking-active").Flag(s.active)
	field("sample-ratio").Int64(s.ratio)
	field("selected-slots").Array(1)
	w.Array(2)
	w.Int(0)
	w.Int(lastSlot)
	field("all-commands-all-slots-us").Int64(s.nanos / 1000)
	field("net-bytes-all-commands-all-slots").Int64(s.bytes)
	field("collection-start-time-unix-ms").Int64(s.start.unixMillis)
	field("collection-duration-ms").Int64(s.end.unixMillis - s.start.unixMillis)
	if s.byNanos != nil {
		field("total-cpu-time-user-ms").Int64((s.end.cpu.User - s.start.cpu.User).Milliseconds())
		field("total-cpu-time-sys-ms").Int64((s.end.cpu.System - s.start.cpu.System).Milliseconds())
	}
	if s.byBytes != nil {
		field("total-net-bytes").Int64(s.keyBytes)
	}
	if s.byNanos != nil {
		writeTallies(field("by-cpu-time-us"), s.byNanos.top(int(s.count)), 1000)
	}
	if s.byBytes != nil {
		writeTallies(field("by-net-bytes"), s.byBytes.top(int(s.count)), 1)
	}
	return w.End(fields, count)
}

func writeTallies(w *resp.Writer, tallies []*tally, unit int64) {
	w.Array(2 * len(tallies))
	for _, t := range tallies {
		w.BulkString(t.key)
		w.Int64((t.weight + unit - 1) / unit)
	}
}
