package differ

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"goredis/internal/wire"
	"goredis/internal/words"
)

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
	both.Go(func() { got = ours.play(pipeline, e.steps, !e.unlogged) })
	both.Go(func() { want = theirs.play(pipeline, e.steps, false) })
	both.Wait()
	if err := errors.Join(got.err, want.err); err != nil {
		return 0, &Difference{"failure", err.Error()}
	}
	compared, difference := firstDifference(e.steps, got, want)
	if difference == nil && !e.unlogged {
		if err := ours.replaysLog(); err != nil {
			difference = &Difference{"the log", err.Error()}
		}
	}
	return compared, difference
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
		if !j.agreeOnEvents(slices.Clone(got.events[n]), slices.Clone(want.events[n])) {
			return compared, &Difference{"events of " + s[0].meant[0], describe("the last step's events", got.events[n], want.events[n])}
		}
		if j.parted {
			break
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
			shorter := e.with(slices.Concat(e.steps[:max(end-size, 0)], e.steps[end:]))
			if _, still := Compare(ours, theirs, shorter); still != nil && still.Topic == d.Topic {
				e, d = shorter, still
			}
		}
	}
	// Then the looks at encodings go, unless they matter.
	bare := e.with(nil)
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
