package differ

import (
	"fmt"
	"slices"
	"strings"

	"goredis/internal/testkit/process"
	"goredis/internal/wire"
)

// Peer is a server program under comparison. It is started when needed, and again after a crash.
type Peer struct {
	Program, Dir string
	server       *process.Server
}

// Close stops the program, and reports whether it exited cleanly.
func (p *Peer) Close() error {
	if p.server == nil {
		return nil
	}
	return p.server.Stop()
}

// endOfStep is the channel of the message that follows each step, to tell whose notifications are whose.
const endOfStep = "step"

// An outcome is all that a server did in an episode, step by step.
type outcome struct {
	replies, events [][]wire.Value
	err             error
}

// play runs an episode on an empty server, with a new append-only file if it is to be logged.
func (p *Peer) play(pipeline []byte, steps []step, logged bool) (o outcome) {
	if p.server == nil {
		flags := process.Flags("save", "", "enable-debug-command", "yes", "proto-max-bulk-len", "1mb")
		if p.server, o.err = process.Start(p.Dir, append([]string{p.Program}, flags...)...); o.err != nil {
			return o
		}
	}
	err := p.reset(logged)
	if err == nil {
		err = o.collect(p.server.Addr, pipeline, steps)
	}
	if err != nil {
		p.server.Kill()
		o.err = fmt.Errorf("%s: %w\n%.3000s", p.Program, err, p.server.Log())
		p.server = nil
	}
	return o
}

func (p *Peer) reset(logged bool) error {
	defaults := "CONFIG SET appendonly no notify-keyspace-events EAmnocT"
	for _, setting := range thresholds {
		defaults += " " + setting[0] + " " + setting[1]
	}
	_, err := p.ask(defaults, "FLUSHALL", "DEBUG SET-ACTIVE-EXPIRE 0")
	for waiting := logged; waiting && err == nil; {
		var replies []wire.Value
		if replies, err = p.ask("CONFIG SET appendonly yes", "INFO persistence"); err == nil {
			waiting = replies[1].Field("aof_rewrite_in_progress")+replies[1].Field("aof_rewrite_scheduled") != "00"
		}
	}
	return err
}

func (o *outcome) collect(addr string, pipeline []byte, steps []step) error {
	var conns [2]*wire.Conn
	for i := range conns {
		conn, err := wire.Dial(addr)
		if err != nil {
			return err
		}
		defer conn.Close()
		conns[i] = conn
	}
	client, listener := conns[0], conns[1]
	if _, err := listener.Call("PSUBSCRIBE", "*"); err != nil {
		return err
	}
	// A server takes in all of a pipeline, whether or not its replies are being read.
	if err := client.Send(pipeline); err != nil {
		return err
	}
	for _, s := range steps {
		replies := make([]wire.Value, len(s)+1)
		for i := range replies {
			var err error
			if replies[i], err = client.Receive(); err != nil {
				return err
			}
		}
		events, err := eventsOfStep(listener)
		if err != nil {
			return err
		}
		o.replies, o.events = append(o.replies, replies), append(o.events, events)
	}
	return nil
}

// eventsOfStep returns each notification's channel and text.
func eventsOfStep(listener *wire.Conn) (events []wire.Value, err error) {
	for {
		message, err := listener.Receive()
		if err != nil || message.Items[2].Text == endOfStep {
			return events, err
		}
		events = append(events, wire.Value{Kind: '*', Items: message.Items[2:]})
	}
}

// replaysLog checks that the append-only file of the episode just played gives the data back.
// Like the episode it ends with a reload, which can turn a score of -0 into 0.
func (p *Peer) replaysLog() error {
	replies, err := p.ask("DEBUG DIGEST", "DEBUG LOADAOF", "DEBUG RELOAD", "DEBUG DIGEST")
	if err == nil && replies[0].Text != replies[3].Text {
		err = fmt.Errorf("DEBUG LOADAOF changes the digest from %s to %s", replies[0], replies[3])
	}
	return err
}

// Unexercised returns the commands of a grammar that have never run on the peer without an error.
func (p *Peer) Unexercised(g *Grammar) ([]string, error) {
	replies, err := p.ask("INFO commandstats")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, rules := range g.byGroup {
		for _, r := range rules {
			counts := map[string]string{}
			for pair := range strings.SplitSeq(replies[0].Field("cmdstat_"+r.FullName), ",") {
				name, count, _ := strings.Cut(pair, "=")
				counts[name] = count
			}
			if counts["calls"] == counts["failed_calls"] {
				names = append(names, r.FullName)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (p *Peer) ask(commands ...string) ([]wire.Value, error) {
	if p.server == nil {
		return nil, fmt.Errorf("%s is not running", p.Program)
	}
	conn, err := wire.Dial(p.server.Addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	replies := make([]wire.Value, len(commands))
	for i := 0; i < len(commands) && err == nil; i++ {
		replies[i], err = conn.Call(strings.Fields(commands[i])...)
	}
	return replies, err
}
