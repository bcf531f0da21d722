package differ

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"goredis/internal/testkit/process"
	"goredis/internal/testkit/wire"
	"goredis/internal/words"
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

func (p *Peer) play(pipeline []byte, steps []step) (o outcome) {
	if p.server == nil {
		flags := process.Flags("save", "", "enable-debug-command", "yes", "notify-keyspace-events", "EAmnocT", "proto-max-bulk-len", "1mb")
		if p.server, o.err = process.Start(p.Dir, append([]string{p.Program}, flags...)...); o.err != nil {
			return o
		}
	}
	if err := o.collect(p.server.Addr, pipeline, steps); err != nil {
		p.server.Kill()
		o.err = fmt.Errorf("%s: %w\n%.3000s", p.Program, err, p.server.Log())
		p.server = nil
	}
	return o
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
	reset := []string{"CONFIG", "SET"}
	for _, setting := range thresholds {
		reset = append(reset, setting[:2]...)
	}
	for _, args := range [][]string{{"FLUSHALL"}, reset, {"PSUBSCRIBE", "*"}} {
		if _, err := listener.Call(args...); err != nil {
			return err
		}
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

// Difference is the first thing in which two servers' outcomes differ.
type Difference struct {
	Topic  string // the command, or the event
	Detail string
}

// Compare plays an episode on both servers. It returns the number of commands compared, and nil if they agree.
func Compare(ours, theirs *Peer, e Episode) (int, *Difference) {
	var pipeline []byte
	for _, s := range e.steps {
		for _, r := range s {
			pipeline = wire.AppendCommand(pipeline, r.args...)
		}
		pipeline = wire.AppendCommand(pipeline, "PUBLISH", endOfStep, "")
	}
	var got, want outcome
	var both sync.WaitGroup
	both.Go(func() { got = ours.play(pipeline, e.steps) })
	both.Go(func() { want = theirs.play(pipeline, e.steps) })
	both.Wait()
	if err := errors.Join(got.err, want.err); err != nil {
		return 0, &Difference{"failure", err.Error()}
	}
	return firstDifference(e.steps, got, want)
}

func firstDifference(steps []step, got, want outcome) (compared int, _ *Difference) {
	var j judge
	for n, s := range steps {
		for i, r := range s {
			if compared++; !j.agree(r.meant, got.replies[n][i], want.replies[n][i]) {
				return compared, &Difference{j.topic, describe(words.Join(r.args...), got.replies[n][i:i+1], want.replies[n][i:i+1])}
			}
			if j.parted {
				return compared, nil
			}
		}
		if !j.agreeOnEvents(got.events[n], want.events[n]) {
			return compared, &Difference{"events of " + s[0].meant[0], describe("the last step's events", got.events[n], want.events[n])}
		}
	}
	return compared, nil
}

func describe(what string, got, want []wire.Value) string {
	show := func(values []wire.Value) string { return wire.Value{Kind: '*', Items: values}.Format(2) }
	ours, theirs := show(got), show(want)
	const context = 80
	same := 0
	for same < min(len(ours), len(theirs)) && ours[same] == theirs[same] {
		same++
	}
	from := max(same-context, 0)
	return fmt.Sprintf("%.400s\n  goredis %.400s\n  Redis   %.400s", what, ours[from:], theirs[from:])
}

// Shrink drops steps from an episode for as long as a difference on the same topic remains.
func Shrink(ours, theirs *Peer, e Episode, d *Difference) (Episode, *Difference) {
	for size := len(e.steps) / 2; size > 0; size /= 2 {
		for end := len(e.steps); end > 0; end -= size {
			shorter := Episode{e.Seed, slices.Concat(e.steps[:max(end-size, 0)], e.steps[end:])}
			if _, still := Compare(ours, theirs, shorter); still != nil && still.Topic == d.Topic {
				e, d = shorter, still
			}
		}
	}
	// Then the looks at encodings go, unless they matter.
	bare := Episode{Seed: e.Seed}
	for i, s := range e.steps {
		if len(s) > 1 && (i < len(e.steps)-1 || d.Topic != "OBJECT") {
			s = slices.DeleteFunc(slices.Clone(s), func(r request) bool { return r.args[0] == "OBJECT" && r.args[1] == "ENCODING" })
		}
		bare.steps = append(bare.steps, s)
	}
	if _, still := Compare(ours, theirs, bare); still != nil && still.Topic == d.Topic {
		return bare, still
	}
	return e, d
}
