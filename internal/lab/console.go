package lab

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"goredis/internal/inspect"
	"goredis/internal/logging"
	"goredis/internal/wire"
	"goredis/internal/words"
)

const (
	maxRepeats    = 100_000
	maxRepeatTime = 5 * time.Second
	maxExpanded   = 1 << 20 // bytes that {N*text} may add to a line
	keysListed    = 24
)

const help = `Commands on data and keys work here, except SORT. So do INSPECT, MEMORY USAGE, and CONFIG for the thresholds.
Blocking commands answer at once. The lab adds:
REPEAT n command
  runs it n times, with {i} from 1 to n
{250*a}
  is "a" 250 times, in any word
{cursor}
  is what the last scan returned
REHASH [key]
  moves one chain of a resizing table
ZIPLIST LPUSH|RPUSH value ...
ZIPLIST LPOP|RPOP
  change a ziplist and a listpack alike
RESTART
  forgets all keys and settings`

// Request is a line typed into the console. With no line, it only asks for the picture.
type Request struct {
	Line string `json:"line"`
	Look Look   `json:"look"` // what the page shows now
}

// Answer is all that the page needs after a request.
type Answer struct {
	Reply    []string        `json:"reply"` // printable lines
	Failed   bool            `json:"failed"`
	Look     Look            `json:"look"`
	Before   *inspect.Report `json:"before"`           // nil if there was no such key
	After    *inspect.Report `json:"after"`            // nil if there is none
	Cursor   string          `json:"cursor,omitempty"` // if the command was a scan
	Keys     []Name          `json:"keys"`
	Settings []Setting       `json:"settings"`
}

// Name is a key, for reading and for typing.
type Name struct {
	Text string `json:"text"`
	Word string `json:"word"`
}

// Setting is a threshold.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// console runs the learner's lines.
type console struct {
	sandbox *sandbox
	twins   *twins
}

func newConsole() (*console, error) {
	s, err := newSandbox()
	if err != nil {
		return nil, err
	}
	return &console{s, newTwins()}, nil
}

func (c *console) close() error {
	c.twins.close()
	return c.sandbox.close()
}

func (c *console) answer(request Request) Answer {
	a := Answer{Look: request.Look, Reply: []string{}}
	args, err := splitLine(request.Line)
	if err == nil && len(args) > 0 {
		look := c.lookAfter(args, request.Look)
		if look.Topic == inspect.Geo && request.Look.Topic == inspect.Geo {
			a.Before = c.report(request.Look) // one place is compared with another
		} else {
			a.Before = c.report(look)
		}
		if err = c.execute(args, &a); err == nil {
			a.Look = look
		}
	}
	if a.After = c.report(a.Look); a.After == nil && a.Look.Topic != inspect.Key && a.Look.Key != "" {
		a.Look = Look{Topic: inspect.Key, Key: a.Look.Key} // its member or node has gone
		a.Before, a.After = nil, c.report(a.Look)
	}
	if err != nil {
		a.Reply, a.Failed = []string{"(error) " + logging.Printable(err.Error())}, true
	}
	if err != nil || len(args) == 0 {
		a.Before = a.After
	}
	a.Keys, a.Settings = c.keys(), c.settings()
	return a
}

var repetition = regexp.MustCompile(`\{(\d{1,9})\*([^{}]+)\}`)

// splitLine splits a line as redis-cli does, and expands each {N*text}.
func splitLine(line string) ([]string, error) {
	args, err := words.SplitString(line)
	added := 0
	for i, arg := range args {
		args[i] = repetition.ReplaceAllStringFunc(arg, func(match string) string {
			parts := repetition.FindStringSubmatch(match)
			count, _ := strconv.Atoi(parts[1]) // the pattern allows only digits
			if added += count * len(parts[2]); added > maxExpanded {
				err = errors.New("a line may expand to 1 MiB at most")
				return ""
			}
			return strings.Repeat(parts[2], count)
		})
	}
	return args, err
}

// execute runs one of the lab's own commands or one of the server's, and fills in the reply.
func (c *console) execute(args []string, a *Answer) (err error) {
	reply := wire.Value{Kind: '+', Text: "OK"}
	switch name := strings.ToLower(args[0]); name {
	case "help":
		a.Reply = strings.Split(help, "\n")
		return nil
	case "restart":
		err = c.restart()
	case "ziplist":
		reply.Text, err = c.twins.apply(args[1:])
	case "rehash":
		reply, err = c.sandbox.call(append([]string{"DEBUG"}, args...)...)
		reply = wire.Value{Kind: '+', Text: []string{"one table: nothing is left to move", "still rehashing"}[reply.Int()]}
	case "repeat":
		reply, err = c.repeat(args)
	default:
		reply, err = c.sandbox.run(args)
		if _, drawn := lookOfInspect(args); drawn && !reply.Null {
			reply = wire.Value{Kind: '+', Text: "(see the picture)"}
		}
		if err == nil && strings.HasSuffix(name, "scan") {
			a.Cursor = reply.Items[0].Text
		}
	}
	a.Reply = replyLines(reply)
	return err
}

// restart takes a new server, so that a lesson meets the same random numbers every time.
func (c *console) restart() error {
	fresh, err := newConsole()
	if err != nil {
		return err
	}
	err = c.close()
	*c = *fresh
	return err
}

func (c *console) repeat(args []string) (reply wire.Value, err error) {
	count := repeats(args)
	if count == 0 {
		return reply, fmt.Errorf("REPEAT takes a count from 1 to %d, and a command", maxRepeats)
	}
	start := time.Now()
	for i := 1; i <= count; i++ {
		if time.Since(start) > maxRepeatTime {
			return reply, fmt.Errorf("stopped after %v, with %d runs done", maxRepeatTime, i-1)
		}
		if reply, err = c.sandbox.run(numbered(args[2:], i)); err != nil {
			return reply, fmt.Errorf("run %d: %w", i, err)
		}
	}
	return reply, nil
}

// repeats returns the count of a sound REPEAT, or 0.
func repeats(args []string) int {
	if len(args) < 3 || !strings.EqualFold(args[0], "repeat") {
		return 0
	}
	if count, err := strconv.Atoi(args[1]); err == nil && count > 0 && count <= maxRepeats {
		return count
	}
	return 0
}

func numbered(args []string, i int) []string {
	out := make([]string, len(args))
	for at, arg := range args {
		out[at] = strings.ReplaceAll(arg, "{i}", strconv.Itoa(i))
	}
	return out
}

func (c *console) keys() []Name {
	names := []Name{}
	if reply, err := c.sandbox.call("SCAN", "0", "COUNT", strconv.Itoa(keysListed)); err == nil {
		for _, key := range slices.Sorted(slices.Values(reply.Items[1].Strings())) {
			names = append(names, Name{quote(key), words.Join(key)})
		}
	}
	return names
}

func (c *console) settings() []Setting {
	settings := []Setting{}
	for _, name := range thresholds {
		if reply, err := c.sandbox.call("CONFIG", "GET", name); err == nil {
			settings = append(settings, Setting{name, reply.Items[1].Text})
		}
	}
	return settings
}
