package transcript

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"goredis/internal/wire"
)

// Pass is one way to run a case. Each fills in its own part of the outcomes.
// Side effects have a pass to themselves because watching them changes some replies.
type Pass int

// The passes.
const (
	RESP2 Pass = iota
	RESP3
	SideEffects
)

// Passes returns every pass.
func Passes() []Pass { return []Pass{RESP2, RESP3, SideEffects} }

func (p Pass) String() string { return [...]string{"resp2", "resp3", "effects"}[p] }

// Settings returns the names and values that the pass's server has to start with.
func (p Pass) Settings() []string {
	settings := []string{"save", "", "enable-debug-command", "yes"}
	if p == SideEffects {
		settings = append(settings, "notify-keyspace-events", "EA",
			"appendonly", "yes", "appendfsync", "no", "auto-aof-rewrite-percentage", "0")
	}
	return settings
}

// copyPart copies the part of an outcome that the pass observes.
func (p Pass) copyPart(to *Outcome, from Outcome) {
	switch p {
	case RESP2:
		to.RESP2 = from.RESP2
	case RESP3:
		to.RESP3 = from.RESP3
	default:
		to.Events, to.Effects = from.Events, from.Effects
	}
}

// Record runs the case on the fresh server at addr, whose files are in dir, and keeps the outcomes.
func (c *Case) Record(pass Pass, addr, dir string) error {
	return c.replay(pass, addr, dir, func(step *Step, got Outcome) { pass.copyPart(&step.Recorded, got) })
}

// Check is like [Case.Record], but reports the first few steps that differ from the recording.
func (c *Case) Check(pass Pass, addr, dir string) error {
	var errs []error
	err := c.replay(pass, addr, dir, func(step *Step, got Outcome) {
		var want Outcome
		pass.copyPart(&want, step.Recorded)
		if got != want {
			errs = append(errs, fmt.Errorf("line %d: %s\n  want %s\n  got  %s", step.Line, step.Text, want.brief(), got.brief()))
		}
	})
	return errors.Join(append(errs[:min(len(errs), 3)], err)...)
}

func (o Outcome) brief() string {
	if o == (Outcome{}) {
		return "nothing"
	}
	if reply := o.RESP2 + o.RESP3; reply != "" {
		return reply
	}
	return eventsLabel + o.Events + " | " + effectsLabel + o.Effects
}

func (c *Case) replay(pass Pass, addr, dir string, report func(*Step, Outcome)) error {
	s := &session{addr: addr, protocol: 2, clients: map[string]*wire.Conn{}}
	defer s.close()
	var watching *watcher
	switch pass {
	case RESP3:
		s.protocol = 3
	case SideEffects:
		conn, err := s.client("watcher")
		if err == nil {
			watching, err = watch(conn, dir, c)
		}
		if err != nil {
			return err
		}
	}
	for _, step := range c.Steps {
		reply, err := s.run(step)
		seen := Outcome{RESP2: reply, RESP3: reply}
		if err == nil && watching != nil {
			seen, err = watching.since(step)
		}
		if err != nil {
			return fmt.Errorf("line %d: %s: %w", step.Line, step.Text, err)
		}
		var got Outcome
		pass.copyPart(&got, seen)
		report(step, got)
	}
	return nil
}

// A session is the connections of one run of a case.
type session struct {
	addr     string
	protocol int
	clients  map[string]*wire.Conn
}

func (s *session) client(name string) (*wire.Conn, error) {
	if conn := s.clients[name]; conn != nil {
		return conn, nil
	}
	conn, err := wire.Dial(s.addr)
	if err != nil {
		return nil, err
	}
	s.clients[name] = conn
	if s.protocol == 3 {
		_, err = conn.Do("HELLO", "3") // After a case has set a password, this fails, and the case goes on.
	}
	return conn, err
}

func (s *session) close() {
	for _, conn := range s.clients {
		conn.Close()
	}
}

// run returns the step's reply in its recorded form.
func (s *session) run(step *Step) (string, error) {
	conn, err := s.client(step.client)
	if err != nil {
		return "", err
	}
	var reply wire.Value
	switch step.mode {
	case blocks:
		// Both commands arrive in one read, so the server has run the second before it answers the first.
		if err = conn.Send(wire.AppendCommand(wire.AppendCommand(nil, "PING"), step.args...)); err == nil {
			_, err = conn.Receive()
		}
		return "", err
	case receives:
		reply, err = conn.Receive()
	default:
		reply, err = conn.Do(step.args...)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE):
		return "(closed)", nil
	case err != nil:
		return "", err
	case step.mode == anyValue:
		return "any " + string(reply.Kind), nil
	case step.mode == anyOrder:
		sortItems(reply)
	}
	return shorten(reply.Format(s.protocol)), nil
}

// sortItems orders the elements at every depth, keeping the pairs of a map together.
func sortItems(v wire.Value) {
	for _, item := range v.Items {
		sortItems(item)
	}
	width := 1
	if v.Kind == '%' {
		width = 2
	}
	groups := slices.SortedFunc(slices.Chunk(v.Items, width), func(a, b []wire.Value) int {
		return strings.Compare(a[0].String(), b[0].String())
	})
	copy(v.Items, slices.Concat(groups...))
}

// shorten stands in for a long text with its start, length and digest.
func shorten(text string) string {
	const longest, kept = 1000, 200
	if len(text) <= longest {
		return text
	}
	digest := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s... (%d characters, sha256 %x)", text[:kept], len(text), digest[:8])
}
