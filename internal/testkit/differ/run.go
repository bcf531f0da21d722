package differ

import (
	"fmt"
	"slices"
	"strings"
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

// An outcome is all that a server did in an episode, up to any failure.
type outcome struct {
	replies, events []wire.Value
	err             error
}

func (p *Peer) play(pipeline []byte, count int) (o outcome) {
	if p.server == nil {
		flags := process.Flags("save", "", "enable-debug-command", "yes", "notify-keyspace-events", "EAmnocT", "proto-max-bulk-len", "1mb")
		if p.server, o.err = process.Start(p.Dir, append([]string{p.Program}, flags...)...); o.err != nil {
			return o
		}
	}
	if err := o.collect(p.server.Addr, pipeline, count); err != nil {
		p.server.Kill()
		o.err = fmt.Errorf("%s: %w\n%.3000s", p.Program, err, p.server.Log())
		p.server = nil
	}
	return o
}

func (o *outcome) collect(addr string, pipeline []byte, count int) error {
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
	for range count {
		reply, err := client.Receive()
		if err != nil {
			return err
		}
		o.replies = append(o.replies, reply)
	}
	message, err := listener.Do("PING") // its reply queues behind the notifications
	for ; err == nil && len(message.Items) == 4; message, err = listener.Receive() {
		o.events = append(o.events, wire.Value{Kind: '*', Items: message.Items[2:]})
	}
	return err
}

// Difference is the first thing in which two servers' outcomes differ.
type Difference struct {
	Topic  string // the command, or the event
	Detail string
}

// Compare plays an episode on both servers. It returns the number of commands compared, and nil if they agree.
func Compare(ours, theirs *Peer, e Episode) (int, *Difference) {
	requests := e.requests()
	var pipeline []byte
	for _, r := range requests {
		pipeline = wire.AppendCommand(pipeline, r.args...)
	}
	var got, want outcome
	var both sync.WaitGroup
	both.Go(func() { got = ours.play(pipeline, len(requests)) })
	both.Go(func() { want = theirs.play(pipeline, len(requests)) })
	both.Wait()
	return firstDifference(requests, got, want)
}

func firstDifference(requests []request, got, want outcome) (int, *Difference) {
	for _, err := range []error{got.err, want.err} {
		if err != nil {
			return 0, &Difference{"failure", err.Error()}
		}
	}
	var j judge
	for i, r := range requests {
		if !j.agree(r.meant, got.replies[i], want.replies[i]) {
			return i + 1, &Difference{j.topic, describe(words.Join(r.args...), got.replies[i:i+1], want.replies[i:i+1])}
		}
		if j.parted {
			return i + 1, nil
		}
	}
	for i := range max(len(got.events), len(want.events)) {
		if i == len(got.events) || i == len(want.events) || !equal(got.events[i], want.events[i]) {
			topic := "events"
			if i < len(want.events) {
				topic = want.events[i].Items[0].Text + " " + strings.TrimRight(want.events[i].Items[1].Text, ":012")
			}
			return len(requests), &Difference{topic, describe(fmt.Sprint("events after the first ", i), got.events[i:], want.events[i:])}
		}
	}
	return len(requests), nil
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
