// Package transcript reads, replays and records the command tests in
// tests/transcripts. tests/README.md describes their syntax.
package transcript

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"goredis/internal/words"
)

// File is a transcript.
type File struct {
	Path  string
	Cases []*Case
	lines []string
}

// Case is a sequence of steps on a fresh server.
type Case struct {
	Title string
	Steps []*Step
}

// Step is one line that sends a command or reads a reply.
type Step struct {
	Text     string // the line as written
	Line     int
	Recorded Outcome

	client string // "" for the first
	mode   byte
	args   []string
}

// The modes of a step, which are the characters that start its line.
const (
	exact    = '>'
	anyOrder = '~'
	anyValue = '?'
	blocks   = '&'
	receives = '<'
)

// Outcome is what a step did, as text that is equal whenever the behaviour is.
type Outcome struct {
	RESP2, RESP3 string
	Events       string // keyspace notifications
	Effects      string // commands appended to the AOF
}

// Recorded lines are indented. All but the RESP2 reply have a label.
const (
	indent       = "  "
	resp3Label   = "resp3: "
	eventsLabel  = "events: "
	effectsLabel = "aof: "
)

var stepLine = regexp.MustCompile(`^([2-9]?)([>~?&] |<$)(.*)`)

// Read parses the transcript at path.
func Read(path string) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path}
	for line := range strings.Lines(string(text)) {
		f.lines = append(f.lines, strings.TrimRight(line, "\r\n"))
		if err := f.parseLastLine(); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(f.lines), err)
		}
	}
	return f, nil
}

func (f *File) parseLastLine() error {
	line := f.lines[len(f.lines)-1]
	if title, ok := strings.CutPrefix(line, "# "); ok {
		f.Cases = append(f.Cases, &Case{Title: title})
		return nil
	}
	recorded, isRecorded := strings.CutPrefix(line, indent)
	match := stepLine.FindStringSubmatch(line)
	if match == nil && !isRecorded {
		return nil // a comment
	}
	if len(f.Cases) == 0 {
		return fmt.Errorf("%q comes before the first title", line)
	}
	c := f.Cases[len(f.Cases)-1]
	if isRecorded {
		if len(c.Steps) == 0 {
			return fmt.Errorf("%q is indented, but follows no step", line)
		}
		c.Steps[len(c.Steps)-1].Recorded.parse(recorded)
		return nil
	}
	args, err := words.SplitString(match[3])
	if err == nil && len(args) == 0 && match[2][0] != receives {
		err = fmt.Errorf("%q has no command", line)
	}
	c.Steps = append(c.Steps, &Step{Text: line, Line: len(f.lines), client: match[1], mode: match[2][0], args: args})
	return err
}

func (o *Outcome) parse(line string) {
	for label, field := range map[string]*string{resp3Label: &o.RESP3, eventsLabel: &o.Events, effectsLabel: &o.Effects} {
		if text, ok := strings.CutPrefix(line, label); ok {
			*field = text
			return
		}
	}
	o.RESP2, o.RESP3 = line, line
}

func (o Outcome) lines() []string {
	if o.RESP3 == o.RESP2 {
		o.RESP3 = ""
	}
	var lines []string
	for _, part := range [][2]string{{"", o.RESP2}, {resp3Label, o.RESP3}, {eventsLabel, o.Events}, {effectsLabel, o.Effects}} {
		if part[1] != "" {
			lines = append(lines, indent+part[0]+part[1])
		}
	}
	return lines
}

// Write saves the file with each step's Recorded outcome under it.
func (f *File) Write() error {
	recorded := map[int]Outcome{}
	for _, c := range f.Cases {
		for _, step := range c.Steps {
			recorded[step.Line] = step.Recorded
		}
	}
	var lines []string
	for i, line := range f.lines {
		if !strings.HasPrefix(line, indent) {
			lines = append(append(lines, line), recorded[i+1].lines()...)
		}
	}
	return os.WriteFile(f.Path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}
