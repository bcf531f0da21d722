package diagnostics

import (
	"fmt"
	"slices"
	"strings"

	"goredis/internal/client"
	"goredis/internal/clock"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/resp"
	"goredis/internal/words"
)

// monitors are the clients that watch every command.
type monitors struct {
	clock    *clock.Clock
	watchers []*client.Client
	hooks    []hook.Switch
}

// Monitor returns MONITOR. Its hooks are on only while somebody watches.
func Monitor(d *dispatch.Dispatcher, clients *client.Registry, now *clock.Clock) command.Family {
	m := &monitors{clock: now}
	m.hooks = []hook.Switch{
		// A script is shown ahead of its calls, and anything else once it has run.
		d.Starting.Add(func(c *command.Call) {
			if c.Command.Is(command.SkipMonitor) {
				m.show(c)
			}
		}),
		d.Finished.Add(func(c *command.Call, outcome dispatch.Outcome) {
			if !c.Command.Is(command.SkipMonitor) && !outcome.Retried {
				m.show(c)
			}
		}),
	}
	m.switchHooks()
	clients.Reset.Add(m.leave)
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "monitor", Summary: "Streams the commands that the server runs.",
		Flags: command.Admin | command.NoScript | command.Loading | command.Stale, Run: m.join,
	}}}
}

func (m *monitors) switchHooks() {
	for _, h := range m.hooks {
		h.Set(len(m.watchers) > 0)
	}
}

func (m *monitors) join(c *command.Call) error {
	if !c.CanBlock() {
		return resp.Error("ERR MONITOR isn't allowed for DENY BLOCKING client")
	}
	if c.Client.Is(client.Monitor | client.Replica) {
		return nil // as in Redis, not even a reply
	}
	c.Client.Mark(client.Monitor, true)
	m.watchers = append(m.watchers, c.Client)
	m.switchHooks()
	return c.Reply.OK()
}

func (m *monitors) leave(c *client.Client) {
	if c.Is(client.Monitor) {
		c.Mark(client.Monitor, false)
		m.watchers = slices.DeleteFunc(m.watchers, func(other *client.Client) bool { return other == c })
		m.switchHooks()
	}
}

func (m *monitors) show(c *command.Call) {
	sender := c.Client
	if c.Command.Is(command.Admin) || sender.Is(client.Loader) {
		return
	}
	origin := sender.Addr
	if sender.Is(client.Script) {
		origin = "lua"
	} else if sender.Is(client.UnixSocket) {
		origin = "unix:" + strings.TrimSuffix(origin, ":0")
	}
	micros := m.clock.UnixMicro()
	line := fmt.Appendf(c.Scratch[:0], "+%d.%06d [%d %s]", micros/1e6, micros%1e6, sender.DB.Index, origin)
	for _, arg := range c.Command.Shown(c.Args) {
		line = words.AppendQuoted(append(line, ' '), arg)
	}
	c.Scratch = append(line, "\r\n"...)
	for _, watcher := range m.watchers {
		watcher.Out().Raw(c.Scratch)
	}
}
